// Finds the workspace that a folder belongs to.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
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
  const withContract = isAbsolute(contractPath) ? undefined : nearestWith(contractPath);
  return workspaceAt(withContract ?? nearestWith(GUARD_FOLDER, ".git") ?? resolve(start), { contractPath });
}

export function workspaceAt(root: string, { contractPath }: Pick<Settings, "contractPath">): Workspace {
  return { root, contractFile: resolve(root, contractPath) };
}

function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; dirname(at) !== at; at = dirname(at)) folders.push(dirname(at));
  return folders;
}
