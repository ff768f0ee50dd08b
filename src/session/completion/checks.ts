// Records evidence: what a call with a check in it showed, and what `efg evidence add` submits.
import { resolve } from "node:path";
import { type LayerRequirement, requirementsIn } from "../../contract/policy.ts";
import type { Step } from "../../effects/effect.ts";
import type { ToolCall, ToolResult } from "../../effects/tool-call.ts";
import { HIGH_RISK_TAGS } from "../../engine/judge.ts";
import type { Finding } from "../../engine/ruling.ts";
import { isRewrittenAfter, isSuitesOwn, placeChange, swapsFiles, writesAround } from "../../evidence/call-order.ts";
import { type Mark, uncommittedIn } from "../../evidence/checkouts.ts";
import { findChecks, type ObservedCheck } from "../../evidence/checks.ts";
import { findHiddenRun, type HiddenRun } from "../../evidence/hidden-runs.ts";
import { reachOf } from "../../evidence/reach.ts";
import { type EvidenceRecord, isCheck, keyOf, withRecord } from "../../evidence/records.ts";
import { objectionTo, readSubmission, type Submission } from "../../evidence/submission.ts";
import { failingTestsIn } from "../../evidence/summaries.ts";
import { asTyped, commandAlone, commandThatCounts, type TestRun } from "../../evidence/test-runs.ts";
import type { CheckResult } from "../../evidence/verdicts.ts";
import { judgeCheck, notShown } from "../../evidence/verdicts.ts";
import { explainUncounted } from "../../evidence/wording.ts";
import { memoize } from "../../formats/memoize.ts";
import { sha256 } from "../../formats/sha256.ts";
import { UserError } from "../../formats/user-error.ts";
import type { AfterToolEvent, FinishedCall } from "../../hosts/host-event.ts";
import { addsEvidence } from "../calls.ts";
import { type AnalysedCall, type Conclusion, type EvidenceNote, joinConclusions } from "../outcome.ts";
import type { Context, TerminalEvent } from "../world.ts";
import { definitionNow, type Tracking, type UnfinishedCall, withLedger } from "./ledger.ts";

const MAX_UNFINISHED = 20;

type LayerCheck = ObservedCheck & { requirement: LayerRequirement };
type Submitted = Pick<TerminalEvent & { kind: "evidence" }, "flags" | "by" | "cwd">;
type Content = Pick<EvidenceRecord, "mark" | "overtakenBy">;

interface Finished {
  steps: Step[];
  result: ToolResult;
  at: number;
  /** By site, the content when the call started. Empty when its start was not seen. */
  marks: Record<string, Mark>;
  /** Other calls may have run meanwhile. */
  isLate: boolean;
}

export function checksIn(
  { policy, world }: Context,
  call: ToolCall,
  steps: Step[],
  hiddenRun?: HiddenRun,
): LayerCheck[] {
  const checks = requirementsIn(policy).flatMap((requirement) => {
    const seen = { call, steps, hiddenRun, facts: world.facts, places: world.placesOf(requirement.layer) };
    return findChecks([requirement], seen) as LayerCheck[];
  });
  // A run in one project is no stray run of another.
  const isPlaced = checks.some(({ site }) => site !== undefined);
  const isOfUse = ({ site, requirement }: LayerCheck) =>
    site !== undefined || !(isPlaced || requirement.layer.isVisited);
  // Layers that word a requirement alike share its evidence.
  const isTwin = (a: LayerCheck, b: LayerCheck) =>
    a.requirement.text === b.requirement.text &&
    a.site === b.site &&
    a.steps[0] === b.steps[0] &&
    (a.kind !== "tests" || b.kind !== "tests" || a.run === b.run);
  return checks.filter((check) => isOfUse(check) && checks.find((other) => isTwin(check, other)) === check);
}

export function startCall(context: Context, id: string | undefined, { call, steps }: AnalysedCall): void {
  const checks = checksIn(context, call, steps).filter(({ kind }) => kind !== "call");
  if (checks.length > 0) withLedger(context, (tracking) => watch(tracking, id, call, checks));
}

