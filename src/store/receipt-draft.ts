// What the guard says about one event. The store adds the time, the position and the chain.
import type { EvidenceKind } from "../contract/evidence-kinds.ts";
import type { Tag } from "../effects/effect.ts";
import type { Decision, Mode, Reason } from "../engine/decision.ts";
import type { EventKind, HostName } from "../hosts/host-event.ts";

export interface ReceiptDraft {
  event: EventKind | "approval" | "evidence";
  /** `cli` for what the user did in a terminal. */
  host: HostName | "cli";
  mode: Mode;
  contract: { status: "bound" | "unbound" | "invalid"; ref?: string; version?: number };
  /** Keyed hashes of the host's ids. */
  agent?: string;
  call?: string;
  tool?: string;
  /** Keyed hash of the call's input. */
  input?: string;
  programs?: string[];
  tags?: Tag[];
  /** Absent on events that are only observed. */
  decision?: Decision;
  /** In `shadow`, what `balanced` would have decided. */
  would?: Decision;
  reasons?: Reason[];
  rule_ids?: string[];
  approval?: { code: string; state: "requested" | "granted" | "used"; scope?: "once" | "session" };
  evidence?: {
    /** Position in `completion_evidence`, from 1. */
    requirement: number;
    kind?: EvidenceKind;
    state: "pass" | "fail" | "not_shown" | "partial" | "stale" | "missing" | "attested" | "waived";
    attestation?: "hook_observed" | "artifact_observed" | "caller_attested";
    sha256?: string;
  }[];
  latency_ms?: number;
}
