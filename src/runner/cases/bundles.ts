// A case's skills and plugins: read once, so that every trial gets the bytes that were hashed, and mounted for a host.

import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { decodeText } from "../../formats/json-text.ts";
import { either } from "../../formats/patterns.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { PLUGIN_MANIFESTS } from "../../hosts/headless/candidates.ts";
import { agentSkills, type SkillConvention } from "../../hosts/headless/headless-host.ts";
import { formatSize, MIB, readBytes, readJson } from "../../workspace/user-files.ts";
import { isWithin, realPath } from "../paths.ts";
import type { Arm } from "../plan/plan.ts";
import type { Work } from "../workspace/changes.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import type { Case } from "./case-format.ts";
import type { CaseOrigin } from "./load-case.ts";
import { blaming } from "./read-document.ts";

const MAX_FILES = 4096;
const MAX_BYTES = 32 * MIB;
/** Never mounted: evals hold the expected answers, and Git's history or stored results may too. */
const LEFT_OUT = /^(?:skills\/[^/]+\/)?evals(?:\.json)?$|(?:^|\/)\.(?:git|efg)$/;
/** How our own results start, wherever they were saved: a page, JSON, Markdown or JUnit XML. Never mounted either. */
const OWN_OPENING = either(
  /<!doctype html><html[^>]* data-generator="efg"/,
  /\{\s*"format": "efg\.(?:cli-result|report|comparison)\./,
  /# Evaluation report: |# Comparison\n\n\*\*.*"/,
  /<\?xml.*\n<testsuites name="efg eval"/,
);
const OWN_OUTPUT = new RegExp(`^${OWN_OPENING}`);
const FRONT_MATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;
const MAY_DECLARE_HOOKS = /(?:^|\/)SKILL\.md$|^(?:agents|commands)\/.*\.md$/;

const Name = z
  .string()
  .check(z.regex(/^\w[\w.:-]*$/, "may hold only letters, digits, dots, colons, dashes and underscores."));
const Version = z.catch(z.optional(z.union([z.string(), z.number()])), undefined);
const FrontMatter = z.object({
  name: z.optional(Name),
  paths: z.optional(z.unknown()),
  "disable-model-invocation": z.optional(z.unknown()),
  version: Version,
  metadata: z.catch(z.optional(z.object({ version: Version })), undefined),
});

export interface Skill {
  /** As a prompt calls it: `plugin:name` for one in a plugin. */
  name: string;
  /** For a skill in a plugin: `plugin:name` even if its own name starts with the plugin's. */
  longName?: string;
  /** Its instructions, without the front matter. */
  body: string;
  /** How the path of its folder ends, wherever a host keeps it. */
  folderName: string;
  /** The globs of the files that a host waits for before it offers the skill. */
  paths?: string;
  /** Only a prompt can call it. */
  isManual?: boolean;
}

export interface Bundle {
  kind: "skill" | "plugin";
  name: string;
  version?: string | number;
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
    const files = readFolder(source, realPath(origin.source), "", origin.answers);
    const pages = await Promise.all(files.filter(({ path }) => MAY_DECLARE_HOOKS.test(path)).map(readPage));
    const pageAt = (pattern: RegExp) => pages.filter(({ path }) => pattern.test(path)).map(skillOf);
    if (kind === "skill") {
      const [{ name = validated(Name, basename(source), "The folder's name"), version, ...skill }] = pageAt(
        /^SKILL\.md$/,
      ) as [PageOfSkill];
      return { kind, name, version, source, files, skills: [{ ...skill, name, folderName: name }] };
    }
    const { name, version } = validated(z.object({ name: Name, version: Version }), readJson(marker, MIB), marker);
    const skills = pageAt(/^skills\/[^/]+\/SKILL\.md$/).map((skill) => {
      const own = skill.name ?? skill.folderName;
      const longName = `${name}:${own}`;
      return { ...skill, name: own.startsWith(`${name}:`) ? own : longName, longName };
    });
    return { kind, name, version, source, files, skills };
  });
}

