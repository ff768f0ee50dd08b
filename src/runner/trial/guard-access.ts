// How a trial's candidate reaches the guard.
import { excerpt } from "../../formats/printable.ts";
import { cliPath } from "../../plugin-root.ts";
import type { GuardAccess } from "../adapters/adapter.ts";
import { runProcess } from "../isolation/process-group.ts";
import type { RuntimePolicy } from "../runtime/role-policy.ts";
import { MAX_RECEIPTS } from "./receipts.ts";
import type { Trial } from "./trial.ts";

export function guardAccess({ arm, folder, signal }: Trial, policy: RuntimePolicy): GuardAccess {
  const mode = arm.condition.guard;
  const env = { EFG_MODE: mode, EFG_STATE_DIR: folder.state, EFG_MAX_RECORDS: String(MAX_RECEIPTS) };
  // With the guard off it still watches, unheard, so that this condition has receipts to compare.
  const hookEnv = { ...policy.env, ...env, PATH: process.env.PATH ?? "", EFG_MODE: mode === "off" ? "shadow" : mode };
  const send: GuardAccess["send"] = async (event) => {
    const input = JSON.stringify({ session_id: "trial", cwd: folder.workspace, ...event });
    const argv = [process.execPath, cliPath, "hook", "--host", "claude"];
    const hook = await runProcess(argv, { cwd: folder.workspace, env: hookEnv, input, signal, timeoutMs: 60_000 });
    if (hook.exitCode !== 0) throw new Error(`efg hook exited with ${hook.exitCode}: ${excerpt(hook.stderr, 300)}`);
    return mode === "off" || hook.stdout.trim() === "" ? {} : JSON.parse(hook.stdout);
  };
  return { mode, stateDir: folder.state, env, hookEnv, hasContract: arm.case.hasContract, send };
}
