// Finds and loads the cases in the files and folders that a user names.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../formats/user-error.ts";
import { isFolder } from "../paths.ts";
import { evalsFileOf, isEvalsFile, loadSkillEvals } from "./agent-skills.ts";
import type { Case } from "./case-format.ts";
import { loadCase } from "./load-case.ts";
import { refuseCaseInFixture } from "./load-fixture.ts";
import { readDocument } from "./read-document.ts";

const IS_DOCUMENT = /\.(json|ya?ml)$/i;
const CASE_FIELDS = ["prompt", "fixture", "checks"];

/** Every case, or one error that lists the faults of them all. */
export async function loadSuite(paths: string[]): Promise<Case[]> {
  const cases: Case[] = [];
  const faults: string[] = [];
  for (const [file, { isNamed }] of findDocuments(paths)) {
    try {
      const document = await readDocument(file);
      // A folder of cases also holds their contracts, runtime file and the like.
      if (!isNamed && !isEvalsFile(file) && !looksLikeCase(document)) continue;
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

function documentsBelow(folder: string): string[] {
  const skillEvals = evalsFileOf(folder);
  if (skillEvals !== undefined) return [skillEvals];
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    if (!entry.isDirectory()) return IS_DOCUMENT.test(entry.name) ? [path] : [];
    const isFixtureOrRun = [".git", "checkpoint.json"].some((name) => existsSync(join(path, name)));
    return isFixtureOrRun ? [] : documentsBelow(path);
  });
}

/** In any letter case, so that a mistyped case is refused and does not drop out of a suite that then passes. */
function looksLikeCase(document: unknown): boolean {
  if (Array.isArray(document)) return document.some(looksLikeCase);
  if (typeof document !== "object" || document === null) return false;
  return Object.keys(document).some((key) => CASE_FIELDS.includes(key.trim().toLowerCase()));
}
