// What the guard says about one event. The store adds the time, the position and the chain.
// The hook path imports only the type, so writing a receipt never loads zod.
import * as z from "zod/mini";
import { EVIDENCE_KINDS } from "../contract/evidence-kinds.ts";
import { TAGS } from "../effects/effect.ts";
import { DECISIONS, MODES, REASONS } from "../engine/decision.ts";
import { HOST_NAMES } from "../hosts/hosts.ts";

const EVENTS = [
  "session_start",
  "prompt",
  "before_tool",
  "permission_request",
  "after_tool",
  "settings_change",
  "subagent_start",
  "subagent_stop",
  "compaction",
  "stop",
  "session_end",
  "approval",
  "evidence",
] as const;

const approval = z.strictObject({
  code: z.string(),
  state: z.enum(["requested", "granted", "used"]),
  scope: z.optional(z.enum(["once", "session"])),
});

const evidence = z.strictObject({
  /** Position in `completion_evidence`, from 1. */
  requirement: z.int(),
  kind: z.optional(z.enum(EVIDENCE_KINDS)),
  state: z.enum(["pass", "fail", "not_shown", "partial", "stale", "missing", "unapproved", "attested", "waived"]),
  attestation: z.optional(z.enum(["hook_observed", "artifact_observed", "caller_attested"])),
  sha256: z.optional(z.string()),
});

export const receiptDraft = z.strictObject({
  event: z.enum(EVENTS),
  /** `cli` for what the user did in a terminal. */
  host: z.enum([...HOST_NAMES, "cli"]),
  mode: z.enum(MODES),
  contract: z.strictObject({
    status: z.enum(["bound", "unbound", "invalid"]),
    ref: z.optional(z.string()),
    version: z.optional(z.int()),
  }),
  /** Keyed hashes of the host's ids. */
  agent: z.optional(z.string()),
  call: z.optional(z.string()),
  tool: z.optional(z.string()),
  /** Keyed hash of the call's input. */
  input: z.optional(z.string()),
  programs: z.optional(z.array(z.string())),
  tags: z.optional(z.array(z.enum(TAGS))),
  /** Absent on events that are only observed. */
  decision: z.optional(z.enum(DECISIONS)),
  /** In `shadow`, what `balanced` would have decided. */
  would: z.optional(z.enum(DECISIONS)),
  reasons: z.optional(z.array(z.enum(REASONS))),
  rule_ids: z.optional(z.array(z.string())),
  approval: z.optional(approval),
  evidence: z.optional(z.array(evidence)),
  latency_ms: z.optional(z.number().check(z.nonnegative())),
});

export type ReceiptDraft = z.infer<typeof receiptDraft>;