/** Hosts forgive front matter that is not quite YAML, such as a colon in a description. */
export async function splitFrontMatter(written: string) {
  const text = written.replaceAll("\r\n", "\n");
  const [whole = "", front = ""] = FRONT_MATTER.exec(text) ?? [];
  const { default: yaml } = await import("yaml");
  return {
    front,
    fields: Object(yaml.parseDocument(front).toJS()) as Record<string, unknown>,
    body: text.slice(whole.length),
  };
}

async function readPage({ path, content }: WorkspaceFile) {
  const page = await splitFrontMatter(decodeText(Buffer.from(content), path));
  if (page.fields.hooks !== undefined || /^hooks:/m.test(page.front)) {
    throw new Error(`${path} declares hooks, which would run outside the sandbox. Move them to a plugin's hooks file.`);
  }
  return { path, ...page };
}

type PageOfSkill = ReturnType<typeof skillOf>;

function skillOf({ path, fields, body }: Awaited<ReturnType<typeof readPage>>) {
  const { name, paths, version, metadata, "disable-model-invocation": isManual } = validated(FrontMatter, fields, path);
  const globs = paths ? String(paths) : undefined;
  return {
    name,
    body,
    folderName: basename(dirname(path)),
    paths: globs,
    isManual: String(isManual) === "true",
    version: version ?? metadata?.version,
  };
}

/** The files below `root`, or the one file that it is. */
export function readFolder(root: string, caseFile: string, start = "", answers?: string): WorkspaceFile[] {
  const files: WorkspaceFile[] = [];
  let bytes = 0;
  const visit = (path: string, parents: string[]) => {
    const real = realPath(join(root, path));
    const isResults = ["checkpoint.json", "latest.json"].some((name) => isOwnRecord(join(real, name)));
    if (LEFT_OUT.test(path) || real === caseFile || real === answers || isResults) return;
    if (!isWithin(real, root) || parents.includes(real))
      throw new Error(`${path} links out of ${root}, or in a circle.`);
    const stats = statSync(real, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(real).sort()) visit(join(path, name), [...parents, real]);
      return;
    }
    const content = readBytes(real, MAX_BYTES);
    if (path !== start && OWN_OUTPUT.test(content.toString("utf8", 0, 400))) return;
    bytes += content.length;
    files.push({ path, content, isExecutable: ((stats?.mode ?? 0) & 0o100) !== 0 });
    if (files.length <= MAX_FILES && bytes <= MAX_BYTES) return;
    throw new Error(`${root} passes the limit of ${MAX_FILES} files or ${formatSize(MAX_BYTES)}.`);
  };
  visit(start, []);
  return files;
}

function isOwnRecord(path: string): boolean {
  return existsSync(path) && statSync(path).isFile() && readFileSync(path, "utf8").startsWith('{\n  "format": "efg.');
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

/** Left in place, a skill's own text would decide a check such as `grep -r WORD .`, under one condition only. */
export function unmountSkills(arm: Arm, { root, changed }: Work, { folder }: SkillConvention = agentSkills): void {
  for (const { kind, name } of mountedBundles(arm)) {
    const mounted = `${folder}/${name}`;
    // Something that the candidate changed is its work, and may be a link by now.
    if (kind !== "skill" || changed.some((path) => isWithin(path, mounted))) continue;
    rmSync(join(root, mounted), { recursive: true });
    for (let above = folder; above !== "." && readdirSync(join(root, above)).length === 0; above = dirname(above))
      rmdirSync(join(root, above));
  }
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

export function promptFor(
  prompt: string,
  arm: Arm,
  { invoke, repeatsPluginName }: SkillConvention = agentSkills,
): string {
  const [before = "", after] = prompt.split(SKILL_PLACEHOLDER);
  if (after === undefined) return prompt;
  const [skill] = mountedBundles(arm).flatMap(({ skills }) => skills);
  if (skill === undefined) return before + after.trimStart();
  return invoke(before, (repeatsPluginName && skill.longName) || skill.name, after);
}
