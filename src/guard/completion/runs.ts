// Follows a call that holds a check from its start to its result, and records what it showed.
import { analyse } from "../../effects/analyse.ts";
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { HIGH_RISK_TAGS } from "../../engine/judge.ts";
import { judgeCheck } from "../../evidence/check-verdict.ts";
import { type Check, findChecks } from "../../evidence/checks.ts";
import { reachOf } from "../../evidence/coverage.ts";
import { definitionOf } from "../../evidence/pinned.ts";
import { type EvidenceRecord, isCheck, keyOf, withRecord } from "../../evidence/records.ts";
import { commandAlone, commandThatCounts } from "../../evidence/verdicts/rerun.ts";
import { notShown } from "../../evidence/verdicts/verdict.ts";
import type { Verdict } from "../../evidence/verdicts.ts";
import { explainUncounted } from "../../evidence/wording.ts";
import { sha256 } from "../../formats/sha256.ts";
import type { AfterToolEvent, Answer, CallEvent } from "../../hosts/host-event.ts";
import type { Context } from "../context.ts";
import { recallDefinition } from "./definitions.ts";
import type { Tracking, UnfinishedCall } from "./ledger.ts";
import { arriveAt } from "./progress.ts";
import { openSites } from "./rounds.ts";
import { type Content, type Finished, testedContent } from "./tested-content.ts";

const MAX_UNFINISHED = 20;

export function startCall(tracking: Tracking, event: CallEvent, checks: Check[]): UnfinishedCall | undefined {
  const { ledger, checkouts, now } = tracking;
  const sites = new Set(
    checks.flatMap((check) => (check.kind === "tests" && check.run.idle ? [] : (check.site ?? []))),
  );
  if (sites.size === 0) return undefined;
  const marks = Object.fromEntries([...sites].map((site) => [site, checkouts.mark(site)]));
  const started: UnfinishedCall = { id: event.callId, call: event.call, at: now, marks, phase: "started" };
  ledger.unfinished = [...ledger.unfinished.filter((call) => !isSame(call, event)), started].slice(-MAX_UNFINISHED);
  return started;
}

export function finishCall(tracking: Context & Tracking, event: AfterToolEvent, seenSteps: Step[]): Answer {
  const { ledger, facts, now } = tracking;
  const started = ledger.unfinished.find((call) => isSame(call, event));
  const call = started?.call ?? event.call;
  const steps = call.cwd === event.call.cwd ? seenSteps : analyse(call, facts);
  const checks = checksIn(tracking, call, steps);
  const result = event.readResult();
  if (result.status === "running") {
    const launched = started ?? startCall(tracking, event, checks);
    if (launched) launched.phase = "background";
    return launched ? { toModel: "This check counts when its result arrives, if no file has changed by then." } : {};
  }
  const finished = { steps, result, at: started?.at ?? now, marks: started?.marks ?? {}, isLate: false };
  const { answer, isSettled } = record(tracking, checks, finished);
  // Codex may write a command's exit status down only after this event.
  if (started?.id !== undefined && !isSettled && result.status === "unknown") started.phase = "over";
  else ledger.unfinished = ledger.unfinished.filter((other) => other !== started);
  return answer;
}

/** For a result that arrives apart from its call: in a notification, or in the host's transcript. */
export function finishLate(
  tracking: Context & Tracking,
  callId: string,
  readResult: () => ToolResult | undefined,
): Answer {
  const { ledger, facts } = tracking;
  const started = ledger.unfinished.findLast(({ id }) => id === callId);
  const result = started && readResult();
  if (started === undefined || result === undefined) return {};
  ledger.unfinished = ledger.unfinished.filter((other) => other !== started);
  const steps = analyse(started.call, facts);
  return record(tracking, checksIn(tracking, started.call, steps), { ...started, steps, result, isLate: true }).answer;
}

