// Decides on a past session's calls and claims with the engine that the live guard uses.
import { createHash } from "node:crypto";
import { type Contract, quoteLine } from "../../contract/contract.ts";
import type { Step } from "../../effects/effect.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Finding } from "../../engine/finding.ts";
import { judgeCall } from "../../engine/judge.ts";
import type { Places } from "../../engine/places.ts";
import { rule } from "../../engine/ruling.ts";
import { describeEffect, distinctFindings } from "../../engine/wording.ts";
import type { Entry } from "../../hosts/transcript.ts";
import { analyseCall } from "../../workspace/analyse-call.ts";
import type { Settings } from "../../workspace/settings.ts";
import { REASON_WORDS } from "../receipts/timeline.ts";
import { entriesOf, type ReadingLog } from "./entries.ts";
import type { Ground, Outcome } from "./outcome.ts";
import type { PastSession } from "./past-sessions.ts";
import { pastWorkspaces } from "./past-workspace.ts";

const MAX_GROUNDS = 8;

export interface Listener extends ReadingLog {
  decided(outcome: Outcome): void;
}

/** The sessions must come oldest first: a resumed or forked one repeats earlier calls, which count where first seen. */
export async function replaySessions(sessions: PastSession[], contract: Contract, settings: Settings, to: Listener) {
  const workspaceAt = pastWorkspaces(settings);
  const seen = new Set<string>();
  for (const session of sessions) {
    const { facts, places } = workspaceAt(session.cwd);
    for (const entry of withoutCopies(entriesOf(session, to), session.id, seen)) {
      const source = { at: entry.at, session: session.id };
      if (entry.kind === "call") {
        const steps = await analyseCall(entry.call, facts);
        to.decided({ ...source, ...decideCall(entry.call, steps, contract, places) });
      }
    }
  }
}

function* withoutCopies(entries: Iterable<Entry>, sessionId: string, seen: Set<string>): Generator<Entry> {
  let lastCall = sessionId;
  for (const entry of entries) {
    if (entry.kind === "call") lastCall = entry.id;
    if (entry.kind === "result") {
      yield entry;
      continue;
    }
    // Some providers number each session's calls from zero, so an id alone does not make a copy.
    const text = entry.kind === "call" ? textOf(entry.call) : entry.message;
    const key = createHash("sha1").update(`${entry.kind} ${lastCall} ${text}`).digest("binary");
    if (seen.size < seen.add(key).size) yield entry;
  }
}

function decideCall(call: ToolCall, steps: Step[], contract: Contract, places: Places) {
  const { decision, findings } = rule(judgeCall(call, steps, { status: "bound", contract }, places), "balanced");
  const grounds = distinctFindings(findings).slice(0, MAX_GROUNDS);
  return {
    kind: "call",
    decision,
    text: textOf(call),
    grounds: grounds.map((each) => groundOf(each, places)),
  } as const;
}

function groundOf({ reason, line, step, effect }: Finding, places: Places): Ground {
  const route = step.route.length > 0 ? ` (run by ${step.route.join(", then ")})` : "";
  return {
    rule: line && reason !== "outside_scope" ? quoteLine(line) : (REASON_WORDS[reason] ?? reason),
    detail: `\`${step.text}\`${route}${effect ? ` ${describeEffect(effect, places)}` : ""}`,
  };
}

/** Names the call, and leaves out what it would write or send. */
export function textOf(call: ToolCall): string {
  if (call.kind === "shell") return call.command;
  if (call.kind === "file") return `${call.tool} ${call.path}`;
  if (call.kind === "fetch") return `${call.tool} ${call.url ?? ""}`;
  if (call.kind !== "patch") return call.tool;
  return [call.tool, ...(call.patch.match(/(?<=^\*\*\* (?:\w+ File|Move to): ).+/gm) ?? [])].join(" ");
}
