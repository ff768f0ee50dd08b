// `efg evidence add`: evidence that the guard cannot see for itself.
import type { Command } from "commander";
import { EVIDENCE_KINDS } from "../contract/evidence-kinds.ts";
import type { SubmissionFlags } from "../evidence/submission.ts";
import { UserError } from "../formats/user-error.ts";
import { findSession, isAgentShell, openSession } from "../hook/open-session.ts";
import { sessionRef, shortRef } from "../store/session.ts";
import { openStore } from "../store/store.ts";
import { StoreError } from "../store/store-error.ts";
import { print, printJson } from "./output.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

type Options = SharedOptions & SubmissionFlags & { json?: boolean };

export function define(command: Command): void {
  withSharedOptions(command.command("add").description("Record evidence for one requirement."))
    .requiredOption("--requirement <number>", "its number, as `efg status` shows it")
    .requiredOption("--kind <kind>", `one that the requirement accepts: ${EVIDENCE_KINDS.join(", ")}`)
    .requiredOption("--status <status>", "pass, fail, contradictory or unknown")
    .option("--artifact <file>", "a file that shows it, of at most 64 MiB; only its hash is kept")
    .option("--source <label>", "what you rely on, when there is no file; the label is not kept")
    .option("--sha256 <digest>", "the digest of that source, which a pass needs unless its kind is user")
    .option("--json", "print JSON")
    .action(add);
}

function add(options: Options): void {
  const { cwd, settings, workspace } = resolveOptions(options, { mustFindNamedContract: true });
  if (!settings.persist) throw new UserError("with EFG_PERSIST=false nothing is stored, so evidence cannot be added.");
  const by = isAgentShell(settings.env) ? "agent" : "user";
  const event = { kind: "evidence", isTerminal: true, flags: options, by, cwd } as const;
  const found = findSession(options.session, cwd, settings, true);
  // A mistake in the flags must not leave a new session behind.
  const { submission } = openSession({ ref: found, cwd, settings }).preview(event);
  if (submission === undefined) return;

  const record = () => {
    // A session that is named but has had no event yet is started here.
    const label = options.session?.startsWith("session:") ? undefined : options.session;
    const ref = found ?? (label ? sessionRef(label) : openStore(settings).find(options.session, workspace.root));
    openSession({ ref, hostSessionId: found ? undefined : label, cwd, settings }).commit(event);
    return ref;
  };
  const isLeftToHook = by === "agent" && found === undefined && options.session === undefined;
  const session_ref = isLeftToHook ? null : by === "agent" ? unlessUnwritable(record) : record();

  const { requirement, kind, outcome: status, artifact, sha256 = null } = submission;
  const attestation = artifact ? "artifact_observed" : "caller_attested";
  if (options.json) printJson({ requirement: requirement.number, kind, status, attestation, sha256, session_ref });
  else {
    print(`Requirement ${requirement.number}: ${status}, ${attestation}${sha256 ? `, sha256 ${sha256}` : ""}.`);
    if (session_ref === null) print("The guard's hook records this as the command ends.");
    else print(`Recorded in ${found ? "" : "the new "}session ${shortRef(session_ref)}.`);
  }
}

/** An agent's shell may not write to the state folder. */
function unlessUnwritable(record: () => string): string | null {
  try {
    return record();
  } catch (error) {
    if (error instanceof StoreError) return null;
    throw error;
  }
}
