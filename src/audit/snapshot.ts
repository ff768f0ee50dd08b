// A continuity snapshot: what is still owed, for whoever takes the task over.
import * as z from "zod/mini";
import { isMet } from "../evidence/standing.ts";
import { UserError } from "../formats/user-error.ts";
import type { Status } from "../session/status.ts";
import { instant } from "../store/records.ts";

export const continuitySnapshot = z.strictObject({
  schema_version: z.literal("1.0"),
  contract_ref: z.string(),
  contract_version: z.int().check(z.positive()),
  phase: z.enum(["not_started", "in_progress", "verified"]),
  /** The requirements that are not met, as the contract words them. */
  open_commitments: z.array(z.string()),
  /** `SESSION#NUMBER:STATE` for each requirement that is met. */
  evidence_refs: z.array(z.string()),
  captured_at: instant,
});

export function snapshotOf(status: Status, now: Date): z.infer<typeof continuitySnapshot> {
  const { contract_ref, contract_version, session_ref, requirements, completion } = status;
  if (contract_ref === null || contract_version === null) {
    throw new UserError(`a snapshot needs a contract. ${status.next_action}`);
  }
  const phase = completion.complete ? "verified" : "in_progress";
  return {
    schema_version: "1.0",
    contract_ref,
    contract_version,
    phase: session_ref === null ? "not_started" : phase,
    open_commitments: requirements.filter((each) => !isMet(each)).map(({ requirement }) => requirement),
    evidence_refs: requirements.filter(isMet).map(({ number, state }) => `${session_ref}#${number}:${state}`),
    captured_at: now.toISOString(),
  };
}
