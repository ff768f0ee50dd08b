// The runtime file, which says what of this machine a trial may use, settled once for a run.

import { existsSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import * as z from "zod/mini";
import { digestOf } from "../../formats/canonical-json.ts";
import { sha256 } from "../../formats/sha256.ts";
import { validated } from "../../formats/validate.ts";
import { formatSize, KIB, MIB } from "../../workspace/user-files.ts";
import { RelativePath } from "../cases/fields.ts";
import { blaming, findMisspeltPlaceholder, readJsonDocument, withOwnPlaceholders } from "../cases/read-document.ts";
import { entriesBelow, isFolder, isWithin, overlaps, realPath } from "../paths.ts";
import { type Protection, SYSTEM_PATH, toolRoots, whyRefused } from "./access.ts";

export const ROLES = ["candidate", "checks", "hooks", "semantic", "advisory"] as const;
export type Role = (typeof ROLES)[number];

/** Stands for the role's writable folder in a variable's value. */
export const RUNTIME_PLACEHOLDER = "{{efg.runtime}}";

const Name = z.string().check(z.regex(/^[A-Za-z_]\w*$/, "must be a variable's name."));
const Path = z.string().check(z.minLength(1));
const Roles = z.array(z.enum(ROLES)).check(z.minLength(1));
const list = <Item extends z.ZodMiniType>(item: Item, max = 256) =>
  z._default(z.array(item).check(z.maxLength(max)), []);
const flag = z._default(z.boolean(), false);

export const RuntimeFile = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.enum(["efg.runtime.v1", "sevro.runtime.v1"]),
  environment: z.prefault(z.strictObject({ inherit: list(Name), set: z._default(z.record(Name, z.string()), {}) }), {}),
  filesystem: z.prefault(z.strictObject({ readOnlyRoots: list(Path), optionalReadOnlyRoots: list(Path) }), {}),
  runtime: z.prefault(
    z.strictObject({
      seedDirectories: list(z.strictObject({ source: Path, target: RelativePath, roles: z.optional(Roles) }), 16),
      sharedCacheDirectories: list(z.strictObject({ source: Path, target: RelativePath, roles: Roles }), 16),
    }),
    {},
  ),
  network: z.prefault(z.strictObject({ localHttp: flag }), {}),
  hooks: z.prefault(z.strictObject({ nativeGoal: flag, plugins: list(z.string()) }), {}),
  nativeTranscripts: flag,
});
export type RuntimeFile = z.infer<typeof RuntimeFile>;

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
  const { set } = declared.environment;
  for (const [name, value] of Object.entries(set)) set[name] = withOwnPlaceholders(value);
  return blaming(String(file), () => settle(declared, dirname(file ?? "."), protection));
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

const MAX_ENTRIES = 16_384;
const MAX_BYTES = 512 * MIB;

function hashSeed(root: string): string {
  const hashes: [string, () => string][] = [];
  let [entries, bytes] = [0, 0];
  for (const [name, entry] of entriesBelow(root)) {
    const path = join(root, name);
    if (entry.isFile()) hashes.push([name, () => sha256(readFileSync(path))]);
    else if (entry.isSymbolicLink() && staysWithin(path, root))
      hashes.push([name, () => `link to ${readlinkSync(path)}`]);
    else if (!entry.isDirectory())
      throw new Error(`${path} is not a file, a folder or a relative link within the seed.`);
    bytes += entry.isFile() ? statSync(path).size : 0;
    if (++entries <= MAX_ENTRIES && bytes <= MAX_BYTES) continue;
    throw new Error(`${root} is past a seed's limit of ${MAX_ENTRIES} entries and ${formatSize(MAX_BYTES)}.`);
  }
  return digestOf(Object.fromEntries(hashes.map(([name, hash]) => [name, hash()])));
}

function staysWithin(link: string, root: string): boolean {
  const target = readlinkSync(link);
  return !isAbsolute(target) && isWithin(resolve(dirname(link), target), root);
}
