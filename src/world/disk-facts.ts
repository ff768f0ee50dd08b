// Facts from the real disk. It only reads, and remembers what it has seen for as long as the object lives.
import { closeSync, constants, fstatSync, lstatSync, opendirSync, openSync, readFileSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import type { Facts } from "../effects/facts.ts";

const MAX_FILE_BYTES = 512 * 1024;
const MAX_FOLDER_NAMES = 5000;
const MAX_REMEMBERED = 4096;

/** Variables that name a folder. Any other may differ in the agent's shell, or hold a secret. */
const FOLDER_VARIABLE =
  /^(?:XDG_[A-Z]+_HOME|CODEX_HOME|CLAUDE_(?:CONFIG|PROJECT)_DIR|EFG_STATE_DIR|(?:LOCAL)?APPDATA)$/;

export function diskFacts(env: NodeJS.ProcessEnv): Facts {
  const isWindows = process.platform === "win32";
  const folder = (path: string) => (isWindows ? path.replaceAll("\\", "/") : path).replace(/(?<=[^:])\/$/, "");
  return {
    home: folder((isWindows ? env.USERPROFILE : env.HOME) || homedir()),
    temp: folder(env.TMPDIR || (isWindows ? env.TEMP || tmpdir() : "/tmp")),
    platform: isWindows ? "windows" : "posix",
    variable: (name) => (FOLDER_VARIABLE.test(name) && env[name] ? folder(env[name]) : undefined),
    readFile: remembered(readSmallFile),
    list: remembered(listFolder),
    kind: remembered(kindOf),
    isLink: (path) => orNothing(() => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) ?? false,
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

function remembered<T>(read: (path: string) => T): (path: string) => T | undefined {
  const known = new Map<string, T | undefined>();
  return (path) => {
    if (known.size >= MAX_REMEMBERED) known.clear();
    if (!known.has(path)) {
      known.set(
        path,
        orNothing(() => read(path)),
      );
    }
    return known.get(path);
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
  if (stats.size === 0) return "";
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return fstatSync(file).isFile() ? decoded(readFileSync(file)) : undefined;
  } finally {
    closeSync(file);
  }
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
