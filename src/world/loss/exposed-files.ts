// Finds the files that git could not bring back and no tool would make again: the only ones that can be lost.
import { closeSync, existsSync, openSync, readSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { baseName, childOf, foldersUpFrom, isInside, parentOf } from "../../effects/paths.ts";
import {
  BUILT_FILE,
  buildersOf,
  isToolFile,
  isToolFolder,
  MARKS,
  RESULT_FILE,
  SOURCE_FILE,
} from "../../effects/regenerable.ts";
import { matchesGlob } from "../../effects/shell/globs.ts";
import type { FileAtStake } from "../../engine/stake.ts";
import { memoize } from "../../formats/memoize.ts";
import type { SavedRef } from "../../store/saves.ts";
import { entriesOf, findCheckout, orNothing, statsOf } from "../disk-facts.ts";
import { type Git, type Repository, readIndex, readRepository, type TreeEntry } from "../git.ts";

/** How many names one call may look at. A folder that is not searched to its end counts as too large to save. */
const MAX_VISITED = 50_000;
const MAX_SAMPLED = 300;
/** ELF, Windows and Mach-O. */
const EXECUTABLE = /^(?:7f454c46|4d5a9000|c[ef]faedfe|cafebabe)/;

export interface ExposedFile extends FileAtStake {
  /** What HEAD has in its place, if it is in a checkout. */
  committed?: TreeEntry;
  /** The index has all of its changes. */
  isStaged?: boolean;
  /** A staged version that neither HEAD nor the file has. */
  onlyInIndex?: SavedRef;
  /** A folder that was not searched to its end. */
  isUnsearched?: true;
}

export interface Exposure {
  /** Undefined when the path is in no checkout, or git cannot read it. */
  repositoryAt(path: string): Repository | undefined;
  /** Everything at or below the path. */
  at(path: string): ExposedFile[];
  /** The same, while the repository that holds the path stays. */
  inside(path: string): ExposedFile[];
  /** Of those, the tracked files with uncommitted changes. */
  editsAt(path: string): ExposedFile[];
  /** The files that have a staged version of their own, even those that are no longer on disk. */
  onlyInIndexAt(path: string): ExposedFile[];
  /** The checked-out submodules at or below the path, and theirs. */
  submodulesAt(path: string): string[];
  /** Whether the folder holds any tracked file. */
  isTracked(folder: string): boolean;
}

/** Git is asked once about each checkout, so make a new one for each event. */
export function exposure(git: Git): Exposure {
  const statusOf = memoize((root) => readRepository(git, root));
  const indexOf = memoize((root) => readIndex(git, root));
  const rootOf = memoize((folder) => findCheckout(folder)?.root);
  let visited = 0;

  function repositoryAt(path: string): Repository | undefined {
    const root = rootOf(statsOf(path)?.isDirectory() ? path : parentOf(path));
    return root === undefined || isInside(path, childOf(root, ".git")) ? undefined : statusOf(root);
  }

  function editsAt(path: string): ExposedFile[] {
    const repository = repositoryAt(path);
    if (repository === undefined) return [];
    const { dirty, untracked, staged, root } = repository;
    // Git does not look at files that are marked assume-unchanged or skip-worktree, as local settings often are.
    const edited = [
      ...among(dirty, path).filter((file) => !untracked.has(file)),
      ...among(indexOf(root).unwatched, path),
    ];
    return edited
      .filter((file) => statsOf(file)?.isDirectory() === false)
      .map((file) => ({ path: file, kind: "edited", committed: dirty.get(file), isStaged: staged.has(file) }));
  }

  function onlyInIndexAt(path: string): ExposedFile[] {
    const { root = "", dirty, onlyInIndex = [] } = repositoryAt(path) ?? {};
    return [...onlyInIndex].flatMap(([file, entry]): ExposedFile[] => {
      const [mode, commit = ""] = entry?.split(":") ?? [];
      const staged = { root, ref: "index", commit, subject: file.slice(childOf(root, "").length), mode };
      return isInside(file, path)
        ? [{ path: file, kind: "edited", committed: dirty?.get(file), onlyInIndex: staged }]
        : [];
    });
  }

  function submodulesAt(path: string): string[] {
    const roots = new Set([rootOf(parentOf(path)), rootOf(path)]);
    const found = [...roots].flatMap((root) => (root === undefined ? [] : indexOf(root).submodules));
    const here = found.filter((each) => isInside(each, path) && rootOf(each) === each);
    return [...new Set(here.flatMap((each) => (each === path ? each : submodulesAt(each))))];
  }

  function at(given: string): ExposedFile[] {
    const stats = statsOf(given);
    if (stats === undefined) return [];
    // Where case is ignored, git knows the file by its spelling on disk.
    const path = (!stats.isSymbolicLink() && orNothing(() => realpathSync.native(given).replaceAll(sep, "/"))) || given;
    const repository = repositoryAt(path);
    if (repository === undefined)
      return liesInRegenerable(parentOf(path), undefined) ? [] : walk(path, "untracked", undefined);
    // When a repository itself goes, what is committed goes with it.
    return statsOf(childOf(path, ".git"))?.isDirectory() ? walk(path, "untracked", repository) : inside(path);
  }

  function inside(path: string): ExposedFile[] {
    const repository = repositoryAt(path);
    if (repository === undefined) return at(path);
    const isBuilt = memoize((folder) => liesInRegenerable(folder, repository));
    const { root, untracked, ignored, nested } = repository;
    const unbuilt = (paths: string[]) => paths.filter((each) => !isBuilt(parentOf(each)));
    const isInIgnored = foldersUpFrom(path).some((folder) => ignored.has(folder));
    const created = unbuilt(among(untracked, path)).filter((file) => !isToolFile(file));
    const inner = [...nested, ...indexOf(root).submodules].filter((each) => isInside(each, path));
    return [
      ...editsAt(path),
      ...created.map((file): ExposedFile => ({ path: file, kind: "untracked", committed: null })),
      ...unbuilt(isInIgnored ? [path] : among(ignored, path)).flatMap((each) => walk(each, "ignored", repository)),
      ...unbuilt(inner).flatMap((each) => (each !== path && findCheckout(each)?.root === each ? at(each) : [])),
    ];
  }

  function walk(top: string, kind: ExposedFile["kind"], repository: Repository | undefined): ExposedFile[] {
    const isWork = (path: string) => !isToolFile(path) && !(kind === "ignored" && isExecutable(path));
    if (!statsOf(top)?.isDirectory()) return isWork(top) ? [{ path: top, kind }] : [];
    // A whole drive is never small enough to save.
    if (parentOf(top) === top) return [{ path: top, kind, isUnsearched: true }];
    const found: ExposedFile[] = [];
    const folders = [top];
    for (const folder of folders) {
      if (isRegenerable(folder, repository)) continue;
      for (const entry of entriesOf(folder)) {
        if (++visited > MAX_VISITED) return [...found, { path: top, kind, isUnsearched: true }];
        const path = childOf(folder, entry.name);
        // Node cannot open a folder whose name is not UTF-8.
        if (entry.isDirectory() && !entry.name.includes("\ufffd")) folders.push(path);
        else if (isWork(path)) found.push({ path, kind });
      }
    }
    return found;
  }

  /** What lies above a checkout says nothing of it: a project may be kept in a folder named `build`. */
  function liesInRegenerable(folder: string, repository: Repository | undefined): boolean {
    const folders = foldersUpFrom(folder).filter((each) => each.length > (repository?.root.length ?? 0));
    return folders.some((each) => isRegenerable(each, repository));
  }

  const verdicts = new Map<string, boolean>();
  function isRegenerable(folder: string, repository: Repository | undefined): boolean {
    const verdict =
      verdicts.get(folder) ?? isRegenerableFolder(folder, () => repository && isIgnored(folder, repository));
    verdicts.set(folder, verdict);
    return verdict;
  }

  function isIgnored(folder: string, { ignored, untracked }: Repository): boolean {
    if (foldersUpFrom(folder).some((each) => ignored.has(each))) return true;
    // With a pattern such as `dist/*`, git names what the folder holds instead.
    return among(ignored, folder).length > 0 && among(untracked, folder).length === 0 && !isTracked(folder);
  }

  function isTracked(folder: string): boolean {
    const root = rootOf(folder);
    return root !== undefined && (root === folder || indexOf(root).tracks(folder));
  }

  return { repositoryAt, at: memoize(at), inside: memoize(inside), editsAt, onlyInIndexAt, submodulesAt, isTracked };
}

function among(paths: Set<string> | Map<string, unknown>, path: string): string[] {
  if (paths.has(path)) return [path];
  return statsOf(path)?.isDirectory() ? [...paths.keys()].filter((each) => isInside(each, path)) : [];
}

/** `isIgnored` gives undefined where there is no git to ask. */
function isRegenerableFolder(folder: string, isIgnored: () => boolean | undefined): boolean {
  if (isToolFolder(folder)) return true;
  const namesIn = (path: string) => entriesOf(path).map(({ name }) => name);
  if (MARKS.some((mark) => existsSync(childOf(folder, mark))))
    return !namesIn(folder).some((each) => SOURCE_FILE.test(each));
  const builders = buildersOf(folder);
  if (builders.length === 0) return false;

  const [name, ignored] = [baseName(folder), isIgnored()];
  const hasBuilder = namesIn(parentOf(folder)).some((each) => builders.some((builder) => matchesGlob(each, builder)));
  if (/^(?:vendor|deps|Pods|\.?venv|\.terraform)$/.test(name)) return hasBuilder && ignored !== false;
  if (!hasBuilder && !(ignored && /^(?:dist|build|target|out|obj|bin)$/.test(name))) return false;
  const files = sampleOf(folder);
  if (files.some((file) => RESULT_FILE.test(file))) return false;
  if (files.length > 0 && files.every((file) => file.endsWith(".md"))) return false;
  const looksBuilt = files.some((file) => BUILT_FILE.test(file));
  if (ignored === false) return name === "dist" && looksBuilt;
  // People keep results in `out` and sources in `lib` and `bin`, so there the name and a builder are not enough.
  if (/^(?:out|lib|bin)$/.test(name)) return looksBuilt && (ignored || name === "out");
  // Without git to show that nobody keeps the folder, it may hold the scripts that do the building.
  return (hasBuilder && (ignored === true || !/^(?:build|target)$/.test(name))) || looksBuilt;
}

/** The files nearest to the top. */
function sampleOf(top: string): string[] {
  const files: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_SAMPLED) break;
    for (const entry of entriesOf(folder)) (entry.isDirectory() ? folders : files).push(childOf(folder, entry.name));
  }
  return files;
}

function isExecutable(path: string): boolean {
  const stats = statsOf(path);
  if (!stats?.isFile() || !(stats.mode & 0o100 || /\.(?:exe|dll)$/.test(path))) return false;
  const file = orNothing(() => openSync(path, "r"));
  if (file === undefined) return false;
  const start = Buffer.alloc(4);
  orNothing(() => readSync(file, start));
  closeSync(file);
  return EXECUTABLE.test(start.toString("hex"));
}
