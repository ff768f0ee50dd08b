// What Copilot CLI's hook events leave out, and must be looked up in the running session's files.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../formats/user-error.ts";
import { KIB, MIB, readTail } from "../../workspace/user-files.ts";
import type { HostEvent } from "../host-event.ts";
import { MARKETPLACE_NAME, PLUGIN_NAME } from "../install/installer.ts";
import { asPayload, type Payload, requireText, revived, textIn } from "../payload.ts";
import { copilotHome } from "./files.ts";
import { promptIn, sendBackIn } from "./log.ts";

/** The host writes its transcript in batches, about 100 ms apart. */
const PATIENCE_MS = 3000;
const POLL_MS = 5;
const TURN_BYTES = 4 * MIB;
const STEP_BYTES = 256 * KIB;
const RECENT_BYTES = 64 * KIB;
const COMPACTED = "session.compaction_complete";

/** The transcript's latest rows, once it has caught up with this Stop event. */
export function rowsUpTo(stop: Payload): Payload[] {
  const transcript = textIn(stop, "transcript_path");
  if (transcript === undefined) return [];
  const time = Date.parse(textIn(stop, "timestamp") ?? "");
  const isThisStop = (row: Payload) =>
    row.type === "hook.start" && isMainStop(row) && Number(asPayload(asPayload(row.data).input).timestamp) >= time;
  if (!Number.isNaN(time) && !waitFor(() => latestRows(transcript, RECENT_BYTES).some(isThisStop))) {
    throw new UserError("Copilot CLI has not written the agent's last message to its transcript.");
  }
  return latestRows(transcript, TURN_BYTES);
}

export function rowsSoFar(sessionId: string): Payload[] {
  return latestRows(transcriptOf(sessionId), TURN_BYTES);
}

/** The reason with which a Stop hook, ours or another's, has just sent the agent back. */
export function latestSendBack(sessionId: string): string | undefined {
  const transcript = transcriptOf(sessionId);
  const latest = () =>
    latestRows(transcript, RECENT_BYTES).findLast(
      (row) => isMainStop(row) || /^(?:user|session)\.(?:message|resume)$/.test(String(row.type)),
    );
  // Our Stop hook waited for the row of its start, so only the row of its end can be late.
  waitFor(() => latest()?.type !== "hook.start");
  return sendBackIn(latest() ?? {});
}

/** No hook fires for a message that is typed while the agent works, nor when a compaction has dropped the briefing. */
export function missedEvents({ kind, sessionId, cwd, agentId }: HostEvent): HostEvent[] {
  if ((kind !== "before_tool" && kind !== "prompt") || agentId !== undefined) return [];
  // Every call comes this way, so the rows are parsed only when one of them may matter.
  const tail = readTail(transcriptOf(sessionId), STEP_BYTES)?.bytes;
  if (!tail?.includes('"delivery":"steering"') && !tail?.includes(COMPACTED)) return [];

  const note = noteFile(`${sessionId}.seen`);
  const seenUpTo = existsSync(note) ? readFileSync(note, "utf8") : "";
  const missed = rowsIn(tail).filter(({ type, data, timestamp, agentId }) => {
    const isMissed = type === COMPACTED || (type === "user.message" && asPayload(data).delivery === "steering");
    return isMissed && agentId === undefined && String(timestamp) > seenUpTo;
  });
  if (missed.length > 0) writeNote(note, String(missed.at(-1)?.timestamp));
  return missed.map(({ type, data }): HostEvent => {
    if (type === COMPACTED) return { sessionId, cwd, kind: "session_start", isCompaction: true };
    return { sessionId, cwd, ...promptIn(asPayload(data), undefined), finishedCalls: [] };
  });
}

function noteFile(name: string): string {
  return join(copilotHome(), "plugin-data", MARKETPLACE_NAME, PLUGIN_NAME, basename(name));
}

function writeNote(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function transcriptOf(sessionId: string): string {
  return join(copilotHome(), "session-state", basename(sessionId), "events.jsonl");
}

function isMainStop(row: Payload): boolean {
  return asPayload(row.data).hookType === "agentStop" && row.agentId === undefined;
}

function latestRows(transcript: string, maxBytes: number): Payload[] {
  return rowsIn(readTail(transcript, maxBytes)?.bytes);
}

/** A row that is cut off, at either end, reads as an empty one. */
function rowsIn(bytes: Buffer | undefined): Payload[] {
  return (bytes?.toString().split("\n") ?? []).map((line) => asPayload(revived(line)));
}

function waitFor(isReady: () => boolean): boolean {
  for (const deadline = Date.now() + PATIENCE_MS; !isReady(); ) {
    if (Date.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  return true;
}

/**
 * A subagent's events name only its parent, which may be a subagent too.
 * Its start alone shows the session, in the transcript's path, so that is noted for the events that follow.
 */
export function sessionOf(payload: Payload): string {
  const parent = textIn(payload, "parent_agent_id");
  if (parent === undefined) return requireText(payload, "session_id");
  const note = noteFile(`${parent}.session`);
  const transcript = textIn(payload, "transcriptPath");
  if (transcript === undefined) return existsSync(note) ? readFileSync(note, "utf8") : parent;
  const session = basename(dirname(transcript));
  if (session !== parent && !existsSync(note)) writeNote(note, session);
  return session;
}
