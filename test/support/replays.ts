// Replays files in this process, with an empty home.
import { join } from "node:path";
import { replay } from "../../src/audit/replay/replay.ts";
import { bindContract } from "../../src/contract/bind.ts";
import { readSettings } from "../../src/workspace/settings.ts";
import { findWorkspace } from "../../src/world/root.ts";
import { contractWith } from "./contracts.ts";
import { scratchFolder } from "./scratch.ts";

/** A workspace that no longer exists. */
export const GONE = "/home/dev/gone project";

const LIMITS = { forbidden: ["action:install_local"], requires_user: ["action:publish"], exclude: ["path:db/**"] };
export const REPLAY_CONTRACT = contractWith(LIMITS);

/** `calls` and `claimed` list each one as "decision: text". */
export function replayed(files, { contract = REPLAY_CONTRACT, named = ["."], ...request } = {}) {
  const folder = scratchFolder(files);
  const settings = readSettings({}, { HOME: scratchFolder() });
  const outcomes = [];
  const report = replay({
    contract: bindContract(contract).contract,
    settings,
    workspace: findWorkspace(folder, settings),
    paths: named.map((name) => join(folder, name)),
    onOutcome: (outcome) => outcomes.push(outcome),
    ...request,
  });
  const listed = (kind) =>
    outcomes.filter((each) => each.kind === kind).map((each) => `${each.decision}: ${each.text}`);
  return { ...report, calls: listed("call"), claimed: listed("claim"), outcomes };
}
