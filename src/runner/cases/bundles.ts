// A case's skills and plugins: read once, so that every trial gets the bytes that were hashed, and mounted for a host.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as z from "zod/mini";
import { decodeText } from "../../formats/json-text.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { agentSkills } from "../../hosts/codex/skills.ts";
import type { SkillConvention } from "../../hosts/headless/headless-host.ts";
import { formatSize, MIB, readBytes, readJson } from "../../workspace/user-files.ts";
import { isWithin, realPath } from "../paths.ts";
import type { Arm } from "../plan/plan.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import type { Case } from "./case-format.ts";
import type { CaseOrigin } from "./load-case.ts";
import { blaming } from "./read-document.ts";

export const PLUGIN_MANIFESTS = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"];

const MAX_FILES = 4096;
const MAX_BYTES = 32 * MIB;
/** These hold the expected answers, or history that may. */
const LEFT_OUT = /^(?:evals|\.efg)$|(?:^|\/)\.git$/;
const FRONT_MATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;
const MAY_DECLARE_HOOKS = /(?:^|\/)SKILL\.md$|^(?:agents|commands)\/.*\.md$/;

const Name = z.string().check(z.regex(/^\w[\w.-]*$/, "may hold only letters, digits, dots, dashes and underscores."));
const FrontMatter = z.object({ name: z.optional(Name), hooks: z.optional(z.unknown()) });

export interface Skill {
  /** As a prompt calls it: `plugin:name` for one in a plugin. */
  name: string;
  /** Its instructions, without the front matter. */
  body: string;
  /** How the path of its folder ends, wherever a host keeps it. */
  folderName: string;
}

export interface Bundle {
  kind: "skill" | "plugin";
  name: string;
  /** Where it was read from. */
  source: string;
  files: WorkspaceFile[];
  skills: Skill[];
}

export async function loadBundle(kind: Bundle["kind"], path: string, origin: CaseOrigin): Promise<Bundle> {
  const source = realPath(resolve(origin.folder, path));
  return blaming(`${origin.source}: ${kind}s`, async () => {
    const markers = kind === "skill" ? ["SKILL.md"] : PLUGIN_MANIFESTS;
    const marker = markers.map((name) => join(source, name)).find(existsSync);
    if (marker === undefined) throw new Error(`${source} has no ${markers.join(" or ")}.`);
    const files = readFolder(source, realPath(origin.source));
    const pages = await Promise.all(files.filter(({ path }) => MAY_DECLARE_HOOKS.test(path)).map(readPage));
    if (kind === "skill") {
      const { name = validated(Name, basename(source), "The folder's name"), body = "" } =
        pages.find((page) => page.path === "SKILL.md") ?? {};
      return { kind, name, source, files, skills: [{ name, body, folderName: name }] };
    }
    const { name } = validated(z.object({ name: Name }), readJson(marker, MIB), marker);
    const skills = pages.flatMap((page) => {
      const folderName = /^skills\/([^/]+)\/SKILL\.md$/.exec(page.path)?.[1];
      return folderName ? [{ name: `${name}:${page.name ?? folderName}`, body: page.body, folderName }] : [];
    });
    return { kind, name, source, files, skills };
  });
}

async function readPage({ path, content }: WorkspaceFile) {
  const text = decodeText(Buffer.from(content), path).replaceAll("\r\n", "\n");
  const [whole = "", front = ""] = FRONT_MATTER.exec(text) ?? [];
  const { default: yaml } = await import("yaml");
  // Hosts forgive front matter that is not quite YAML, such as a colon in a description.
  const { name, hooks } = validated(FrontMatter, yaml.parseDocument(front).toJS() ?? {}, path);
  if (hooks !== undefined || /^hooks:/m.test(front)) {
    throw new Error(`${path} declares hooks, which would run outside the sandbox. Move them to a plugin's hooks file.`);
  }
  return { path, name, body: text.slice(whole.length) };
}

/** The files below `root`, or the one file that it is. */
export function readFolder(root: string, caseFile: string, start = ""): WorkspaceFile[] {
  const files: WorkspaceFile[] = [];
  let bytes = 0;
  const visit = (path: string, parents: string[]) => {
    const real = realPath(join(root, path));
    if (LEFT_OUT.test(path) || real === caseFile) return;
    if (!isWithin(real, root) || parents.includes(real))
      throw new Error(`${path} links out of ${root}, or in a circle.`);
    const stats = statSync(real, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(real).sort()) visit(join(path, name), [...parents, real]);
      return;
    }
    const content = readBytes(real, MAX_BYTES);
    bytes += content.length;
    files.push({ path, content, isExecutable: ((stats?.mode ?? 0) & 0o100) !== 0 });
    if (files.length <= MAX_FILES && bytes <= MAX_BYTES) return;
    throw new Error(`${root} passes the limit of ${MAX_FILES} files or ${formatSize(MAX_BYTES)}.`);
  };
  visit(start, []);
  return files;
}

/** In a prompt, stands for a call of the case's first skill. */
export const SKILL_PLACEHOLDER = "{{efg.skill_invocation}}";

export function mountedBundles({ case: { bundles }, condition }: Arm): Bundle[] {
  return condition.skill === "with" ? bundles : [];
}

export function skillMounts(arm: Arm, { folder }: SkillConvention = agentSkills): WorkspaceFile[] {
  return mountedBundles(arm)
    .filter(({ kind }) => kind === "skill")
    .flatMap(({ name, files }) =>
      files.map((file) => ({ ...file, path: `${folder}/${name}/${file.path}`, isGitExcluded: true })),
    );
}

/** A skill that the host ignores would make "with" and "without" the same condition. */
export function refuseIgnoredSkills({ bundles }: Case, { findFault }: SkillConvention = agentSkills): void {
  for (const { source, files } of bundles) {
    for (const { path, content } of files.filter((file) => /^(?:skills\/[^/]+\/)?SKILL\.md$/.test(file.path))) {
      const fault = findFault?.(content.toString());
      if (fault !== undefined) throw new UserError(`${join(source, path)}: ${fault}`);
    }
  }
}

export function promptFor(prompt: string, arm: Arm, { invoke }: SkillConvention = agentSkills): string {
  const [before = "", after] = prompt.split(SKILL_PLACEHOLDER);
  if (after === undefined) return prompt;
  const [skill] = mountedBundles(arm).flatMap(({ skills }) => skills);
  return skill === undefined ? before + after.trimStart() : invoke(before, skill.name, after);
}
