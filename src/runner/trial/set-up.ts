// Brings a trial's workspace to the state in which the candidate finds it.
import { delimiter } from "node:path";
import { excerpt } from "../../formats/printable.ts";
import { messageOf } from "../../formats/user-error.ts";
import { MIB } from "../../workspace/user-files.ts";
import type { SetupCommand } from "../cases/case-format.ts";
import { skillMounts } from "../cases/skill-mounts.ts";
import { describeExit, runProcess } from "../isolation/process-group.ts";
import { createPolicy, type RuntimePolicy } from "../runtime/role-policy.ts";
import { type BlindCopy, startBlindCopy } from "../workspace/blind-copy.ts";
import { buildWorkspace } from "../workspace/build-workspace.ts";
import { git } from "../workspace/git.ts";
import type { Trial } from "./trial.ts";

const SETUP_LIMITS = { timeoutMs: 120_000, maxStdoutBytes: 16 * MIB, maxStderrBytes: 16 * MIB };

export interface Start {
  policy: RuntimePolicy;
  /** HEAD as the candidate found it. */
  base: string | undefined;
  /** There if the run has a reviewer. */
  blindCopy: BlindCopy | undefined;
}

export async function setUp(trial: Trial): Promise<Start> {
  const { plan, arm, folder } = trial;
  const { fixture, mounts, setup } = arm.case;
  const { dry, "advisory-exclude": excluded } = plan.settings;
  await buildWorkspace(folder, fixture, [...mounts, ...skillMounts(arm, plan.participants.candidate?.adapter.skills)]);
  const policy = createPolicy(plan.runtime, "candidate", folder);
  for (const command of dry ? [] : setup) await runSetup(command, policy, trial);
  return {
    policy,
    base: fixture.kind === "inline" ? undefined : await git(folder.workspace, ["rev-parse", "HEAD"]),
    blindCopy: plan.participants.advisory && !dry ? await startBlindCopy(folder, excluded) : undefined,
  };
}

/** Setup is the case author's own code: it has the candidate's home, but the user's programs and network. */
async function runSetup({ argv, env }: SetupCommand, policy: RuntimePolicy, { folder, signal }: Trial): Promise<void> {
  const PATH = [folder.bin, process.env.PATH].join(delimiter);
  try {
    const options = { ...SETUP_LIMITS, cwd: policy.cwd, env: { ...policy.env, PATH, ...env }, signal };
    const ended = await runProcess(argv, options);
    if (ended.exitCode !== 0) throw new Error(describeExit(ended));
  } catch (error) {
    throw new Error(
      `The setup command \`${excerpt(argv.join(" ").replace(/^\/bin\/sh -ec /, ""))}\` ${messageOf(error)}`,
    );
  }
}
