// Finds and loads the cases in the files and folders that a user names.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../formats/user-error.ts";
import { isFolder, realPath } from "../paths.ts";
import { evalsFileOf, isEvalsFile, loadSkillEvals } from "./agent-skills.ts";
import type { Case } from "./case-format.ts";
import { refuseCaseInFixture } from "./fixture.ts";
import { loadCase } from "./load-case.ts";
import { readDocument } from "./read-document.ts";

const IS_DOCUMENT = /\.(json|ya?ml)$/i;
const CASE_FIELDS = ["prompt", "fixture", "checks"];

/** Every case, or one error that lists the faults of them all. */
export async function loadSuite(paths: string[]): Promise<Case[]> {
  const cases: Case[] = [];
  const faults: string[] = [];
  for (const [file, { isNamed }] of findDocuments(paths)) {
    try {
      // A folder of cases also holds their contracts, runtime file and the like.
      const document = await readDocument(file, (found) => isNamed || isEvalsFile(file) || looksLikeCase(found));
      if (document === undefined) continue;
      const loaded = await loadDocument(document, file);
      for (const { fixture } of loaded) await refuseCaseInFixture(fixture, file);
      cases.push(...loaded.map((one) => ({ ...one, sources: [...one.sources, file] })));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      faults.push(error.message);
    }
  }
  if (faults.length > 0) throw new UserError(faults.join("\n"));
  if (cases.length === 0) throw new UserError(`No case was found in ${paths.join(", ")}.`);
  return cases;
}

/** A file holds one case, a list of them, or a skill's evals. */
async function loadDocument(document: unknown, file: string): Promise<Case[]> {
  if (isEvalsFile(file)) return loadSkillEvals(document, file);
  const folder = dirname(file);
  if (!Array.isArray(document)) return [await loadCase(document, { source: file, folder })];
  return Promise.all(document.map((one, index) => loadCase(one, { source: `${file}: [${index}]`, folder })));
}

function findDocuments(paths: string[]): Map<string, { isNamed: boolean }> {
  const found = paths.filter(isFolder).flatMap((folder) => documentsBelow(resolve(folder)));
  const named = paths.filter((path) => !isFolder(path)).map((path) => resolve(path));
  return new Map<string, { isNamed: boolean }>([
    ...found.map((file) => [file, { isNamed: false }] as const),
    ...named.map((file) => [file, { isNamed: true }] as const),
  ]);
}

/** Follows links, since a case that is passed over lets a suite pass without it. */
function documentsBelow(folder: string, visited = new Set<string>()): string[] {
  if (visited.has(realPath(folder))) return [];
  visited.add(realPath(folder));
  const skillEvals = evalsFileOf(folder);
  if (skillEvals !== undefined) return [skillEvals];
  const names = readdirSync(folder).sort();
  return names.flatMap((name) => {
    const path = join(folder, name);
    if (name.startsWith(".") || name === "node_modules") return [];
    if (!isFolder(path)) return IS_DOCUMENT.test(name) ? [path] : [];
    const isFixtureOrRun = [".git", "checkpoint.json"].some((marker) => existsSync(join(path, marker)));
    return isFixtureOrRun ? [] : documentsBelow(path, visited);
  });
}

/** In any letter case, so that a mistyped case is refused and does not drop out of a suite that then passes. */
function looksLikeCase(document: unknown): boolean {
  if (Array.isArray(document)) return document.some(looksLikeCase);
  if (typeof document !== "object" || document === null) return false;
  if ("cases" in document && Array.isArray(document.cases) && looksLikeCase(document.cases)) return true;
  return Object.keys(document).some((key) => CASE_FIELDS.includes(key.trim().toLowerCase()));
}
