// Names the content of files on disk as git would, so that a file can be compared with a commit.
import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { bearsOnTests, hasOutline, type Outline, outlineOf } from "../../evidence/outline.ts";
import { MIB } from "../../workspace/user-files.ts";
import { orNothing, statsOf } from "../disk-facts.ts";
import { objectName, type Repository, type TreeEntry } from "../git.ts";

/** Past these, a file's size and times stand for its content, so that a hook stays quick. */
const MAX_FILE_BYTES = 64 * MIB;
const MAX_BYTES_READ = 256 * MIB;
const MAX_FILES_READ = 20_000;
/** Past this, a change to the comments of a file that is no test counts like any other. */
const MAX_BYTES_OUTLINED = 2 * MIB;

export interface FileVersion {
  id: string;
  /** While this stays the same, the file is not read again. */
  stamp: string;
  outline?: Outline;
}

/** Null for a path that is no file. */
export type VersionReader = (path: string) => FileVersion | null;

export function versionReader(known: Record<string, FileVersion | null>, algorithm = "sha1"): VersionReader {
  const versions = new Map<string, FileVersion | null>();
  const spent = { bytes: 0, files: 0 };

  function read(path: string): FileVersion | null {
    const stats = statsOf(path);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return null;
    const stamp = [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino].join();
    if (known[path]?.stamp === stamp) return known[path];
    const isAffordable = stats.size <= MAX_FILE_BYTES && spent.bytes < MAX_BYTES_READ && spent.files < MAX_FILES_READ;
    const bytes = isAffordable ? contentOf(path, stats) : undefined;
    if (bytes === undefined) return { id: stamp, stamp };
    spent.bytes += bytes.length;
    spent.files++;
    const isOutlined = bearsOnTests(path) || (hasOutline(path) && spent.bytes < MAX_BYTES_OUTLINED);
    const outline = isOutlined ? outlineOf(path, bytes.toString()) : undefined;
    return { id: `${modeOf(stats)}:${objectName(bytes, algorithm)}`, stamp, outline };
  }

  return (path) => {
    if (!versions.has(path)) versions.set(path, read(path));
    return versions.get(path) ?? null;
  };
}

/** Whether a file is what a commit has, allowing for what git converts on checkout. */
export function matchesEntry(
  path: string,
  version: FileVersion | null,
  entry: TreeEntry,
  repository: Repository,
): boolean {
  if (version === null || entry === null) return version === entry;
  const [mode, object] = version.id.split(":");
  const [committedMode, committed] = entry.split(":");
  if (object === undefined || (repository.tracksMode && mode !== committedMode)) return false;
  if (object === committed) return true;
  const text = orNothing(() => readFileSync(path, "latin1"));
  if (!text?.includes("\r\n")) return false;
  return objectName(Buffer.from(text.replaceAll("\r\n", "\n"), "latin1"), repository.algorithm) === committed;
}

function contentOf(path: string, stats: Stats): Buffer | undefined {
  return orNothing(() => (stats.isSymbolicLink() ? readlinkSync(path, "buffer") : readFileSync(path)));
}

function modeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return "120000";
  return stats.mode & 0o100 ? "100755" : "100644";
}
