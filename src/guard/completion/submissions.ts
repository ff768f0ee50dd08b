// Records `efg evidence add`. The hook does it for an agent, whose shell may not write to the state folder.
import { resolve } from "node:path";
import type { Step } from "../../effects/effect.ts";
import { type EvidenceRecord, isCheck, keyOf, withRecord } from "../../evidence/records.ts";
import { siteOf } from "../../evidence/relevance.ts";
import { flagsIn, objectionTo, readSubmission, type Submission } from "../../evidence/submission.ts";
import { sha256 } from "../../formats/sha256.ts";
import { UserError } from "../../formats/user-error.ts";
import type { AfterToolEvent, Answer } from "../../hosts/host-event.ts";
import type { ReceiptDraft } from "../../store/receipt-draft.ts";
import { MIB, readBytes } from "../../workspace/user-files.ts";
import type { Context } from "../context.ts";
import type { Tracking } from "./ledger.ts";

const MAX_ARTIFACT_BYTES = 64 * MIB;

/** The artifact's digest, or the one that was given. */
export function digestOf({ artifact, sha256: given }: Submission, cwd: string): string | undefined {
  const digest = artifact ? sha256(readBytes(resolve(cwd, artifact), MAX_ARTIFACT_BYTES)) : given;
  if (given !== undefined && digest !== given) throw new UserError(`--sha256: the digest of ${artifact} is ${digest}.`);
  return digest;
}

/** Gives what the receipt should say, or nothing if this very submission is already the latest. */
export function recordSubmission(tracking: Tracking, submission: Submission, cwd: string): ReceiptDraft["evidence"] {
  const { ledger, checkouts, places, now } = tracking;
  const { requirement, kind, outcome, artifact } = submission;
  const site = siteOf(cwd, places) ?? places.root;
  const isAboutContent = requirement.observable !== undefined && kind !== "user";
  const added: EvidenceRecord = {
    requirement: keyOf(requirement),
    kind,
    attestation: artifact ? "artifact_observed" : "caller_attested",
    outcome,
    at: now,
    subject: "submitted",
    site: isCheck(requirement) ? site : undefined,
    mark: isAboutContent ? checkouts.mark(site) : undefined,
    sha256: digestOf(submission, cwd),
  };
  const latest = ledger.records.find((record) => record.requirement === added.requirement);
  if (JSON.stringify({ ...latest, at: now }) === JSON.stringify(added)) return undefined;
  ledger.records = withRecord(ledger.records, added);
  const state = outcome === "pass" && !artifact ? "attested" : outcome;
  return [{ requirement: requirement.number, kind, state, attestation: added.attestation, sha256: added.sha256 }];
}

/** The command itself refuses too, but an agent can hide from it that it is one. */
export function refuseSubmissions({ requirements, policy, receipt }: Context & Tracking, steps: Step[]): Answer {
  const objections = steps.flatMap((step) => {
    const flags = flagsIn(step);
    const submission = unlessMistaken(() => readSubmission({ ...flags, sha256: "0".repeat(64) }, requirements));
    return (submission && objectionTo(submission, "agent")) ?? [];
  });
  if (objections.length === 0 || policy.mode !== "balanced") return {};
  Object.assign(receipt, { decision: "block", reasons: ["self_approval"] });
  return { refuse: `Blocked: ${objections[0]}\nMeet the requirement, or tell the user that you cannot.` };
}

export function takeSubmissions(tracking: Context & Tracking, event: AfterToolEvent, steps: Step[]): Answer {
  const { requirements, receipt } = tracking;
  const result = steps.length > 0 ? event.readResult() : undefined;
  if (result === undefined || result.status === "failed") return {};
  for (const step of steps) {
    const flags = flagsIn(step);
    // `--sha256 $(…)` is known only from what the command printed.
    if ("sha256" in flags) flags.sha256 ??= /\bsha256\W+([\da-f]{64})\b/.exec(result.output)?.[1];
    const submission = unlessMistaken(() => readSubmission(flags, requirements));
    const cwd = resolve(step.cwd ?? event.call.cwd, flags.cwd ?? ".");
    const isAllowed = submission !== undefined && objectionTo(submission, "agent") === undefined;
    const added = isAllowed ? unlessMistaken(() => recordSubmission(tracking, submission, cwd)) : undefined;
    if (added) receipt.evidence = [...(receipt.evidence ?? []), ...added];
  }
  return {};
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
