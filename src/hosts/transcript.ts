// A past session with its host's spelling taken off: what replay needs from a host's history.
import type { ToolResult } from "../effects/tool-call.ts";
import type { CallDetails, HostName, ReturnDetails, StopEvent } from "./host-event.ts";
import { listIn, type Payload, textIn } from "./payload.ts";

/** What the first rows of a file say about it. A session has one thread of its own and one for each subagent. */
export interface Thread {
  id?: string;
  /** For a subagent, the session or thread that started it. */
  parentId?: string;
  cwd?: string;
  /** For a host whose rows have no `timestamp`. */
  startedAt?: number;
}

/** The branch that was checked out in a folder, where the host wrote it down. */
export interface Head {
  cwd: string;
  branch: string;
}

/** `at` is in milliseconds since 1970. */
export type Entry = { at: number; head?: Head } & (
  | Prompt
  | ({ kind: "call"; id: string; agentId?: string } & CallDetails)
  | ({ kind: "result"; id: string } & Ending & ReturnDetails)
  /** The main agent's last message before it handed the turn back. */
  | { kind: "turn_end"; message: string }
);

/** A message to the main agent, as the hook's prompt event would give it. */
export interface Prompt {
  kind: "prompt";
  text: string;
  mayBeTyped: boolean;
  /** The expanded text of the slash command or skill that the message invoked. */
  commandText?: string;
}

export interface Ending {
  ran: boolean;
  /** The user said no to it. */
  wasRejected: boolean;
  /** What the user typed with that no. */
  objection?: string;
  /** Lazy, as few results matter. Gives nothing for a call that never ran. */
  readResult(): ToolResult | undefined;
}

export const ranWith = (readResult: () => ToolResult): Ending => ({ ran: true, wasRejected: false, readResult });
export const neverRan = (wasRejected: boolean): Ending => ({ ran: false, wasRejected, readResult: () => undefined });

export interface ThreadReader {
  /** Undefined for a row of an unknown kind. Throws for one that lacks a field. */
  read(row: Payload, at: number): Entry[] | undefined;
  /** What was still open when the file ended. */
  finish(): Entry[];
}

export interface TranscriptFormat {
  host: HostName;
  folders(env: NodeJS.ProcessEnv, home: string): string[];
  /** Where to look for the subagents of the session in this file, and how many folders deep. */
  subagentFolders(path: string): [folder: string, depth: number][];
  /** Undefined unless the row is part of a conversation on this host. */
  threadOf(row: Payload): Thread | undefined;
  /** Whether the row is of a kind that this host writes beside the conversation. */
  isSideRow(row: Payload): boolean;
  reader(cwd: string): ThreadReader;
}

/** How many entries a result may wait for its call. */
const MAX_WAITING = 64;

/**
 * Gives a reader's entries in the order in which things happened, since a host can write a result before its call.
 * A prompt is given only with the next entry, so the reader may still add its `commandText`.
 */
export function inOrder(reader: ThreadReader): ThreadReader {
  const waiting: Entry[] = [];
  const called = new Set<string>();
  const isEarly = (entry: Entry) => entry.kind === "result" && !called.has(entry.id);
  const add = (entry: Entry) => {
    if (entry.kind !== "call") return waiting.push(entry);
    const early = waiting.findIndex((each) => each.kind === "result" && each.id === entry.id && each.at >= entry.at);
    called.add(entry.id);
    return waiting.splice(early === -1 ? waiting.length : early, 0, entry);
  };
  const mustWait = (entry: Entry, index: number) =>
    isEarly(entry) ? waiting.length - index < MAX_WAITING : entry.kind === "prompt" && index === waiting.length - 1;
  return {
    read(row, at) {
      const entries = reader.read(row, at);
      if (!entries?.length) return entries;
      entries.forEach(add);
      const first = waiting.findIndex(mustWait);
      return waiting.splice(0, first === -1 ? waiting.length : first);
    },
    finish: () => [...waiting.splice(0), ...reader.finish()],
  };
}

/** Hosts give content as text, or as a list of blocks of which some have text. */
export function contentIn(payload: Payload, field: string): string {
  const blocks = listIn(payload, field).flatMap((block) => textIn(block, "text") ?? []);
  return textIn(payload, field) ?? blocks.join("\n");
}

/** Holds the agent's latest message until it is known whether the turn ended with it. */
export class LastMessage {
  private waiting: Entry[] = [];

  hold(message: string | undefined, at: number): void {
    this.waiting = message ? [{ kind: "turn_end", at, message }] : [];
  }

  drop(): void {
    this.waiting = [];
  }

  endTurn(): Entry[] {
    return this.waiting.splice(0);
  }
}

/**
 * What a Stop event needs, for a host whose own event lacks it, from the session's latest entries.
 * `hookIdOf` gives the id by which the hook's events knew a call.
 */
export function stopFrom(
  entries: Entry[],
  hookIdOf: (call: Entry & { kind: "call" }) => string,
): Required<Pick<StopEvent, "message" | "running" | "findResult">> {
  const results = new Map(entries.flatMap((entry) => (entry.kind === "result" ? [[entry.id, entry] as const] : [])));
  const commands = entries.flatMap((entry) =>
    entry.kind === "call" && entry.call.kind === "shell"
      ? { entry, command: entry.call.command, readResult: () => results.get(entry.id)?.readResult() }
      : [],
  );
  const last = entries.findLast(({ kind }) => kind === "turn_end" || kind === "prompt");
  return {
    message: last?.kind === "turn_end" ? last.message : "",
    running: commands
      .filter(({ readResult }) => readResult()?.status === "running")
      .map(({ command }) => ({ kind: "shell", command })),
    findResult(callId) {
      const result = commands.findLast(({ entry }) => hookIdOf(entry) === callId)?.readResult();
      return result?.status === "running" ? undefined : result;
    },
  };
}

/** For rows that a hook has in hand. One that cannot be read, such as a call that lacks an argument, is left out. */
export function entriesIn(rows: Payload[], reader: ThreadReader): Entry[] {
  const entries = rows.flatMap((row) => {
    try {
      return reader.read(row, 0) ?? [];
    } catch {
      return [];
    }
  });
  return [...entries, ...reader.finish()];
}
