// `efg evidence add`: evidence that the guard cannot see for itself.
import type { Command } from "commander";
import { EVIDENCE_KINDS } from "../contract/evidence-kinds.ts";
import type { SubmissionFlags } from "../evidence/submission.ts";
import { openTerminal } from "../guard/completion/terminal.ts";
import { addEvidence } from "../guard/completion/terminal-evidence.ts";
import { shortRef } from "../store/session.ts";
import { print, printJson } from "./output.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

type Options = SharedOptions & SubmissionFlags & { json?: boolean };

export function define(command: Command): void {
  withSharedOptions(command.command("add").description("Record evidence for one requirement."))
    .requiredOption("--requirement <number>", "its position in completion_evidence, from 1")
    .requiredOption("--kind <kind>", `one that the requirement accepts: ${EVIDENCE_KINDS.join(", ")}`)
    .requiredOption("--status <status>", "pass, fail, contradictory or unknown")
    .option("--artifact <file>", "a file that shows it, of at most 64 MiB; only its hash is kept")
    .option("--source <label>", "what you rely on, when there is no file; the label is not kept")
    .option("--sha256 <digest>", "the digest of that source, which a pass needs unless its kind is user")
    .option("--json", "print JSON")
    .action(add);
}

async function add(options: Options): Promise<void> {
  const terminal = await openTerminal(resolveOptions(options, { mustFindNamedContract: true }), options.session);
  const added = addEvidence(terminal, options);
  if (options.json) return printJson(added);
  const { requirement, status, attestation, sha256, session_ref } = added;
  print(`Requirement ${requirement}: ${status}, ${attestation}${sha256 ? `, sha256 ${sha256}` : ""}.`);
  if (session_ref === null) print("The guard's hook records this as the command ends.");
  else print(`Recorded in ${terminal.ref ? "" : "the new "}session ${shortRef(session_ref)}.`);
}
