// Streams what happened in a session, its subagents' files merged in by time.
import { messageOf } from "../../formats/user-error.ts";
import type { Entry, ThreadReader } from "../../hosts/transcript.ts";
import type { PastSession } from "./past-sessions.ts";
import { type BadRow, rowsOf, timeOf } from "./rows.ts";
import type { TranscriptFile } from "./sources.ts";

export interface ReadingLog {
  read(bytes: number): void;
  skipped(why: BadRow | "unknown"): void;
  failed(path: string, problem: string): void;
}

interface Stream {
  next: Entry;
  rest: Iterator<Entry, void>;
}

/** A file is opened only when its time has come, so a session with thousands of subagents holds few at once. */
export function* entriesOf({ files, cwd }: PastSession, log: ReadingLog): Generator<Entry> {
  const waiting = files.toReversed();
  // The stream with the earliest entry is last.
  const open: Stream[] = [];
  const advance = (rest: Stream["rest"]) => {
    const next = rest.next().value;
    if (next) open.splice(open.findLastIndex((other) => other.next.at > next.at) + 1, 0, { next, rest });
  };
  while (waiting.length + open.length > 0) {
    const isFileDue = (waiting.at(-1)?.startedAt ?? Infinity) < (open.at(-1)?.next.at ?? Infinity);
    const file = isFileDue ? waiting.pop() : undefined;
    const stream = isFileDue ? undefined : open.pop();
    if (file) advance(entriesInFile(file, cwd, log));
    if (stream === undefined) continue;
    yield stream.next;
    advance(stream.rest);
  }
}

function* entriesInFile(file: TranscriptFile, sessionCwd: string, log: ReadingLog): Generator<Entry, void> {
  const reader = file.format.reader(file.cwd ?? sessionCwd);
  // Only the main agent's turns end in a Stop.
  const isWanted = ({ kind }: Entry) => kind !== "turn_end" || file.parentId === undefined;
  let at = file.startedAt;
  try {
    for (const row of rowsOf(file.path, log.read)) {
      if (typeof row === "string") {
        log.skipped(row);
        continue;
      }
      at = timeOf(row) ?? at;
      const entries = understood(reader, row, at);
      if (entries === undefined) log.skipped("unknown");
      else if (entries.length > 0) yield* entries.filter(isWanted);
    }
  } catch (error) {
    log.failed(file.path, messageOf(error));
  }
  yield* reader.finish().filter(isWanted);
}

function understood(reader: ThreadReader, ...args: Parameters<ThreadReader["read"]>): Entry[] | undefined {
  try {
    return reader.read(...args);
  } catch {
    return undefined;
  }
}
