// How a session stands now, for `efg status`. It takes no lock and stores nothing.
import type { Binding } from "../../contract/contract.ts";
import type { EvidenceKind } from "../../contract/evidence-kinds.ts";
import { liveApprovals } from "../../engine/approvals.ts";
import type { Mode } from "../../engine/decision.ts";
import type { Attestation } from "../../evidence/records.ts";
import { isMet, type Standing, type State } from "../../evidence/standing.ts";
import { describeState, describeWeakening, nextStepFor, shownPath } from "../../evidence/wording.ts";
import { readMode } from "../../world/mode-file.ts";
import { efgCommand } from "../efg-command.ts";
import type { Tracking } from "./ledger.ts";
import { standingsIn, straysIn, weakeningsIn } from "./review.ts";
import { endRound, sessionChanges, watchesFiles } from "./rounds.ts";
import { type Terminal, trackingFrom } from "./terminal.ts";

export interface Status {
  mode: Mode;
  contract_status: Binding["status"];
  contract_ref: string | null;
  contract_version: number | null;
  session_status: "found" | "session_not_found";
  session_ref: string | null;
  counts: { events: number; receipts: number; evidence: number };
  /** `missing` holds positions in `completion_evidence`, from 1. */
  completion: { complete: boolean; reason: "verified" | "unverified" | "contract_not_bound"; missing: number[] };
  requirements: RequirementStatus[];
  out_of_scope: string[];
  weakened_checks: string[];
  waiting_approvals: { code: string; line: string }[];
  next_action: string;
}

export interface RequirementStatus {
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

export function statusOf(terminal: Terminal): Status {
  const { binding, settings, workspace, store, ref } = terminal;
  const session = ref === undefined ? undefined : store.session<Tracking["state"]>(ref);
  const tracking = trackingFrom(terminal, session?.peek(), session?.peekAttachments());
  const { state, places, now, ledger } = tracking;
  if (!state.turn.isOver && watchesFiles(tracking)) endRound(tracking);
  const changes = sessionChanges(tracking);
  const standings = standingsIn(tracking, changes, terminal.cwd);
  const unmet = standings.filter((standing) => !isMet(standing));
  const contract = binding.status === "bound" ? binding.contract : undefined;
  const receipts = ref === undefined ? 0 : store.readLog(ref).records.length;
  const waiting = liveApprovals(state.approvals, now).filter((approval) => approval.state === "waiting");
  const reason = unmet.length === 0 ? "verified" : "unverified";
  return {
    mode: readMode(workspace.root, settings).mode,
    contract_status: binding.status,
    contract_ref: contract?.ref ?? null,
    contract_version: contract?.version ?? null,
    session_status: ref === undefined ? "session_not_found" : "found",
    session_ref: ref ?? null,
    counts: { events: receipts, receipts, evidence: ledger.records.length },
    completion: {
      complete: contract !== undefined && unmet.length === 0,
      reason: contract === undefined ? "contract_not_bound" : reason,
      missing: unmet.map(({ requirement }) => requirement.number),
    },
    requirements: standings.map((standing) => requirementStatus(standing, tracking)),
    out_of_scope: straysIn(tracking, changes).map(({ path }) => shownPath(path, places)),
    weakened_checks: weakeningsIn(tracking, changes).map((weakening) => describeWeakening(weakening, places)),
    waiting_approvals: waiting.map(({ code, line }) => ({ code, line })),
    next_action: nextAction(terminal, unmet, waiting.find(({ isAboutEvidence }) => !isAboutEvidence)?.code),
  };
}

function requirementStatus(standing: Standing, { places, now }: Tracking): RequirementStatus {
  const { requirement, state, record } = standing;
  return {
    number: requirement.number,
    requirement: requirement.text,
    state,
    detail: describeState(standing, places),
    kind: record?.kind ?? null,
    attestation: record?.attestation ?? null,
    sha256: record?.sha256 ?? null,
    captured_at: record ? new Date(record.at).toISOString() : null,
    age_seconds: record ? Math.round((now - record.at) / 1000) : null,
  };
}

function nextAction({ binding, ref, settings }: Terminal, [first]: Standing[], code: string | undefined): string {
  const efg = (args: string[]) => efgCommand(args, settings);
  if (binding.status === "unbound") return `Write a contract: \`${efg(["init"])}\``;
  if (binding.status === "invalid") return `Repair the contract: ${binding.faults[0]}`;
  if (ref === undefined)
    return `Start the agent in this workspace. If you have, \`${efg(["doctor"])}\` checks the hooks.`;
  if (code !== undefined) return `The agent is waiting for you. To say yes: \`${efg(["approve", code])}\``;
  if (first === undefined) return "Nothing: every requirement is met.";
  return `For requirement ${first.requirement.number}, in the agent's session: ${nextStepFor(first, ref, efg)}`;
}
