// Finds the workspace that a folder belongs to.
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { findCheckout } from "./git-layout.ts";
import { GUARD_FOLDER, type Settings } from "./settings.ts";

export interface Workspace {
  root: string;
  /** Where its contract is, or would be. */
  contractFile: string;
}

/** The nearest folder at or above `start` with a contract; failing that, with guard settings or a checkout. */
export function findWorkspace(start: string, { contractPath }: Settings): Workspace {
  const folders = foldersUpFrom(resolve(start));
  const nearestWith = (...names: string[]) =>
    folders.find((folder) => names.some((name) => existsSync(join(folder, name))));
  const withContract = isAbsolute(contractPath)
    ? undefined
    : (nearestWith(contractPath) ?? inMainCheckout(folders, contractPath)?.folder);
  return workspaceAt(withContract ?? nearestWith(GUARD_FOLDER, ".git") ?? resolve(start), { contractPath });
}

export function workspaceAt(root: string, { contractPath }: Pick<Settings, "contractPath">): Workspace {
  return { root, contractFile: fileInForce(root, contractPath) };
}

/** The root's own file. A linked worktree lacks what was never committed, and then has the main checkout's. */
export function fileInForce(root: string, path: string): string {
  const own = resolve(root, path);
  return isAbsolute(path) || existsSync(own) ? own : (inMainCheckout([root], path)?.file ?? own);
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
