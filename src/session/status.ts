// An outcome as `efg status` gives it: what is met, what is not, and what to do next.
import type { Binding } from "../contract/contract.ts";
import type { EvidenceKind } from "../contract/evidence-kinds.ts";
import { type Layer, type Origin, originOf } from "../contract/policy.ts";
import type { Mode } from "../engine/decision.ts";
import type { Attestation } from "../evidence/records.ts";
import { isMet, type Standing, type State } from "../evidence/standing.ts";
import { describeState, describeWeakening, nextStepFor, shownPath } from "../evidence/wording.ts";
import { type Approval, liveApprovals, waitingAmong } from "./approvals.ts";
import type { LayerStanding } from "./completion/review.ts";
import type { Outcome } from "./outcome.ts";
import type { SessionState } from "./state.ts";
import type { World } from "./world.ts";

export interface Status {
  /** What `--check` goes by. */
  ok: boolean;
  mode: Mode;
  contract_status: Binding["status"];
  contract_ref: string | null;
  contract_version: number | null;
  /** Each contract that applies. `held` says why it does although its files say otherwise. */
  layers: (Origin & { file: string; contract_status: Binding["status"]; held?: Layer["heldBecause"] })[];
  session_status: "found" | "session_not_found";
  session_ref: string | null;
  counts: { events: number; receipts: number; evidence: number };
  /** `missing` holds the numbers of requirements. */
  completion: { complete: boolean; reason: "verified" | "unverified" | "contract_not_bound"; missing: number[] };
  requirements: RequirementStatus[];
  out_of_scope: string[];
  weakened_checks: string[];
  /** What the user has asked for, said yes to or allowed. */
  granted: string[];
  waiting_approvals: { code: string; line: string }[];
  next_action: string;
}

export interface RequirementStatus extends Origin {
  number: number;
  requirement: string;
  state: State;
  detail: string;
  kind: EvidenceKind | null;
  attestation: Attestation | null;
  sha256: string | null;
  captured_at: string | null;
  age_seconds: number | null;
}

/** `session` is absent when none was found. */
export function statusOf(
  { policy, review, granted = [] }: Outcome,
  world: World,
  session?: { state?: SessionState; receipts: number },
): Status {
  const { standings = [], strays = [], weakenings = [], evidenceCount = 0 } = review ?? {};
  const places = world.placesOf();
  const unmet = standings.filter((standing) => !isMet(standing));
  const written = policy.layers.filter((layer) => layer.binding.status !== "unbound");
  const { binding, mode } = written.includes(policy.primary) ? policy.primary : (written[0] ?? policy.primary);
  const contract = binding.status === "bound" ? binding.contract : undefined;
  const broken = written.length === 0 ? policy.primary : written.find((layer) => layer.binding.status === "invalid");
  const waiting = waitingAmong(liveApprovals(session?.state?.approvals ?? [], world.now));
  const receipts = session?.receipts ?? 0;
  const reason = unmet.length === 0 ? "verified" : "unverified";
  const complete = broken === undefined && unmet.length === 0;
  const outside = strays.filter(({ isHarmless }) => !isHarmless);
  // A waiver that was only offered is no open question.
  const unanswered = waiting.filter(({ isAboutEvidence }) => !isAboutEvidence);
  return {
    ok: complete && outside.length + weakenings.length + unanswered.length === 0,
    mode,
    contract_status: binding.status,
    contract_ref: contract?.ref ?? null,
    contract_version: contract?.version ?? null,
    layers: policy.layers.map((layer) => ({
      ...originOf(layer),
      file: layer.file,
      contract_status: layer.binding.status,
      held: layer.heldBecause,
    })),
    session_status: session ? "found" : "session_not_found",
    session_ref: session ? world.session.ref : null,
    counts: { events: receipts, receipts, evidence: evidenceCount },
    completion: {
      complete,
      reason: broken ? "contract_not_bound" : reason,
      missing: unmet.map(({ requirement }) => requirement.number),
    },
    requirements: standings.map((standing) => requirementStatus(standing, world)),
    out_of_scope: outside.map(({ path }) => shownPath(path, places)),
    weakened_checks: weakenings.map((weakening) => describeWeakening(weakening, places)),
    granted,
    waiting_approvals: waiting.map(({ code, line }) => ({ code, line })),
    next_action: repairOf(broken, world) ?? nextAction(session !== undefined, unanswered, unmet, world),
  };
}

function requirementStatus(standing: LayerStanding, world: World): RequirementStatus {
  const { requirement, state, record } = standing;
  return {
    number: requirement.number,
    requirement: requirement.text,
    ...originOf(requirement.layer),
    state,
    detail: describeState(standing, world.placesOf()),
    kind: record?.kind ?? null,
    attestation: record?.attestation ?? null,
    sha256: record?.sha256 ?? null,
    captured_at: record ? new Date(record.at).toISOString() : null,
    age_seconds: record ? Math.round((world.now - record.at) / 1000) : null,
  };
}

function repairOf(broken: Layer | undefined, { efgCommand }: World): string | undefined {
  if (broken?.binding.status === "invalid") return `Repair the contract: ${broken.binding.faults[0]}`;
  return broken && `Write a contract: \`${efgCommand(["init"])}\``;
}

function nextAction(
  hasSession: boolean,
  unanswered: Approval[],
  [first]: Standing[],
  { efgCommand, session }: World,
): string {
  if (!hasSession)
    return `Start the agent in this workspace. If you have, \`${efgCommand(["doctor"])}\` checks the hooks.`;
  const code = unanswered[0]?.code;
  if (code !== undefined) return `The agent is waiting for you. To say yes: \`${efgCommand(["approve", code])}\``;
  if (first === undefined) return "Nothing: every requirement is met.";
  const nextStep = nextStepFor(first, session.ref, efgCommand);
  return `For requirement ${first.requirement.number}, in the agent's session: ${nextStep}`;
}
