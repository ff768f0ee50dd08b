// Works out which folders must be readable for the programs on a PATH to run.
import { existsSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isFolder, isWithin } from "../paths.ts";
import type { Protection } from "./protection.ts";

export const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

const isProgramFolder = (folder: string) => ["bin", "sbin", "shims"].includes(basename(folder));

/** The folders themselves, their install trees, and those of the programs that they link to. */
export function toolRoots(folders: string[], protection: Protection): string[] {
  const own = folders.filter((folder) => !SYSTEM_PATH.includes(folder));
  const linked = own.flatMap(linkTargets).filter((target) => !isWithin(target, "/usr"));
  // A script that lies among other files is granted alone.
  const installed = linked
    .map(dirname)
    .filter((folder) => isProgramFolder(folder) || folder.includes("/node_modules/"));
  const trees = [...new Set([...own, ...installed])].map((folder) => installTree(folder, protection));
  const isSafe = (path: string) => protection.exposedBy(path) === undefined;
  const roots = [...new Set([...trees, ...linked].filter(isSafe))];
  return roots.filter((root) => !roots.some((other) => other !== root && isWithin(root, other)));
}

/** The folder above `bin`, where a program keeps its libraries, unless that also holds something private. */
function installTree(folder: string, protection: Protection): string {
  const homebrew = /^(.*)\/Cellar\//.exec(folder)?.[1];
  const tree = homebrew ?? (isProgramFolder(folder) ? dirname(folder) : folder);
  return protection.exposedBy(tree) === undefined ? tree : folder;
}

function linkTargets(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map((entry) => join(folder, entry.name))
    .filter((link) => existsSync(link) && !isFolder(link))
    .flatMap((link) => [resolve(folder, readlinkSync(link)), realpathSync(link)]);
}