export function checksIn({ requirements, facts, places }: Tracking, call: CallEvent["call"], steps: Step[]): Check[] {
  return findChecks(requirements, { call, steps, facts, places });
}

/** Ids can be missing or reused, so the command must match too. */
function isSame({ id, call }: UnfinishedCall, event: CallEvent): boolean {
  return (
    id === event.callId && call.kind === "shell" && event.call.kind === "shell" && call.command === event.call.command
  );
}

function record(tracking: Context & Tracking, checks: Check[], finished: Finished) {
  const { ledger, receipt } = tracking;
  const notes = new Set<string>();
  let isSettled = true;
  for (const check of checks) {
    const { verdict, content } = weigh(tracking, check, finished);
    const isPartial = verdict.kind === "pass" && check.kind === "tests" && check.run.isPartial;
    const outcome = verdict.kind === "not-shown" ? "not_shown" : isPartial ? "partial" : verdict.kind;
    // A failed write is no failed check, and not every piped command deserves a remark.
    if (check.kind === "call" && (outcome === "not_shown" || (outcome === "fail" && !content.mark))) continue;
    const added = { ...describe(tracking, check, verdict), ...content, outcome, at: finished.at } as const;
    if (check.site !== undefined) ledger.records = withRecord(ledger.records, added);
    const { kind, attestation } = added;
    receipt.evidence = [
      ...(receipt.evidence ?? []),
      { requirement: check.requirement.number, kind, state: outcome, attestation },
    ];
    if (verdict.kind !== "not-shown") continue;
    isSettled = false;
    notes.add(explainUncounted(check, verdict));
  }
  return { answer: notes.size === 0 ? {} : { toModel: [...notes].slice(0, 3).join("\n") }, isSettled };
}

function weigh(tracking: Tracking, check: Check, finished: Finished): { verdict: Verdict; content: Content } {
  const verdict = judgeCheck(check, finished.steps, finished.result, tracking.facts);
  if (verdict.kind === "not-shown") return { verdict, content: {} };
  if (check.site === undefined) return { verdict: notShown("elsewhere"), content: {} };
  // Further edits do not undo the fact that a file was written.
  if (check.requirement.observable?.kind === "file") return { verdict, content: {} };
  const content = testedContent(tracking, check.steps, check.site, finished);
  return content ? { verdict, content } : { verdict: notShown("swapped", rerunOf(check)), content: {} };
}

function describe(tracking: Tracking, check: Check, verdict: Verdict): Omit<EvidenceRecord, "outcome" | "at"> {
  const { requirement, site } = check;
  const [step] = check.steps;
  return {
    requirement: keyOf(requirement),
    kind: requirement.observable?.kind ?? "command",
    attestation: "hook_observed",
    subject: check.kind === "tests" ? sha256(JSON.stringify([step.cwd, step.words])).slice(0, 16) : check.kind,
    site: isCheck(requirement) ? site : undefined,
    reach: check.kind === "tests" ? reachOf(check.run, tracking.places.realPath) : undefined,
    command: verdict.kind === "not-shown" ? verdict.command : rerunOf(check),
    definition:
      check.kind === "pinned" && site !== undefined ? definitionNow(tracking, check.command, site) : undefined,
  };
}

function rerunOf(check: Check): string | undefined {
  if (check.kind === "tests") return commandThatCounts(check.run);
  // Nobody should be told to push or deploy once more.
  const isRepeatable =
    isCheck(check.requirement) && !check.steps[0].effects.some(({ tag }) => HIGH_RISK_TAGS.includes(tag));
  return isRepeatable ? commandAlone(check.steps[0]) : undefined;
}

function definitionNow(tracking: Tracking, command: string, root: string): string {
  if (tracking.ledger.definitions[command] === undefined) {
    arriveAt(tracking, root);
    const site = new Map(openSites(tracking)).get(root);
    if (site) recallDefinition(tracking, command, root, site);
  }
  return definitionOf(command, root, tracking.facts);
}
