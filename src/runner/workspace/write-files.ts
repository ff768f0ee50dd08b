// Writes a case's files into a folder, never through a link.
import { chmodSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface WorkspaceFile {
  /** Relative, with "/" between its parts. */
  path: string;
  content: string | Uint8Array;
  isExecutable?: boolean;
  isGitExcluded?: boolean;
}

export function filesFrom(texts: Record<string, string> = {}, isExecutable = false): WorkspaceFile[] {
  return Object.entries(texts).map(([path, content]) => ({ path, content, isExecutable }));
}

export function writeFiles(folder: string, files: WorkspaceFile[]): void {
  for (const { path, content, isExecutable } of files) {
    refuseLinks(folder, path);
    const target = join(folder, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
    if (isExecutable) chmodSync(target, 0o755);
  }
}

/** A repository fixture can hold links, which may point anywhere on this machine. */
function refuseLinks(folder: string, path: string): void {
  for (let step = path; step !== "."; step = dirname(step)) {
    if (lstatSync(join(folder, step), { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new Error(`${path} cannot be written, because ${step} is a symbolic link.`);
    }
  }
}
