// A past session with its host's spelling taken off: what replay needs from a host's history.
import type { ToolCall, ToolResult } from "../effects/tool-call.ts";
import type { HostName } from "./host-event.ts";
import { listIn, type Payload, textIn } from "./payload.ts";

/** What the first rows of a file say about it. A session has one thread of its own and one for each subagent. */
export interface Thread {
  id?: string;
  /** For a subagent, the session or thread that started it. */
  parentId?: string;
  cwd?: string;
}

/** `at` is in milliseconds since 1970. */
export type Entry = { at: number } & (
  | { kind: "call"; id: string; call: ToolCall }
  /** Lazy, as few results matter. Gives nothing for a call that never ran. */
  | { kind: "result"; id: string; readResult(): ToolResult | undefined }
  /** The main agent's last message before it handed the turn back. */
  | { kind: "turn_end"; message: string }
);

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

/** Both hosts give content as text, or as a list of blocks of which some have text. */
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
