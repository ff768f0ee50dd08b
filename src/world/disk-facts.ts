// Facts from the real disk. It only reads, and remembers what it has seen for as long as the object lives.
import { type Dirent, lstatSync, opendirSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { resolve } from "node:path";
import type { Facts } from "../effects/facts.ts";
import { type Checkout, checkoutOf } from "../effects/git/checkout.ts";
import { resolvePath } from "../effects/paths.ts";
import { HOSTS } from "../hosts/hosts.ts";

const MAX_FILE_BYTES = 512 * 1024;
const MAX_FOLDER_NAMES = 5000;
const MAX_CACHED = 4096;

/** Variables that name a folder. Any other may differ in the agent's shell, or hold a secret. */
const FOLDER_VARIABLE = /^(?:XDG_[A-Z]+_HOME|EFG_STATE_DIR|(?:LOCAL)?APPDATA)$/;
const namesFolder = (name: string) =>
  FOLDER_VARIABLE.test(name) ||
  HOSTS.some(({ variables }) => variables.home === name || variables.folders.includes(name));

export function diskFacts(env: NodeJS.ProcessEnv): Facts {
  const isWindows = process.platform === "win32";
  const folder = (path: string) => (isWindows ? path.replaceAll("\\", "/") : path).replace(/(?<=[^:])\/$/, "");
  const home = folder((isWindows ? env.USERPROFILE : env.HOME) || homedir());
  const setByHost = (name: string) =>
    HOSTS.find(({ variables }) => variables.isHomeAlwaysSet && variables.home === name)?.files(env, home).home;
  const isLink = cached((path) => statsOf(path)?.isSymbolicLink());
  return {
    home,
    temp: folder(env.TMPDIR || (isWindows ? env.TEMP || tmpdir() : "/tmp")),
    platform: isWindows ? "windows" : "posix",
    variable(name) {
      const value = namesFolder(name) && (env[name] || setByHost(name));
      return value ? folder(value) : undefined;
    },
    readFile: cached(readSmallFile),
    list: cached(listFolder),
    kind: cached(kindOf),
    isLink: (path) => isLink(path) ?? false,
  };
}

/** Whatever keeps a path from being read, the answer is the same: nothing is known of it. */
export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Of a link itself, not of what it points to. */
export function statsOf(path: string): Stats | undefined {
  return orNothing(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function entriesOf(folder: string): Dirent[] {
  return orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** The checkout that holds a path, found without running git. Its paths have forward slashes and unresolved links. */
export function findCheckout(path: string): Checkout | undefined {
  const facts = diskFacts(process.env);
  const absolute = resolvePath(resolve(path), null, facts);
  return absolute === null ? undefined : checkoutOf(absolute, facts);
}

function cached<T>(read: (path: string) => T): (path: string) => T | undefined {
  const known = new Map<string, T | undefined>();
  return (path) => {
    if (known.has(path)) return known.get(path);
    if (known.size >= MAX_CACHED) known.clear();
    const answer = orNothing(() => read(path));
    known.set(path, answer);
    return answer;
  };
}

function kindOf(path: string): "file" | "folder" | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && (stats.isDirectory() ? "folder" : "file");
}

function readSmallFile(path: string): string | undefined {
  // Opening a device can have effects, and files of the kernel claim to be empty but may never end.
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  return stats.size === 0 ? "" : decoded(readFileSync(path));
}

/** Windows PowerShell saves scripts as UTF-16. A stray byte elsewhere must not hide the commands around it. */
function decoded(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

function listFolder(path: string): string[] | undefined {
  const folder = opendirSync(path);
  try {
    const names: string[] = [];
    for (let entry = folder.readSync(); entry; entry = folder.readSync()) {
      if (names.push(entry.name) > MAX_FOLDER_NAMES) return undefined;
    }
    return names.sort();
  } finally {
    folder.closeSync();
  }
}
