// Finds and loads the cases in the files and folders that a user names.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseJson } from "../../formats/json-text.ts";
import { UserError } from "../../formats/user-error.ts";
import { MIB, readText } from "../../workspace/user-files.ts";
import { isFolder } from "../paths.ts";
import { evalsFileOf, isEvalsFile, loadSkillEvals } from "./agent-skills.ts";
import type { Case } from "./case-format.ts";
import { loadCase } from "./load-case.ts";

const MAX_CASE_BYTES = 40 * MIB;
const IS_YAML = /\.ya?ml$/i;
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
      const origin = { source: file, folder: dirname(file) };
      const loaded = isEvalsFile(file) ? await loadSkillEvals(document, file) : [await loadCase(document, origin)];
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

function looksLikeCase(document: unknown): boolean {
  return typeof document === "object" && document !== null && CASE_FIELDS.some((field) => field in document);
}

export async function readDocument(file: string): Promise<unknown> {
  const text = readText(file, MAX_CASE_BYTES);
  return IS_YAML.test(file) ? (await import("./yaml-text.ts")).parseYaml(text, file) : parseJson(text, file);
}
