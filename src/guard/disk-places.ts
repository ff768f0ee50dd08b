// Answers the engine's questions about the disk. Answers are remembered, so make a new one for each event.
import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { Places } from "../engine/places.ts";
import { remembering } from "../formats/remembering.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { pluginRoot } from "../plugin-root.ts";
import { findCheckout } from "../workspace/git-layout.ts";
import type { Workspace } from "../workspace/root.ts";
import { GUARD_FOLDER, type Settings, userFolder } from "../workspace/settings.ts";

const MAX_LINK_HOPS = 40;
const MAX_LISTED = 5000;

export function diskPlaces(workspace: Workspace, { env, home, stateDir }: Settings): Places {
  const realPath = remembering((path) => followLinks(path).replaceAll(sep, "/"));
  const root = realPath(workspace.root);
  const checkoutOf = remembering(findCheckout);
  const hosts = HOSTS.map((host) => host.files(env, home));
  const tempFolders = once(() =>
    [env.TMPDIR, env.TEMP, env.TMP, "/tmp", "/var/tmp"].flatMap((folder) => (folder ? [realPath(folder)] : [])),
  );
  const guardFiles = once(() => {
    const own = [workspace.contractFile, join(root, GUARD_FOLDER), stateDir, userFolder("data", env, home), pluginRoot];
    return [...own, ...hosts.flatMap(({ hookSettings }) => hookSettings)].map(realPath);
  });
  return {
    root,
    get contractFile() {
      return realPath(workspace.contractFile);
    },
    get home() {
      return realPath(home);
    },
    get tempFolders() {
      return tempFolders();
    },
    get guardFiles() {
      return guardFiles();
    },
    hostFiles: hosts.flatMap(({ notes }) => notes),
    realPath,
    ignoresCase: once(() => ignoresCase(root)),
    worktreeRootOf(path) {
      const [own, other] = [checkoutOf(root), checkoutOf(path)];
      if (!own || !other || own.root === other.root) return undefined;
      if (realPath(own.commonDir) !== realPath(other.commonDir)) return undefined;
      return realPath(join(other.root, relative(own.root, root)));
    },
    isGitIgnored: remembering((path) => {
      // git cannot know that a path which does not exist yet is a folder, as a pattern like `dist/` requires.
      const input = existsSync(path) ? `${path}\0` : `${path}\0${path}/\0`;
      return gitSucceeds(checkoutOf(path)?.root, ["check-ignore", "--stdin", "-z"], input);
    }),
    isGitTracked: remembering((path) =>
      gitSucceeds(checkoutOf(path)?.root, ["ls-files", "--error-unmatch", "--", path]),
    ),
    listBelow: remembering(listBelow),
  };
}

function once<Value>(compute: () => Value): () => Value {
  const remembered = remembering(compute);
  return () => remembered("");
}

function followLinks(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const joined = join(followLinks(dirname(path), hops), basename(path));
  // Writing through a link whose target is missing creates the target.
  if (hops === MAX_LINK_HOPS || !isLink(joined)) return joined;
  const target = readlinkSync(joined);
  return followLinks(isAbsolute(target) ? target : `${dirname(joined)}${sep}${target}`, hops + 1);
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    // The path runs through a file, or through a folder that we may not enter.
    return false;
  }
}

function ignoresCase(folder: string): boolean {
  const swapped = folder.replace(/[a-z](?=[^a-z]*$)/i, (letter) =>
    letter < "a" ? letter.toLowerCase() : letter.toUpperCase(),
  );
  return swapped !== folder && existsSync(swapped) && statSync(swapped).ino === statSync(folder).ino;
}

function gitSucceeds(checkout: string | undefined, args: string[], input = ""): boolean {
  if (checkout === undefined) return false;
  // Loading this module would cost every hook a few milliseconds, and few calls need it.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return (
    spawnSync("git", ["-c", "core.fsmonitor=false", ...args], { cwd: checkout, input, timeout: 2000 }).status === 0
  );
}

function listBelow(folder: string): string[] | undefined {
  const found: string[] = [];
  const waiting = [folder];
  for (const current of waiting) {
    for (const entry of entriesOf(current)) {
      if (found.push(`${current}/${entry.name}`) > MAX_LISTED) return undefined;
      if (entry.isDirectory()) waiting.push(`${current}/${entry.name}`);
    }
  }
  return found;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