function watch(
  { ledger, checkouts, world }: Tracking,
  id: string | undefined,
  call: ToolCall,
  checks: ObservedCheck[],
) {
  const sites = new Set(
    checks.flatMap((check) => (check.kind === "tests" && check.run.idle ? [] : (check.site ?? []))),
  );
  if (sites.size === 0) return undefined;
  const marks = Object.fromEntries([...sites].map((site) => [site, checkouts.mark(site)]));
  const started: UnfinishedCall = { id, call, at: world.now, marks, phase: "started" };
  const others = ledger.unfinished.filter((other) => !isSame(other, id, call));
  ledger.unfinished = [...others, started].slice(-MAX_UNFINISHED);
  return started;
}

/** Ids can be missing or reused, so the command must match too. */
function isSame(started: UnfinishedCall, id: string | undefined, call: ToolCall): boolean {
  return (
    started.id === id && started.call.kind === "shell" && call.kind === "shell" && started.call.command === call.command
  );
}

export function finishCall(context: Context, event: AfterToolEvent, analysed: AnalysedCall): Conclusion {
  const submissions = analysed.steps.filter(addsEvidence);
  const hiddenRun = findHiddenRun(analysed.steps, event.readResult, context.world.facts);
  const checks = checksIn(context, analysed.call, analysed.steps, hiddenRun);
  if (checks.length + submissions.length === 0) return {};
  return withLedger(context, (tracking) => {
    const result = event.readResult();
    const submitted = submissions.flatMap((step) => takeSubmission(tracking, step, result, analysed.call.cwd));
    const concluded = finishChecks(tracking, event.callId, analysed, checks, result);
    return submitted.length === 0 ? concluded : joinConclusions(concluded, { evidence: submitted });
  });
}

function finishChecks(
  tracking: Tracking,
  id: string | undefined,
  seen: AnalysedCall,
  seenChecks: LayerCheck[],
  result: ToolResult,
): Conclusion {
  const { ledger, world } = tracking;
  const started = ledger.unfinished.find((other) => isSame(other, id, seen.call));
  const hasMoved = started !== undefined && started.call.cwd !== seen.call.cwd;
  const steps = hasMoved ? world.stepsOf(started.call) : seen.steps;
  const checks = hasMoved ? checksIn(tracking, started.call, steps) : seenChecks;
  if (result.status === "running") {
    const launched = started ?? watch(tracking, id, seen.call, checks);
    if (launched) launched.phase = "background";
    return launched ? { toModel: ["This check counts when its result arrives, if no file has changed by then."] } : {};
  }
  const concluded = record(tracking, checks, { at: world.now, marks: {}, ...started, steps, result, isLate: false });
  // A host may write a command's exit status down only after this event.
  if (started?.id !== undefined && concluded.toModel && result.status === "unknown") started.phase = "over";
  else ledger.unfinished = ledger.unfinished.filter((other) => other !== started);
  return concluded;
}

export function finishCalls(context: Context, calls: FinishedCall[]): Conclusion {
  return withLedger(context, (tracking) =>
    calls.map(({ callId, readResult }) => finishLate(tracking, callId, readResult)).reduce(joinConclusions, {}),
  );
}

/** For a result that arrives apart from its call: in a notification, or in the host's transcript. */
export function finishLate(tracking: Tracking, callId: string, readResult: () => ToolResult | undefined): Conclusion {
  const { ledger, world } = tracking;
  const started = ledger.unfinished.findLast(({ id }) => id === callId);
  const result = started && readResult();
  if (started === undefined || result === undefined) return {};
  ledger.unfinished = ledger.unfinished.filter((other) => other !== started);
  const steps = world.stepsOf(started.call);
  return record(tracking, checksIn(tracking, started.call, steps), { ...started, steps, result, isLate: true });
}

/** The model is told of each run that does not count. */
function record(tracking: Tracking, checks: LayerCheck[], finished: Finished): Conclusion {
  const { ledger } = tracking;
  const evidence: EvidenceNote[] = [];
  const uncounted = new Set<string>();
  for (const check of checks) {
    const { verdict, content } = weigh(tracking, check, finished);
    const isPartial = verdict.kind === "pass" && check.kind === "tests" && check.run.isPartial;
    const outcome = verdict.kind === "not-shown" ? "not_shown" : isPartial ? "partial" : verdict.kind;
    // A failed write is no failed check, and not every piped command deserves a remark.
    if (check.kind === "call" && (outcome === "not_shown" || (outcome === "fail" && !content.mark))) continue;
    const failing = outcome === "fail" && check.kind !== "call" ? failingTestsIn(finished.result.output) : undefined;
    const added = { ...describe(tracking, check, verdict), ...content, failing, outcome, at: finished.at } as const;
    if (check.site !== undefined) ledger.records = withRecord(ledger.records, added);
    evidence.push({
      requirement: check.requirement.number,
      kind: added.kind,
      state: outcome,
      attestation: "hook_observed",
    });
    if (verdict.kind === "not-shown") uncounted.add(explainUncounted(check, verdict));
  }
  const toModel = [[...uncounted].slice(0, 3).join("\n")];
  return { ...(evidence.length > 0 && { evidence }), ...(uncounted.size > 0 && { toModel }) };
}

