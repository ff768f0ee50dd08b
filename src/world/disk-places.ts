// Answers the engine's questions about the disk. Answers are remembered, so make a new one for each event.

import { existsSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { checkoutOf as checkoutHolding } from "../effects/git/checkout.ts";
import { isInside } from "../effects/paths.ts";
import { below } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { pluginRoot } from "../plugin-root.ts";
import { GUARD_FOLDER, type Settings, userFolder } from "../workspace/settings.ts";
import { diskFacts, entriesOf, statsOf } from "./disk-facts.ts";
import { gitIn, ignoredAmong } from "./git.ts";
import { modeFile } from "./layers.ts";
import type { Workspace } from "./root.ts";

const MAX_LINK_HOPS = 40;
const MAX_LISTED = 5000;

const hostFilesUnder = memoizeWeakly(({ env, home }: Settings) => HOSTS.map((host) => host.files(env, home)));

/** Gives the places of a project, or of the user's layer, whose paths count from whichever repository holds them. */
export function diskPlaces(workspace: Workspace, settings: Settings, facts = diskFacts(settings.env)) {
  const { env, home, stateDir, userLayer } = settings;
  const realPath: (path: string) => string = memoize((path) => followLinks(path, realPath).replaceAll(sep, "/"));
  const checkoutOf = memoize((path) => checkoutHolding(path, facts));
  const git = gitIn(env);
  const ignoredIn = memoize((list) => {
    const paths = list === "" ? [] : list.split("\0");
    const rootOf = (path: string) => checkoutOf(dirname(path))?.root;
    const inside = (top: string) => paths.filter((path) => rootOf(path) === top);
    return new Set([...new Set(paths.map(rootOf))].flatMap((top) => (top ? ignoredAmong(git, top, inside(top)) : [])));
  });
  const hosts = hostFilesUnder(settings);
  const tempFolders = once(() =>
    [env.TMPDIR, env.TEMP, env.TMP, "/tmp", "/var/tmp"].flatMap((folder) => (folder ? [realPath(folder)] : [])),
  );
  const guardFiles = once(() => {
    const own = [workspace.contractFile, join(workspace.root, GUARD_FOLDER), userLayer, stateDir, pluginRoot];
    return [...own, userFolder("data", env, home), ...hosts.flatMap(({ hookSettings }) => hookSettings)].map(realPath);
  });
  const isGitTracked = memoize((path) => Boolean(git(dirname(path), ["ls-files", "--", path])?.length));
  const entriesBelow = memoize(listBelow);

  /** A submodule or a clone is part of the repository around it, unless that is a home folder kept in git. */
  const repositoryOf: (path: string) => string | undefined = memoize((path) => {
    const checkout = checkoutOf(path);
    if (!checkout || checkout.gitDir !== checkout.commonDir || dirname(checkout.root) === checkout.root)
      return checkout?.root;
    const outer = repositoryOf(dirname(checkout.root));
    return outer === undefined || outer === realPath(home) ? checkout.root : outer;
  });

  function linkedRootOf(root: string, path: string): string | undefined {
    const [own, other] = [checkoutOf(root), checkoutOf(path)];
    if (!own || !other || own.root === other.root) return undefined;
    if (realPath(own.commonDir) !== realPath(other.commonDir)) return undefined;
    return realPath(join(other.root, relative(own.root, root)));
  }

  return (project: Workspace | "user" = workspace): Places => {
    const isUserWide = project === "user";
    const { root: folder, contractFile } = isUserWide ? workspace : project;
    const root = (isUserWide && checkoutOf(realPath(folder))?.root) || realPath(folder);
    // A clone in the temp folder is the agent's scratch work.
    const isScratch = (path: string) =>
      tempFolders().some((temp) => isInside(path, temp)) &&
      ![root, realPath(home)].some((kept) => isInside(path, kept));
    const places: Places = {
      root,
      get policyFiles() {
        return [contractFile, modeFile(folder)].filter((path) => existsSync(path)).map(realPath);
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
      hosts: HOSTS,
      hostFiles: hosts.flatMap(({ notes }) => notes),
      realPath,
      ignoresCase: once(() => ignoresCase(root)),
      worktreeRootOf(path) {
        const other = isUserWide ? checkoutOf(path)?.root : undefined;
        return other === undefined || other === root || isScratch(other) ? linkedRootOf(root, path) : other;
      },
      siteOf: memoize((given) => {
        const path = realPath(given);
        const isWithin = (inner: string, outer: string) => below(outer, inner, places) !== undefined;
        const linked = linkedRootOf(root, path);
        const other = linked === undefined ? repositoryOf(path) : undefined;
        const isCovered = other !== undefined && (isUserWide ? !isScratch(other) : isWithin(other, root));
        if (isCovered && other !== repositoryOf(root)) return other;
        const site = linked ?? root;
        return isWithin(path, site) || isWithin(site, path) ? site : undefined;
      }),
      gitIgnored: (paths) => ignoredIn(paths.join("\0")),
      kindOf: facts.kind,
      isGitTracked,
      listBelow: entriesBelow,
    };
    return places;
  };
}

function once<Value>(compute: () => Value): () => Value {
  const remembered = memoize(compute);
  return () => remembered("");
}

/** `realFolder` resolves the parent, which many paths share. */
function followLinks(path: string, realFolder: (path: string) => string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const joined = join(
    hops === 0 ? realFolder(dirname(path)) : followLinks(dirname(path), realFolder, hops),
    basename(path),
  );
  // Writing through a link whose target is missing creates the target.
  if (hops === MAX_LINK_HOPS || !statsOf(joined)?.isSymbolicLink()) return joined;
  const target = readlinkSync(joined);
  return followLinks(isAbsolute(target) ? target : `${dirname(joined)}${sep}${target}`, realFolder, hops + 1);
}

function ignoresCase(folder: string): boolean {
  const swapped = folder.replace(/[a-z](?=[^a-z]*$)/i, (letter) =>
    letter < "a" ? letter.toLowerCase() : letter.toUpperCase(),
  );
  return swapped !== folder && existsSync(swapped) && statSync(swapped).ino === statSync(folder).ino;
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
