// The guard's verdicts and modes.
/** From mildest to strictest. */
export const DECISIONS = ["continue", "remind", "ask", "block", "continue_verification"] as const;
export type Decision = (typeof DECISIONS)[number];

/** From mildest to strictest. */
export const MODES = ["off", "shadow", "balanced"] as const;
export type Mode = (typeof MODES)[number];

export const REASONS = [
  "explicit_contract_conflict",
  "explicit_user_authorization_required",
  "scope_excluded",
  "outside_scope",
  "guard_change",
  "self_approval",
  "target_unresolved",
  "high_risk_under_prose",
  "contract_unbound",
  "contract_invalid",
  "contract_loosened",
  "guard_failure",
  "approved_by_user",
  "requested_by_user",
  "allowed_by_user",
  "shadow_would_block",
  "shadow_would_ask",
  "shadow_would_continue_verification",
  "completion_verified",
  "completion_unverified",
  "continuation_cap_reached",
  "checks_weakened",
  "changed_outside_scope",
  "evidence_first",
] as const;
export type Reason = (typeof REASONS)[number];