function weigh(
  tracking: Tracking,
  check: ObservedCheck,
  finished: Finished,
): { verdict: CheckResult; content: Content } {
  const verdict = judgeCheck(check, finished.steps, finished.result, tracking.world.facts);
  if (verdict.kind === "not-shown") return { verdict, content: {} };
  if (check.site === undefined) return { verdict: notShown("elsewhere"), content: {} };
  // Further edits do not undo the fact that a file was written.
  if (check.requirement.observable?.kind === "file") return { verdict, content: {} };
  const content = testedContent(tracking, check, check.site, finished);
  return content ? { verdict, content } : { verdict: notShown("swapped", rerunOf(check)), content: {} };
}

/**
 * The content that a check was run on; undefined when the call put other files in place for it.
 * Notes what the runner left.
 */
function testedContent(
  tracking: Tracking,
  check: ObservedCheck,
  site: string,
  finished: Finished,
): Content | undefined {
  const { checkouts, ledger } = tracking;
  const places = tracking.world.placesOf();
  const around = writesAround(check.steps, finished.steps, site, places);
  if (swapsFiles(around, places)) return undefined;
  const start = finished.marks[site];
  if (start === undefined) {
    const uncommitted = around.after.length === 0 ? [] : uncommittedIn(checkouts, site);
    return { mark: checkouts.mark(site), overtakenBy: uncommitted.filter((path) => isRewrittenAfter(path, around)) };
  }

  // A change can no longer be put down to the call's earlier steps.
  if (finished.isLate) around.before = [];
  const changed = checkouts.changedSince(start);
  const untracked = new Set(changed.length === 0 ? [] : checkouts.untrackedChangedSince(start));
  // Whatever changed during a run in the background may be an edit.
  const mayRewrite = check.requirement.observable?.kind === "test" && !finished.isLate;
  const outlines = checkouts.outlinesNow(mayRewrite ? changed.filter((path) => !untracked.has(path)) : []);
  const placeOf = memoize((path) => {
    const isRewritten = mayRewrite && !untracked.has(path) && isSuitesOwn(path, outlines.get(path), around);
    return isRewritten ? "leftover" : placeChange(path, untracked.has(path), around);
  });
  const placed = (place: string) => changed.filter((path) => placeOf(path) === place);
  for (const path of placed("leftover")) ledger.leftovers[path] = checkouts.versionOf(path) ?? "";
  return placed("before").length === 0 ? { mark: start } : { mark: checkouts.mark(site), overtakenBy: placed("after") };
}

function describe(tracking: Tracking, check: LayerCheck, verdict: CheckResult): Omit<EvidenceRecord, "outcome" | "at"> {
  const { requirement, site } = check;
  const [step] = check.steps;
  const isPinned = check.kind === "pinned" && site !== undefined;
  return {
    requirement: keyOf(requirement),
    kind: requirement.observable?.kind ?? "command",
    attestation: "hook_observed",
    subject: check.kind === "tests" ? identityOf(check.run) : check.kind,
    round: tracking.ledger.round,
    run: asTyped(step),
    gap: verdict.kind === "not-shown" ? verdict.gap : undefined,
    site: isCheck(requirement) ? site : undefined,
    reach: check.kind === "tests" ? reachOf(check.run, tracking.world.placesOf().realPath) : undefined,
    command: verdict.kind === "not-shown" ? verdict.command : rerunOf(check),
    definition: isPinned ? definitionNow(tracking, requirement, check.command, site) : undefined,
  };
}

/** The variables that narrow a run make it another run. */
function identityOf({ step, filters }: TestRun): string {
  const variables = filters.flatMap(({ variable, value, words }) => (variable ? [variable, value, words] : []));
  return sha256(JSON.stringify([step.cwd, step.words, ...variables])).slice(0, 16);
}

