// Finds the skill that a file of evals is about: the one that holds it, or one of the project's by its name.
import { existsSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { AGENT_FOLDERS } from "../../hosts/headless/candidates.ts";
import { MIB, readText } from "../../workspace/user-files.ts";
import { entriesBelow, foldersUpFrom, isFolder, isWithin, realPath } from "../paths.ts";
import { splitFrontMatter } from "./bundles.ts";

export interface FoundSkill {
  name: string;
  folder: string;
}

export interface SkillFinder {
  /** The nearest to `file` of the skills of that name. */
  named(name: string, file: string): Promise<FoundSkill | undefined>;
  /** `hints` are the names that the file gives. Failing those, its own name and its folder's are tried. */
  ownerOf(file: string, hints: (string | null | undefined)[]): Promise<FoundSkill | undefined>;
}

/** Of the hidden folders, only those in which hosts keep skills. */
export function isSearched(name: string): boolean {
  return name.startsWith(".") ? AGENT_FOLDERS.includes(name) : name !== "node_modules";
}

export function skillFinder(projectRoot: string): SkillFinder {
  const listed = new Map<string, Promise<FoundSkill[]>>();
  const named: SkillFinder["named"] = async (name, file) => {
    const above = foldersUpFrom(dirname(realPath(file)));
    // Nothing above the project, the repository or the folder that holds evals/ is searched.
    const isTop = (folder: string) => folder === realPath(projectRoot) || existsSync(join(folder, ".git"));
    const evals = above.find((folder) => basename(folder) === "evals");
    const root = above.find(isTop) ?? (evals ? dirname(evals) : (above[0] ?? ""));
    if (!listed.has(root)) listed.set(root, skillsBelow(root));
    const fitting = ((await listed.get(root)) ?? []).filter((skill) =>
      [skill.name, basename(skill.folder)].includes(name),
    );
    return above.flatMap((folder) => fitting.filter((skill) => isWithin(skill.folder, folder)))[0] ?? fitting[0];
  };
  return {
    named,
    async ownerOf(file, hints) {
      const holder = foldersUpFrom(dirname(file))
        .slice(0, 3)
        .find((folder) => existsSync(join(folder, "SKILL.md")));
      if (holder !== undefined) return skillAt(holder);
      const [stated] = hints;
      for (const name of stated ? [stated] : [basename(dirname(file)), parse(file).name, ...hints]) {
        const found = name && (await named(name, file));
        if (found) return found;
      }
      return undefined;
    },
  };
}

function skillsBelow(root: string): Promise<FoundSkill[]> {
  const folders = [...entriesBelow(root, isSearched)].flatMap(([path, entry]) => {
    const isLinkedSkill =
      entry.isSymbolicLink() && isFolder(join(root, path)) && existsSync(join(root, path, "SKILL.md"));
    return isLinkedSkill ? join(root, path) : entry.name === "SKILL.md" ? join(root, dirname(path)) : [];
  });
  // A skill that cannot be read keeps its folder's name. Its fault is told if an eval turns out to need it.
  return Promise.all(folders.map((folder) => skillAt(folder).catch(() => ({ name: basename(folder), folder }))));
}

async function skillAt(path: string): Promise<FoundSkill> {
  const folder = realPath(path);
  const { fields } = await splitFrontMatter(readText(join(folder, "SKILL.md"), 32 * MIB));
  return { name: typeof fields.name === "string" ? fields.name : basename(folder), folder };
}
