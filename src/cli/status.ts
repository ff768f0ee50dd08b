// `efg status`: what is met, what is not, and what to do next.

import { resolve } from "node:path";
import type { Command } from "commander";
import { markdownOf } from "../audit/account.ts";
import { describeOrigin } from "../contract/policy.ts";
import { isMet } from "../evidence/standing.ts";
import { shownRequirement } from "../evidence/wording.ts";
import { requireReadableModes } from "../hook/open-session.ts";
import { type RequirementStatus, type Status, statusOf } from "../session/status.ts";
import { shortRef } from "../store/session.ts";
import { writeNewJson } from "../workspace/user-files.ts";
import { commitAt } from "../world/branch-world.ts";
import { print, printJson, printList, styled } from "./output.ts";
import { openChosenSession, type SharedOptions, withSharedOptions } from "./shared-options.ts";

interface Options extends SharedOptions {
  json?: boolean;
  check?: boolean;
  markdown?: boolean;
  snapshot?: string | true;
}

const AGE_UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;

export function define(command: Command): void {
  withSharedOptions(command)
    .option("--check", "exit 1 on lacking evidence, a change outside the scope, a weakened check or an open question")
    .option("--markdown", "print a short account for a reviewer")
    .option("--json", "print JSON")
    .option("--snapshot [file]", "print a continuity snapshot, or write it to a new file")
    .action(showStatus);
}

async function showStatus(options: Options): Promise<void> {
  const { ref, cwd, settings, state, world, store, preview } = openChosenSession(options, {
    mustFindNamedContract: true,
  });
  // A contract that is named by flag takes the place of the project's.
  if (state && options.contract) state.agreed = state.agreed.filter(({ name }) => name !== "project");
  const outcome = preview({ kind: "status", isTerminal: true, cwd });
  requireReadableModes(outcome);
  const status = statusOf(outcome, world, ref ? { state, receipts: store.readLog(ref).records.length } : undefined);
  if (options.check && !status.ok) process.exitCode = 1;
  if (options.markdown) return print(markdownOf({ ...status, ...commitAt(cwd, settings) }));
  if (options.snapshot === undefined) return options.json ? printJson(status) : printStatus(status);

  const { snapshotOf } = await import("../audit/snapshot.ts");
  const snapshot = snapshotOf(status, new Date());
  if (options.snapshot === true) return printJson(snapshot);
  writeNewJson(resolve(cwd, options.snapshot), snapshot);
}

function printStatus(status: Status): void {
  const line = (label: string, text: string) => print(styled("bold", label.padEnd(10)), text);
  line("Mode", status.mode);
  line("Contract", [status.contract_status, status.contract_ref].filter((part) => part).join(", "));
  for (const { layer, file, mode, contract_status, held } of status.layers) {
    const source = layer === "session" ? "" : `: ${file}${held ? ` (${held}; its earlier terms hold)` : ""}`;
    if (contract_status !== "unbound") line("Layer", `${layer}, ${mode}${source}`);
  }
  line("Session", status.session_ref === null ? "none found" : shortRef(status.session_ref));
  if (status.requirements.length > 0) print("\n", styled("bold", "Requirements"));
  for (const requirement of status.requirements) printRequirement(requirement, status.layers.length > 1);
  printList("Changed outside the scope", status.out_of_scope);
  printList("Weakened checks", status.weakened_checks);
  printList("Granted", status.granted);
  printList(
    "Waiting for your approval",
    status.waiting_approvals.map(({ code, line }) => `${code}  ${line}`),
  );
  print();
  line("Next", status.next_action);
}

function printRequirement(status: RequirementStatus, namesLayer: boolean): void {
  const { number, requirement, state, detail, age_seconds, attestation } = status;
  const label = `${number}. `;
  const origin = styled("dim", namesLayer ? `  (${describeOrigin(status)})` : "");
  print(label, styled(isMet({ state }) ? "green" : "red", state.padEnd(12)), shownRequirement(requirement), origin);
  if (age_seconds === null) return;
  const [unit, seconds] = AGE_UNITS.find(([, length]) => age_seconds >= length) ?? ["s", 1];
  const age = `${Math.floor(age_seconds / seconds)} ${unit} ago`;
  print(
    " ".repeat(label.length + 12),
    styled("dim", `${detail} (${attestation === "hook_observed" ? age : `${attestation}, ${age}`})`),
  );
}