function rerunOf(check: ObservedCheck): string | undefined {
  if (check.kind === "tests") return check.byOutput ? undefined : commandThatCounts(check.run);
  // Nobody should be told to push or deploy once more.
  const isRisky = check.steps[0].effects.some(({ tag }) => HIGH_RISK_TAGS.includes(tag));
  return isCheck(check.requirement) && !isRisky ? commandAlone(check.steps[0]) : undefined;
}

/** `efg evidence add` itself. Throws a `UserError` for what may not be recorded. */
export function submitEvidence(context: Context, event: Submitted): Conclusion {
  const { binding, file } = context.policy.primary;
  if (binding.status === "unbound") throw new UserError(`there is no contract at ${file}.`);
  if (binding.status === "invalid") throw new UserError(`the contract is invalid: ${binding.faults.join("\n")}`);
  return withLedger(context, (tracking) => submit(tracking, event));
}

function submit(tracking: Tracking, { flags, by, cwd }: Submitted): Conclusion {
  const read = readSubmission(flags, requirementsIn(tracking.policy));
  const objection = objectionTo(read, by);
  if (objection !== undefined) throw new UserError(objection);
  const { artifact } = read;
  const digest = artifact ? tracking.world.digestOfFile(resolve(cwd, artifact)) : read.sha256;
  if ((read.sha256 ?? digest) !== digest) throw new UserError(`--sha256: the digest of ${artifact} is ${digest}.`);
  const submission = { ...read, sha256: digest };
  return { submission, evidence: recordSubmission(tracking, submission, cwd) };
}

/** Undefined if this very submission is already the latest. */
function recordSubmission({ ledger, checkouts, world }: Tracking, submission: Submission, cwd: string) {
  const { requirement, kind, outcome, artifact, sha256 } = submission;
  const places = world.placesOf((requirement as LayerRequirement).layer);
  const site = places.siteOf(cwd) ?? places.root;
  const isAboutContent = requirement.observable !== undefined && kind !== "user";
  const attestation = artifact ? "artifact_observed" : "caller_attested";
  const added: EvidenceRecord = {
    requirement: keyOf(requirement),
    kind,
    attestation,
    outcome,
    at: world.now,
    subject: "submitted",
    site: isCheck(requirement) ? site : undefined,
    mark: isAboutContent ? checkouts.mark(site) : undefined,
    sha256,
  };
  const latest = ledger.records.find((record) => record.requirement === added.requirement);
  if (JSON.stringify({ ...latest, at: world.now }) === JSON.stringify(added)) return undefined;
  ledger.records = withRecord(ledger.records, added);
  const state = outcome === "pass" && !artifact ? "attested" : outcome;
  return [{ requirement: requirement.number, kind, state, attestation, sha256 } satisfies EvidenceNote];
}

/** The command itself refuses too, but an agent can hide from it that it is one. */
export function objectionsTo({ policy }: Context, submissions: Step[]): Finding[] {
  return submissions.flatMap((step): Finding | [] => {
    const flags = { ...step.efg?.options, sha256: "0".repeat(64) };
    const submission = unlessMistaken(() => readSubmission(flags, requirementsIn(policy)));
    const cause = submission && objectionTo(submission, "agent");
    if (submission === undefined || cause === undefined) return [];
    const { layer } = submission.requirement as LayerRequirement;
    return { decision: "block", reason: "self_approval", step, cause, layer };
  });
}

/** The hook records an agent's submission, because the agent's shell may not write to the state folder. */
function takeSubmission(tracking: Tracking, step: Step, result: ToolResult, callCwd: string): EvidenceNote[] {
  if (result.status === "failed") return [];
  const flags = { ...step.efg?.options };
  // `--sha256 $(…)` is known only from what the command printed.
  if ("sha256" in flags) flags.sha256 ??= /\bsha256\W+([\da-f]{64})\b/.exec(result.output)?.[1];
  const cwd = resolve(step.cwd ?? callCwd, flags.cwd ?? ".");
  return unlessMistaken(() => submit(tracking, { flags, by: "agent", cwd }))?.evidence ?? [];
}

/** The command has already told the agent what is wrong with its flags. */
function unlessMistaken<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
