// Finds the files to replay, and tells from their first rows what each of them is.
import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import type { Thread, TranscriptFormat } from "../../hosts/transcript.ts";
import { EXPORT_KIND, MAX_EXPORT_BYTES } from "../../store/export.ts";
import { readText } from "../../workspace/user-files.ts";
import { rowsOf, timeOf } from "./rows.ts";

const FORMATS = HOSTS.map(({ transcripts }) => transcripts);

/** How far past its first known row a transcript is searched for the folder that it started in. */
const ROWS_TO_FIND_FOLDER = 20;

const TRANSCRIPT_NAME = /\.(?:jsonl|ndjson)(?:\.zstd?|\.gz)?$/i;
const JSON_NAME = /(?<!\.meta)\.json$/i;
const EXPORT_MARK = new RegExp(`"kind"\\s*:\\s*"${EXPORT_KIND}"`);

export interface TranscriptFile extends Thread {
  kind: "transcript";
  path: string;
  bytes: number;
  format: TranscriptFormat;
  startedAt: number;
}

export type Source =
  TranscriptFile | { kind: "export"; path: string } | { kind: "unread"; path: string; problem: string };

/** Every host's whole history, less the files that were last written before `since`. */
export function sourcesInHistory(env: NodeJS.ProcessEnv, home: string, since: number): Source[] {
  const files = FORMATS.flatMap((format) => format.folders(env, home)).flatMap((folder) => filesBelow(folder));
  const isRecent = (path: string) => (statsOf(path)?.mtimeMs ?? 0) >= since;
  return files.filter((path) => TRANSCRIPT_NAME.test(path) && isRecent(path)).flatMap(identify);
}

/** The named files, the files in the named folders, and the subagents of the sessions that were named by file. */
export function sourcesAt(paths: string[]): Source[] {
  const missing = paths.find((path) => statsOf(path) === undefined);
  if (missing !== undefined) throw new UserError(`${missing}: does not exist.`);
  // A pipe has no real path. It is refused by its name.
  const real = [...new Set(paths.map((path) => (statsOf(path)?.isFIFO() ? path : realpathSync(path))))];
  const folders = real.filter((path) => statsOf(path)?.isDirectory());
  const named = real.filter((path) => !folders.includes(path)).flatMap(identify);
  const found = folders.flatMap(sourcesBelow);
  const byPath = new Map([...found, ...named, ...subagentsOf(named)].map((source) => [source.path, source]));
  return [...byPath.values()];
}

function sourcesBelow(folder: string): Source[] {
  const files = filesBelow(folder).filter((path) => TRANSCRIPT_NAME.test(path) || JSON_NAME.test(path));
  // Most JSON files that lie in a folder were never meant for us.
  const sources = files.flatMap(identify).filter(({ kind, path }) => kind !== "unread" || !JSON_NAME.test(path));
  return sources.length > 0 ? sources : [{ kind: "unread", path: folder, problem: "holds no transcript or export." }];
}

function subagentsOf(named: Source[]): TranscriptFile[] {
  const transcripts = named.filter((source) => source.kind === "transcript");
  const places = transcripts.flatMap(({ format, path }) => format.subagentFolders(path));
  const candidates = [...new Map(places)]
    .flatMap(([folder, depth]) => filesBelow(folder, depth))
    .filter((path) => TRANSCRIPT_NAME.test(path))
    .flatMap(identify)
    .filter((source) => source.kind === "transcript");

  // A set visits what is added on the way, which finds the subagents of subagents.
  const parents = new Set(transcripts.flatMap(({ id }) => id ?? []));
  const subagents: TranscriptFile[] = [];
  for (const parent of parents) {
    for (const child of candidates.filter(({ parentId }) => parentId === parent)) {
      subagents.push(child);
      parents.add(child.id ?? parent);
    }
  }
  return subagents;
}

/** Gives nothing for a file that a host wrote without a conversation, such as one that holds only a title. */
function identify(path: string): Source | [] {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("is not a regular file. Save its content to one first.");
    if (/\.gz$/i.test(path)) throw new Error("is compressed. Unpack it first.");
    const transcript = readHead(path, stats);
    if (transcript) return transcript;
    if (hasOnlySideRows(path)) return [];
    // Reading it as text also names a wrong encoding, or an export that is too large.
    const mayBeExport = stats.size <= MAX_EXPORT_BYTES || JSON_NAME.test(path);
    if (mayBeExport && EXPORT_MARK.test(readText(path, MAX_EXPORT_BYTES))) return { kind: "export", path };
    throw new Error("holds no conversation of a known host as UTF-8 JSON Lines, and is no receipt export.");
  } catch (error) {
    return { kind: "unread", path, problem: messageOf(error).replace(`${path}: `, "") };
  }
}

function readHead(path: string, stats: Stats): TranscriptFile | undefined {
  let head: TranscriptFile | undefined;
  let startedAt: number | undefined;
  let rowsLeft = ROWS_TO_FIND_FOLDER;
  for (const row of rowsOf(path)) {
    if (typeof row === "string") continue;
    startedAt ??= timeOf(row);
    for (const format of head ? [head.format] : FORMATS) {
      const thread = format.threadOf(row);
      if (thread === undefined) continue;
      head ??= {
        kind: "transcript",
        path,
        bytes: stats.size,
        format,
        startedAt: startedAt ?? stats.mtimeMs,
        ...thread,
      };
      head.cwd ??= thread.cwd;
    }
    if (head && (head.cwd !== undefined || rowsLeft-- === 0)) break;
  }
  return head;
}

function hasOnlySideRows(path: string): boolean {
  let rows = 0;
  for (const row of rowsOf(path)) {
    if (typeof row === "string" || !FORMATS.some((format) => format.isSideRow(row))) return false;
    rows++;
  }
  return rows > 0;
}

/** Links to folders are not followed, so the walk ends. */
function filesBelow(folder: string, depth = Infinity): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) return path;
      return depth > 1 ? filesBelow(path, depth - 1) : [];
    });
  } catch {
    // A host that was never used has no folder.
    return [];
  }
}

function statsOf(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path) : undefined;
}
