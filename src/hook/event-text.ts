// The text of an event: the limit on its size, and what can be made out of one that cannot be parsed.
import type { Payload } from "../hosts/payload.ts";
import { formatSize, KIB, MIB } from "../workspace/user-files.ts";

export const MAX_EVENT_BYTES = 64 * MIB;
export const EVENT_TOO_LARGE = `the event is larger than the limit of ${formatSize(MAX_EVENT_BYTES)}.`;

export interface EventText {
  /** Of an event past the limit, only the start and the end. */
  text: string;
  isWhole: boolean;
}

/** Gathers an event from pieces, never holding more than the limit. */
export function eventCollector(): { add(piece: Buffer): void; take(): EventText } {
  let pieces: Buffer[] = [];
  let size = 0;
  return {
    add(piece) {
      if (piece.length > 0) pieces.push(piece);
      size += piece.length;
      if (size > MAX_EVENT_BYTES && pieces.length > 4) pieces = [...pieces.slice(0, 2), ...pieces.slice(-2)];
    },
    take() {
      const taken = { text: new TextDecoder().decode(Buffer.concat(pieces)), isWhole: size <= MAX_EVENT_BYTES };
      pieces = [];
      size = 0;
      return taken;
    },
  };
}

const NAMING_FIELD = /"(hook_event_name|session_id|cwd|tool_name)"\s*:\s*"((?:[^"\\]|\\.){0,4096})"/g;

/** The fields that say which event this is. They lie before or after the bulk of it. */
export function salvage(text: string): Payload {
  const fields = [...(text.slice(0, 64 * KIB) + text.slice(-64 * KIB)).matchAll(NAMING_FIELD)];
  return Object.fromEntries(fields.reverse().map(([, name, value = ""]) => [name, value.replace(/\\(.)/g, "$1")]));
}
