// Finds and loads the cases in the files and folders that a user names.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../formats/user-error.ts";
import { isFolder, realPath } from "../paths.ts";
import { type Imported, importSkillEvals, isEvalsFile, isSkillEvals, OUTCOMES } from "./agent-skills.ts";
import type { Case } from "./case-format.ts";
import { refuseCaseInFixture } from "./fixture.ts";
import { loadCase } from "./load-case.ts";
import { importPluginEval, isPluginEval } from "./plugin-evals.ts";
import { MAX_DOCUMENT_BYTES, readDocument } from "./read-document.ts";
import { isSearched, type SkillFinder, skillFinder } from "./skill-finder.ts";

const IS_DOCUMENT = /\.(json|ya?ml)$/i;
const CASE_FIELDS = ["prompt", "fixture", "checks"];

export interface Suite {
  cases: Case[];
  warnings: string[];
  /** The faults of other tools' evals. Such an eval is left out, and the rest still run. */
  leftOut: string[];
}

/** Throws one error that lists the faults of all our own cases. */
export async function loadSuite(paths: string[], projectRoot = "."): Promise<Suite> {
  const suite: Suite = { cases: [], warnings: [], leftOut: [] };
  const faults: string[] = [];
  const skills = skillFinder(projectRoot);
  for (const [path, isNamed] of findSources(paths)) {
    const found = await noting(isImported(path) ? suite.leftOut : faults, () => readSource(path, isNamed, skills));
    if (found && "document" in found) await noting(faults, () => addOwn(suite, found.document, path));
    else if (found) await addImported(suite, found, path);
  }
  if (faults.length > 0) throw new UserError(faults.join("\n"));
  if (suite.cases.length === 0)
    throw new UserError(suite.leftOut.join("\n") || `No case was found in ${paths.join(", ")}.`);
  return suite;
}

async function noting<Result>(faults: string[], work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (!faults.includes(error.message)) faults.push(error.message);
    return undefined;
  }
}

/** Undefined for the other documents in a folder of cases, such as contracts and the runtime file. */
async function readSource(
  path: string,
  isNamed: boolean,
  skills: SkillFinder,
): Promise<Imported | { document: unknown } | undefined> {
  if (isFolder(path)) return importPluginEval(path);
  const isWanted = (document: unknown) => isNamed || isSkillEvals(document, path) || looksLikeCase(document);
  const document = await readDocument(path, isWanted);
  if (document === undefined) return undefined;
  return isSkillEvals(document, path) ? importSkillEvals(document, path, skills) : { document };
}

/** A file holds one case, or a list of them. */
async function addOwn(suite: Suite, document: unknown, file: string): Promise<void> {
  const load = (one: unknown, source: string) => loadCase(one, { source, folder: dirname(file) });
  const loading = Array.isArray(document)
    ? document.map((one, index) => load(one, `${file}: [${index}]`))
    : [load(document, file)];
  for (const one of await Promise.all(loading)) {
    await refuseCaseInFixture(one.fixture, file);
    suite.cases.push({ ...one, sources: [...one.sources, file] });
  }
}

async function addImported(suite: Suite, { cases, ignoredKeys }: Imported, path: string): Promise<void> {
  for (const load of cases) {
    const one = await noting(suite.leftOut, load);
    if (one === undefined) continue;
    // A project may keep a copy of a skill for each host.
    if (suite.cases.some((other) => isCopyOf(one, other))) continue;
    let id = one.id;
    for (let count = 2; suite.cases.some((other) => other.id === id); count++) id = `${one.id}~${count}`;
    suite.cases.push({ ...one, id, needsVerdict: true, sources: [...one.sources, path] });
  }
  if (ignoredKeys.length > 0) suite.warnings.push(`${path}: ignored: ${[...new Set(ignoredKeys)].join(", ")}.`);
}

function isCopyOf(one: Case, other: Case): boolean {
  const content = ({ prompt, checks, mounts, bundles }: Case) => [
    prompt,
    checks,
    mounts,
    bundles.map(({ files }) => files),
  ];
  return one.id === other.id && isDeepStrictEqual(content(one), content(other));
}

/** Each file, or folder that is one case, and whether the user named it. */
function findSources(paths: string[]): Map<string, boolean> {
  const visited = new Set<string>();
  const found = paths.filter(isFolder).flatMap((folder) => sourcesBelow(resolve(folder), visited));
  const named = paths.filter((path) => !isFolder(path)).map((path) => resolve(path));
  const whole = (file: string) =>
    /^(case\.yaml|prompt\.md)$/.test(basename(file)) && isPluginEval(dirname(file)) ? dirname(file) : file;
  return new Map([
    ...found.map((path) => [path, false] as const),
    ...named.map((file) => [whole(file), true] as const),
  ]);
}

/** Follows links, since a case that is passed over lets a suite pass without it. */
function sourcesBelow(folder: string, visited: Set<string>, isEvalsOfSkill = false): string[] {
  if (visited.has(realPath(folder))) return [];
  visited.add(realPath(folder));
  if (isPluginEval(folder)) return [folder];
  const isSkill = existsSync(join(folder, "SKILL.md"));
  const hasEvals = isSkill && (isFolder(join(folder, "evals")) || existsSync(join(folder, "evals.json")));
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      // In a skill with evals, only those are searched. Below its evals/, a folder is input unless it is a plugin eval.
      if (!isSearched(name) || (hasEvals && !/^evals(\.json)?$/.test(name))) return [];
      if (!isFolder(path)) return IS_DOCUMENT.test(name) && mayHoldCases(path) ? [path] : [];
      if (isEvalsOfSkill) return isPluginEval(path) ? [path] : [];
      const isFixtureOrRun = [".git", "checkpoint.json"].some((marker) => existsSync(join(path, marker)));
      if (name.startsWith("."))
        return isFolder(join(path, "skills")) ? sourcesBelow(join(path, "skills"), visited) : [];
      if (isFixtureOrRun && !existsSync(join(path, "SKILL.md"))) return [];
      return sourcesBelow(path, visited, hasEvals && existsSync(join(path, "evals.json")));
    });
}

/** A project's other files, such as a tsconfig.json with comments, need not be readable to us. */
function mayHoldCases(file: string): boolean {
  return isEvalsFile(file) || /\b(?:prompt|fixture|checks|question|task|query)\s*["']?\s*:|^\W*$/i.test(skim(file));
}

/** Whether it holds another tool's evals. It may not parse, so this goes by its name, place and words. */
function isImported(path: string): boolean {
  if (isFolder(path) || isEvalsFile(path)) return true;
  const text = skim(path);
  if (/\bgrader\b/.test(text)) return false;
  return existsSync(join(dirname(path), "..", "SKILL.md")) || OUTCOMES.some((key) => text.includes(`"${key}"`));
}

/** The file's text, with zero bytes dropped so that UTF-16 can be searched too. Empty if it is no file or too large. */
function skim(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= MAX_DOCUMENT_BYTES ? readFileSync(file, "latin1").replaceAll("\0", "") : "";
}

/** In any letter case, so that a mistyped case is refused and does not drop out of a suite that then passes. */
function looksLikeCase(document: unknown): boolean {
  if (Array.isArray(document)) return document.some(looksLikeCase);
  if (typeof document !== "object" || document === null) return false;
  if ("cases" in document && Array.isArray(document.cases) && looksLikeCase(document.cases)) return true;
  return Object.keys(document).some((key) => CASE_FIELDS.includes(key.trim().toLowerCase()));
}
