// Plays past sessions through, and gives an outcome for each call and each claim of completion.
import { hash } from "node:crypto";
import type { Contract } from "../../contract/contract.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Entry } from "../../hosts/transcript.ts";
import type { Settings } from "../../workspace/settings.ts";
import { callJudge } from "./call-judge.ts";
import { ClaimWeigher } from "./claims.ts";
import { entriesOf, type ReadingLog } from "./entries.ts";
import type { Outcome } from "./outcome.ts";
import type { PastSession } from "./past-sessions.ts";
import { pastWorkspaces } from "./past-workspace.ts";

interface Listener extends ReadingLog {
  decided(outcome: Outcome): void;
}

/** The sessions must come oldest first: a resumed or forked one repeats earlier calls, which count where first seen. */
export function replaySessions(sessions: PastSession[], contract: Contract, settings: Settings, to: Listener) {
  const workspaceAt = pastWorkspaces(settings);
  const judge = callJudge(contract);
  const seen = new Set<string>();
  for (const past of sessions) {
    const session = past.id;
    const workspace = workspaceAt(past.cwd);
    const claims = new ClaimWeigher(past, contract, workspace, settings);
    for (const entry of withoutCopies(entriesOf(past, to), session, seen)) {
      const { at } = entry;
      if (entry.kind === "result") claims.ended(entry.id, entry.readResult);
      if (entry.kind === "call") {
        const { decision, grounds, work } = judge(entry.call, workspace);
        if (work) claims.started(entry.id, work);
        to.decided({ kind: "call", at, session, decision, grounds, text: textOf(entry.call) });
      }
      if (entry.kind === "turn_end") {
        const weighed = claims.turnEnded(entry.message);
        if (weighed) to.decided({ kind: "claim", at, session, text: entry.message, ...weighed });
      }
    }
  }
}

function* withoutCopies(entries: Iterable<Entry>, sessionId: string, seen: Set<string>): Generator<Entry> {
  let lastCall = sessionId;
  for (const entry of entries) {
    if (entry.kind === "call") lastCall = entry.id;
    if (entry.kind === "result" || entry.kind === "prompt") {
      yield entry;
      continue;
    }
    // Some providers number each session's calls from zero, so an id alone does not make a copy.
    const text = entry.kind === "call" ? textOf(entry.call) : entry.message;
    const key = hash("sha1", `${entry.kind} ${lastCall} ${text}`, "binary");
    if (seen.size < seen.add(key).size) yield entry;
  }
}

/** Names the call, and leaves out what it would write or send. */
export function textOf(call: ToolCall): string {
  if (call.kind === "shell") return call.command;
  if (call.kind === "file") return `${call.tool} ${call.path}`;
  if (call.kind === "fetch") return `${call.tool} ${call.url ?? ""}`;
  if (call.kind !== "patch") return call.tool;
  return [call.tool, ...(call.patch.match(/(?<=^\*\*\* (?:\w+ File|Move to): ).+/gm) ?? [])].join(" ");
}
