// Finds the workspace that a folder belongs to.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { GUARD_FOLDER, type Settings } from "../workspace/settings.ts";
import { findCheckout } from "./disk-facts.ts";

export interface Workspace {
  root: string;
  /** Where its contract is, or would be. */
  contractFile: string;
}

/** The nearest folder at or above `start` with a contract; failing that, with guard settings or a checkout. */
export function findWorkspace(start: string, { contractPath }: Settings): Workspace {
  const folders = foldersUpFrom(resolve(start));
  const withContract = isAbsolute(contractPath)
    ? undefined
    : (nearestWith(folders, contractPath) ??
      behindLink(resolve(start), contractPath) ??
      inMainCheckout(folders, contractPath)?.folder);
  return workspaceAt(withContract ?? nearestWith(folders, GUARD_FOLDER, ".git") ?? resolve(start), { contractPath });
}

export function workspaceAt(root: string, { contractPath }: Pick<Settings, "contractPath">): Workspace {
  return { root, contractFile: fileInForce(root, contractPath) };
}

/** The root's own file. A linked worktree lacks what was never committed, and then has the main checkout's. */
export function fileInForce(root: string, path: string): string {
  const own = resolve(root, path);
  return isAbsolute(path) || existsSync(own) ? own : (inMainCheckout([root], path)?.file ?? own);
}

/** The root, or for a linked worktree its main checkout. One that is gone can be told only by where it lay. */
export function projectOf(root: string): string {
  const commonDir = existsSync(join(root, ".git")) ? findCheckout(root)?.commonDir : undefined;
  if (commonDir === undefined) return root.replace(/\/(?:\.\w+\/|\.)worktrees\/.*/, "");
  return basename(commonDir) === ".git" && !commonDir.startsWith(join(root, ".git")) ? dirname(commonDir) : root;
}

function nearestWith(folders: string[], ...names: string[]): string | undefined {
  return folders.find((folder) => names.some((name) => existsSync(join(folder, name))));
}

/** A link to a project's subfolder has other parents than the subfolder has. */
function behindLink(start: string, path: string): string | undefined {
  const real = existsSync(start) ? realpathSync.native(start) : start;
  return real === start ? undefined : nearestWith(foldersUpFrom(real), path);
}

/** The first of a linked worktree's folders, nearest first, whose counterpart in the main checkout has `path`. */
function inMainCheckout(folders: string[], path: string): { folder: string; file: string } | undefined {
  const checkout = folders[0] === undefined ? undefined : findCheckout(folders[0]);
  if (!checkout || checkout.gitDir === checkout.commonDir || basename(checkout.commonDir) !== ".git") return undefined;
  return folders
    .filter((folder) => folder.length >= checkout.root.length)
    .map((folder) => ({ folder, file: join(dirname(checkout.commonDir), relative(checkout.root, folder), path) }))
    .find(({ file }) => existsSync(file));
}

function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; dirname(at) !== at; at = dirname(at)) folders.push(dirname(at));
  return folders;
}
