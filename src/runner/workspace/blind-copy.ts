// A copy of the work for the reviewer, without its history or anything that gives away the condition.
import { cpSync, lstatSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isWithin, realPath } from "../paths.ts";
import { commit, git, initRepository } from "./git.ts";
import type { TrialFolder } from "./trial-folder.ts";

export const TELLTALES = [".git", ".agents", ".claude", ".codex", ".execution-fidelity"];

export interface BlindCopy {
  /** Lays the candidate's work over the starting commit. Call it before checks can touch the workspace. */
  update(): void;
  /** Throws if the copy could not be made, so that this costs the review and not the trial. */
  path(): string;
}

export async function startBlindCopy({ root, workspace }: TrialFolder, excluded: string[]): Promise<BlindCopy> {
  const copy = mkdtempSync(join(root, "review-"));
  const filter = (path: string) => {
    const isExcluded = excluded.some((part) => isWithin(path, resolve(workspace, part)));
    if (isExcluded || TELLTALES.includes(basename(path))) return false;
    const stats = lstatSync(path);
    return stats.isSymbolicLink() ? isWithin(realPath(path), workspace) : stats.isFile() || stats.isDirectory();
  };
  let failure: unknown;
  const update = () => {
    try {
      for (const name of readdirSync(copy)) if (name !== ".git") rmSync(join(copy, name), { recursive: true });
      cpSync(workspace, copy, { recursive: true, verbatimSymlinks: true, filter });
    } catch (error) {
      failure ??= error;
    }
  };
  update();
  await initRepository(copy);
  await git(copy, ["add", "--all"]);
  await commit(copy, "Before the task");
  const path = () => {
    if (failure !== undefined) throw failure;
    return copy;
  };
  return { update, path };
}
