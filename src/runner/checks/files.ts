// The checks that look at the files that a candidate left: one by its path, and the `file` check.
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import picomatch from "picomatch";
import { readBytes } from "../../workspace/user-files.ts";
import { isFolder, isWithin, realPath } from "../paths.ts";
import { isText, TELLTALES, type Work } from "../workspace/changes.ts";
import { type CheckOutcome, type Configuration, failed, passed } from "./check-format.ts";

/** The text of the one file that `artifactPath` names, or undefined if the candidate made none. */
export function readArtifact(workspace: string, artifactPath: string, maxBytes: number): string | undefined {
  const folder = join(workspace, dirname(artifactPath));
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => fits(name, basename(artifactPath))) : [];
  if (names.length > 1) throw new Error(`${artifactPath} matches ${names.length} files, but must match one.`);
  if (names[0] === undefined) return undefined;
  const path = realPath(join(folder, names[0]));
  if (!isWithin(path, workspace)) throw new Error(`${artifactPath} is a link that leaves the workspace.`);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const content = readBytes(path, maxBytes);
  if (!isText(content)) throw new Error(`${artifactPath} is not text.`);
  return new TextDecoder().decode(content);
}

function fits(name: string, pattern: string): boolean {
  const [start = "", end] = pattern.split("*");
  if (end === undefined) return name === pattern;
  return name.startsWith(start) && name.slice(start.length).endsWith(end);
}

export function filesIn({ before, after }: Work, onlyNew = false): string[] {
  const isCounted = (path: string) => !path.startsWith(".git/") && !(onlyNew && before.has(path));
  return [...after].flatMap(([path, { stats }]) => (!stats.isDirectory() && isCounted(path) ? [path] : []));
}

export function gradeFile({ path, exists, onlyNew }: Configuration<"file">, work: Work): CheckOutcome {
  const fitsGlob = picomatch(path, { dot: true });
  // Otherwise a mounted skill's own files would fit `**/*.md`, under one condition only.
  const isMounted = (file: string) =>
    work.before.has(file) && TELLTALES.some((folder) => file.startsWith(`${folder}/`) && !path.includes(folder));
  const found = filesIn(work, onlyNew).find((file) => (isWithin(file, path) || fitsGlob(file)) && !isMounted(file));
  const detail = found ? `the workspace has ${found}` : `the workspace has no ${onlyNew ? "new " : ""}${path}`;
  return (found !== undefined) === exists ? passed(detail) : failed(detail);
}
