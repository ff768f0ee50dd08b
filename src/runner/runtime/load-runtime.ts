// Reads the runtime file and settles it against this machine, once for a run.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, resolve } from "node:path";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { KIB } from "../../workspace/user-files.ts";
import { readJsonDocument } from "../cases/read-document.ts";
import { isFolder, overlaps, realPath } from "../paths.ts";
import { findMisspeltPlaceholder } from "../placeholders.ts";
import { SYSTEM_PATH, toolRoots } from "./host-tools.ts";
import type { Protection } from "./protection.ts";
import { ROLES, type Role, RUNTIME_PLACEHOLDER, RuntimeFile } from "./runtime-format.ts";
import { hashSeed } from "./seeds.ts";
import { whyRefused } from "./variables.ts";

export interface SharedFolder {
  source: string;
  /** Relative to the role's writable folder. */
  target: string;
  roles: readonly Role[];
}

export interface Runtime {
  declared: RuntimeFile;
  /** Every variable but PATH. */
  variables: Record<string, string>;
  path: string[];
  readOnlyRoots: string[];
  protectedRoots: string[];
  seeds: (SharedFolder & { sha256: string })[];
  caches: SharedFolder[];
}

export function loadRuntime(file: string | undefined, protection: Protection): Runtime {
  const document = file === undefined ? { format: "efg.runtime.v1" } : readJsonDocument(file, 64 * KIB);
  const declared = validated(RuntimeFile, document, file ?? "the default runtime");
  try {
    return settle(declared, dirname(file ?? "."), protection);
  } catch (error) {
    throw new UserError(`${file}: ${messageOf(error)}`);
  }
}

function settle(declared: RuntimeFile, folder: string, protection: Protection): Runtime {
  const locate = (path: string) => resolve(folder, path.replace(/^~(?=\/|$)/, homedir()));
  const { PATH, ...variables } = readVariables(declared.environment);
  const path = readPath(PATH, "PATH" in declared.environment.set, protection);
  const { readOnlyRoots, optionalReadOnlyRoots } = declared.filesystem;
  const roots = [...readOnlyRoots.map(locate), ...optionalReadOnlyRoots.map(locate).filter(existsSync)];
  const { seedDirectories, sharedCacheDirectories } = declared.runtime;
  const share = ({ source, target, roles = ROLES }: Omit<SharedFolder, "roles"> & Partial<SharedFolder>) => ({
    source: realPath(grant(locate(source), protection.exposedBySharing)),
    target,
    roles,
  });
  const [seeds, caches] = [seedDirectories.map(share), sharedCacheDirectories.map(share)];
  checkShared([...seeds, ...caches]);
  return {
    declared,
    variables,
    path,
    readOnlyRoots: [
      ...toolRoots(path.filter(isFolder), protection),
      ...roots.map((root) => grant(root, protection.exposedBy)),
    ],
    protectedRoots: protection.roots,
    seeds: seeds.map((seed) => ({ ...seed, sha256: hashSeed(seed.source) })),
    caches,
  };
}

function readVariables({ inherit, set }: RuntimeFile["environment"]): Record<string, string> {
  const entries = [...inherit.map((name) => [name, process.env[name]] as const), ...Object.entries(set)];
  for (const [name, value] of entries) {
    const reason = whyRefused(name, value);
    if (reason !== undefined) throw new Error(`environment: ${name} ${reason}. Remove it.`);
    const misspelt = findMisspeltPlaceholder(set[name] ?? "", RUNTIME_PLACEHOLDER);
    if (misspelt !== undefined) throw new Error(`environment: ${name}: ${misspelt}`);
  }
  return Object.fromEntries(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}

/** An unsafe entry is an error in a PATH that the file spells out, and is dropped from an inherited one. */
function readPath(declared: string | undefined, isSpeltOut: boolean, protection: Protection): string[] {
  const entries = declared?.split(delimiter) ?? [dirname(process.execPath), ...SYSTEM_PATH];
  const isUsable = (entry: string) => {
    if (SYSTEM_PATH.includes(entry) || entry.startsWith(RUNTIME_PLACEHOLDER)) return true;
    if (!isSpeltOut) return isAbsolute(entry) && isFolder(entry) && protection.exposedBy(entry) === undefined;
    if (!isAbsolute(entry)) throw new Error(`environment.set.PATH: "${entry}" is not an absolute path.`);
    return existsSync(entry) && grant(entry, protection.exposedBy);
  };
  return [...new Set(entries)].filter(isUsable);
}

function grant(path: string, exposedBy: Protection["exposedBy"]): string {
  const exposed = exposedBy(path);
  if (exposed !== undefined) throw new Error(`${path} overlaps ${exposed}, which is protected from trials.`);
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  return path;
}

function checkShared(folders: SharedFolder[]): void {
  for (const [index, { source, target, roles }] of folders.entries()) {
    if (!isFolder(source)) throw new Error(`${source} is not a folder.`);
    const rivals = folders.slice(0, index).filter((other) => other.roles.some((role) => roles.includes(role)));
    const clash = rivals.find((other) => overlaps(other.target, target));
    if (clash !== undefined) throw new Error(`the targets "${clash.target}" and "${target}" overlap.`);
  }
}
