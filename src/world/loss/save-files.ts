// Copies files from the disk into a save, within the limits.
import { accessSync, constants, readFileSync, readlinkSync, type Stats } from "node:fs";
import { foldersUpFrom, parentOf } from "../../effects/paths.ts";
import type { Places } from "../../engine/places.ts";
import { UserError } from "../../formats/user-error.ts";
import { beginSave, SAVE_LIMITS, type Save, type SavedFile, type SaveRecord } from "../../store/saves.ts";
import { orNothing, statsOf } from "../disk-facts.ts";
import type { Git } from "../git.ts";

/** A file that changed so shortly before it was saved may have changed again without a new time. */
const COARSEST_CLOCK_MS = 2000;
const USUAL_FOLDER_MODE = 0o755;

export interface SaveRequest extends Omit<SaveRecord, "files" | "folders"> {
  paths: string[];
  /** Those of the paths that are only edited or moved. */
  edited?: Set<string>;
}

/** Why, for each path that is not saved. */
export type Refusals = Map<string, string>;

export interface SaveTarget {
  stateDir: string;
  session: string;
}

export interface Saver extends SaveTarget {
  git: Git;
  places: Places;
  /** Why nothing at all can be saved. */
  refusal?: string;
}

/** Which files a save would take, told without reading any. What is absent, or neither file nor link, needs none. */
export function admit(paths: string[]): { admitted: Map<string, Stats>; refusals: Refusals } {
  const admitted = new Map<string, Stats>();
  const refusals: Refusals = new Map();
  let bytes = 0;
  for (const path of new Set(paths)) {
    if (admitted.size === SAVE_LIMITS.saveFiles) {
      refusals.set(path, "too many files");
      continue;
    }
    const stats = statsOf(path);
    // Node cannot name a file whose name is not UTF-8.
    if (stats === undefined && path.includes("\ufffd")) refusals.set(path, "unreadable");
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    if (stats.size > Math.min(SAVE_LIMITS.fileBytes, SAVE_LIMITS.saveBytes - bytes)) refusals.set(path, "too large");
    else if (stats.isFile() && !isReadable(path, stats)) refusals.set(path, "unreadable");
    else {
      admitted.set(path, stats);
      bytes += stats.size;
    }
  }
  return { admitted, refusals };
}

function isReadable(path: string, { uid, mode }: Stats): boolean {
  if (uid === process.getuid?.() && mode & 0o400) return true;
  return orNothing(() => accessSync(path, constants.R_OK) ?? true) ?? false;
}

export function contentOf(path: string, stats: Stats): Buffer {
  if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
  // The kernel's own files claim to be empty, and to read one such as /proc/kmsg never returns.
  return stats.size === 0 ? Buffer.alloc(0) : readFileSync(path);
}

/** Whether the file has not been touched since it was saved. */
export function isUntouched(saved: SavedFile, savedAt: number, { ctimeMs, ino, size }: Stats): boolean {
  const isSame = saved.changedAt === ctimeMs && saved.inode === ino && saved.size === size;
  return isSame && ctimeMs < savedAt - COARSEST_CLOCK_MS;
}

/**
 * Never throws for a fault of the disk: the answer names each path and ref that is not saved. Files that are as they
 * were in the `earlier` save are not read again.
 */
export function saveFiles({ stateDir, session }: SaveTarget, request: SaveRequest, earlier?: Save): Refusals {
  const { paths, edited, ...record } = request;
  const { admitted, refusals } = admit(paths);
  const known = new Map(earlier?.files.map((file) => [file.path, file]));
  const files: SavedFile[] = [];
  try {
    const writer = beginSave(stateDir, session);
    for (const [path, stats] of admitted) {
      const was = known.get(path);
      try {
        const isKept = was && earlier && isUntouched(was, earlier.at, stats) && writer.reuse(was);
        const bytes = isKept ? undefined : contentOf(path, stats);
        const stored = bytes ? { content: writer.put(bytes), size: bytes.length } : (was as SavedFile);
        const { mode, ctimeMs: changedAt, ino: inode } = stats;
        const file: SavedFile = { path, content: stored.content, size: stored.size, mode, changedAt, inode };
        files.push(edited?.has(path) ? { ...file, isEdit: true } : file);
      } catch (error) {
        refusals.set(path, causeOf(error));
      }
    }
    const isWhole = record.isWhole && refusals.size <= SAVE_LIMITS.saveFiles;
    const skipped = [...refusals.keys()].slice(0, SAVE_LIMITS.saveFiles);
    writer.finish({ ...record, isWhole, skipped, files, folders: unusualFolders(files, record.root) });
  } catch (error) {
    const commits = record.refs?.map(({ commit }) => commit) ?? [];
    for (const name of [...admitted.keys(), ...commits]) refusals.set(name, causeOf(error));
  }
  return refusals;
}

/** A fault of storage ends with its cause, such as "the disk is full". */
function causeOf(error: unknown): string {
  if (error instanceof UserError) return error.message.replace(/^.*: |\.$/gs, "");
  if (error instanceof Error && "syscall" in error) return "unreadable";
  throw error;
}

function unusualFolders(files: SavedFile[], root: string): Record<string, number> {
  const parents = new Set(files.map(({ path }) => parentOf(path)));
  const above = new Set(foldersUpFrom(root));
  const folders = new Set([...parents].flatMap(foldersUpFrom).filter((folder) => !above.has(folder)));
  const modes = [...folders].map((folder) => [folder, (statsOf(folder)?.mode ?? USUAL_FOLDER_MODE) & 0o7777] as const);
  return Object.fromEntries(modes.filter(([, mode]) => mode !== USUAL_FOLDER_MODE));
}
