// Adds evidence from a terminal: the user's own, or the agent's shell.
import { termsOf } from "../../contract/contract.ts";
import { objectionTo, readSubmission, type Submission, type SubmissionFlags } from "../../evidence/submission.ts";
import { UserError } from "../../formats/user-error.ts";
import { sessionRef } from "../../store/session.ts";
import { StoreError } from "../../store/store-error.ts";
import { readMode } from "../../world/mode-file.ts";
import { identityOf } from "../policy.ts";
import { newSessionState, type SessionState } from "../session-state.ts";
import { isAgentShell } from "../terminal-approvals.ts";
import { saveLedger } from "./ledger.ts";
import { digestOf, recordSubmission } from "./submissions.ts";
import { type Terminal, trackingFrom } from "./terminal.ts";

interface AddedEvidence {
  requirement: number;
  kind: Submission["kind"];
  status: Submission["outcome"];
  attestation: "artifact_observed" | "caller_attested";
  sha256: string | null;
  /** Null when this shell may not write the state, so that the hook records it as the command ends. */
  session_ref: string | null;
}

export function addEvidence(terminal: Terminal, flags: SubmissionFlags & { session?: string }): AddedEvidence {
  const { binding, settings, workspace, cwd } = terminal;
  if (!settings.persist) throw new UserError("with EFG_PERSIST=false nothing is stored, so evidence cannot be added.");
  if (binding.status === "unbound") throw new UserError(`there is no contract at ${workspace.contractFile}.`);
  if (binding.status === "invalid") throw new UserError(`the contract is invalid: ${binding.faults.join("\n")}`);
  const isAgent = isAgentShell(settings.env);
  const submission = readSubmission(flags, termsOf(binding.contract).requirements);
  const objection = objectionTo(submission, isAgent ? "agent" : "user");
  if (objection !== undefined) throw new UserError(objection);
  const added = {
    requirement: submission.requirement.number,
    kind: submission.kind,
    status: submission.outcome,
    attestation: submission.artifact ? "artifact_observed" : "caller_attested",
    sha256: digestOf(submission, cwd) ?? null,
  } as const;
  if (isAgent && terminal.ref === undefined && flags.session === undefined) return { ...added, session_ref: null };
  try {
    return { ...added, session_ref: store(terminal, submission, flags.session) };
  } catch (error) {
    if (isAgent && error instanceof StoreError) return { ...added, session_ref: null };
    throw error;
  }
}

/** A session that is named but has had no event yet is started here. */
function store(terminal: Terminal, submission: Submission, name: string | undefined): string {
  const { store, binding, settings, workspace, cwd } = terminal;
  const isLabel = name !== undefined && !name.startsWith("session:");
  const ref = terminal.ref ?? (isLabel ? sessionRef(name) : store.find(name, workspace.root));
  const { mode } = readMode(workspace.root, settings);
  store.session<SessionState>(ref).update((transaction) => {
    transaction.state ??= newSessionState(cwd, mode);
    const tracking = trackingFrom({ ...terminal, ref }, transaction.state, transaction.attachments);
    const evidence = recordSubmission(tracking, submission, cwd);
    saveLedger(tracking);
    if (evidence) transaction.record({ event: "evidence", host: "cli", mode, contract: identityOf(binding), evidence });
  });
  if (terminal.ref === undefined && isLabel) store.noteStart(ref, workspace.root, name);
  return ref;
}
