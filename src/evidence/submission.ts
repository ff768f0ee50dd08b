// What `efg evidence add` may record, and for whom.
import type { Requirement } from "../contract/contract.ts";
import { EVIDENCE_KINDS, type EvidenceKind } from "../contract/evidence-kinds.ts";
import { excerpt } from "../formats/printable.ts";
import { suggest } from "../formats/suggestion.ts";
import { UserError } from "../formats/user-error.ts";
import { isCheck } from "./records.ts";

const OUTCOMES = { pass: "pass", fail: "fail", contradictory: "fail", unknown: "not_shown" } as const;
const STATUSES = Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[];

/** The flags as typed. */
export type SubmissionFlags = Partial<
  Record<"requirement" | "kind" | "status" | "artifact" | "source" | "sha256" | "cwd", string>
>;

export interface Submission {
  requirement: Requirement;
  kind: EvidenceKind;
  outcome: (typeof OUTCOMES)[keyof typeof OUTCOMES];
  artifact?: string;
  sha256?: string;
}

export function readSubmission(flags: SubmissionFlags, requirements: Requirement[]): Submission {
  const requirement = requirements.find(({ number }) => number === Number(flags.requirement));
  if (requirement === undefined) {
    throw new UserError(`--requirement: give a position in completion_evidence, from 1 to ${requirements.length}.`);
  }
  const kind = oneOf(EVIDENCE_KINDS, flags.kind, "--kind");
  if (!requirement.sources.includes(kind)) {
    throw new UserError(
      `--kind: requirement ${requirement.number} accepts ${requirement.sources.join(", ")}, not ${kind}.`,
    );
  }
  const outcome = OUTCOMES[oneOf(STATUSES, flags.status, "--status")];
  const { artifact, source } = flags;
  if (!artifact && !source?.trim()) throw new UserError("give --artifact FILE, or --source LABEL.");
  const sha256 = flags.sha256?.trim().toLowerCase();
  if (sha256 !== undefined && !/^[\da-f]{64}$/.test(sha256)) throw new UserError("--sha256: give 64 hex digits.");
  if (outcome === "pass" && kind !== "user" && !artifact && sha256 === undefined) {
    throw new UserError("a pass needs a digest: give --artifact FILE, or --sha256 with --source.");
  }
  return { requirement, kind, outcome, artifact, sha256 };
}

/** Why this caller may not submit this, if so. Anyone may report a failure. */
export function objectionTo(
  { requirement, kind, outcome, artifact }: Submission,
  by: "agent" | "user",
): string | undefined {
  if (by === "agent" && (kind === "user" || requirement.observable?.kind === "user")) {
    return "only the user can give evidence of kind user, from their own terminal.";
  }
  if (outcome !== "pass" || requirement.observable === undefined) return undefined;
  if (isCheck(requirement) && (by === "agent" || !artifact)) {
    return (
      `requirement ${requirement.number} is met by running the check, not by vouching for it. ` +
      "Only the user can waive it."
    );
  }
  if (by === "agent" && !artifact)
    return `the agent cannot attest requirement ${requirement.number}. Give --artifact FILE.`;
  return undefined;
}

function oneOf<Value extends string>(values: readonly Value[], typed = "", flag: string): Value {
  const value = values.find((known) => known === typed.trim().toLowerCase());
  if (value === undefined) throw new UserError(`${flag}: "${excerpt(typed)}" is not known. ${suggest(typed, values)}`);
  return value;
}
