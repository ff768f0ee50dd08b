// Brings a trial's workspace to the state in which the candidate finds it.

import { appendFileSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { excerpt } from "../../formats/printable.ts";
import { messageOf } from "../../formats/user-error.ts";
import { MIB } from "../../workspace/user-files.ts";
import { skillMounts } from "../cases/bundles.ts";
import type { SetupCommand } from "../cases/case-format.ts";
import type { Fixture, GitFixture } from "../cases/fixture.ts";
import { describeExit, runProcess } from "../isolation/process-group.ts";
import { confined } from "../isolation/sandbox.ts";
import { createPolicy, type RuntimePolicy } from "../runtime/role-policy.ts";
import { type Snapshot, surveyStart } from "../workspace/changes.ts";
import { filesFrom, type TrialFolder, type WorkspaceFile, writeFiles } from "../workspace/folder.ts";
import { commit, git, initRepository } from "../workspace/git.ts";
import { type BlindCopy, startBlindCopy } from "./review.ts";
import type { Trial } from "./trial.ts";

const SETUP_LIMITS = { timeoutMs: 120_000, maxStdoutBytes: 16 * MIB, maxStderrBytes: 16 * MIB };

export interface Start {
  policy: RuntimePolicy;
  /** HEAD as the candidate found it. */
  base: string | undefined;
  files: Snapshot;
  /** There if the run has a reviewer. */
  blindCopy: BlindCopy | undefined;
}

/** `runId` is that of the run in which the candidate is, or was, played. */
export async function setUp(trial: Trial, runId: string): Promise<Start> {
  const { plan, arm, folder } = trial;
  const { fixture, mounts, setup } = arm.case;
  const { dry, "advisory-exclude": excluded } = plan.settings;
  await buildWorkspace(folder, fixture, [...mounts, ...skillMounts(arm, plan.participants.candidate?.adapter.skills)]);
  const policy = createPolicy(plan.runtime, "candidate", folder);
  const dated = { ...policy, env: { ...policy.env, ...gitClockOf(runId) } };
  for (const command of dry ? [] : setup) await runSetup(command, dated, trial);
  return {
    policy,
    base: fixture.kind === "inline" ? undefined : await git(folder.workspace, ["rev-parse", "HEAD"]),
    files: dry ? new Map() : surveyStart(folder.workspace),
    blindCopy: plan.participants.advisory && !dry ? await startBlindCopy(folder, excluded) : undefined,
  };
}

/** A commit that setup makes must come out the same again, or stored work could not be laid over it. */
function gitClockOf(runId: string): Record<string, string> {
  const date = runId.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z.*/, "$1-$2-$3T$4:$5:$6Z");
  return date === runId ? {} : { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
}

/** Setup is the case author's own code: it has the candidate's home, but the user's programs and network. */
async function runSetup(
  { argv, env, confinedTo }: SetupCommand,
  policy: RuntimePolicy,
  { folder, signal }: Trial,
): Promise<void> {
  const PATH = [folder.bin, process.env.PATH].join(delimiter);
  try {
    const limits = { ...policy, readOnlyRoots: [...policy.readOnlyRoots, confinedTo ?? []].flat() };
    const options = { ...SETUP_LIMITS, cwd: policy.cwd, env: { ...policy.env, PATH, ...env }, signal };
    const ended = await runProcess(confinedTo ? confined(limits, argv) : argv, options);
    if (ended.exitCode !== 0) throw new Error(describeExit(ended));
  } catch (error) {
    throw new Error(
      `The setup command \`${excerpt(argv.join(" ").replace(/^\/bin\/sh -ec /, ""))}\` ${messageOf(error)}`,
    );
  }
}

async function buildWorkspace(folder: TrialFolder, fixture: Fixture, mounts: WorkspaceFile[]): Promise<void> {
  const { workspace } = folder;
  if (fixture.kind === "inline") return writeFiles(workspace, [...filesFrom(fixture.files), ...mounts]);
  await buildHistory(workspace, fixture);
  const { files = {}, staged = [], commitFiles } = fixture;
  writeFiles(workspace, filesFrom(files));
  await stage(workspace, commitFiles ? Object.keys(files) : staged);
  if (commitFiles) await commit(workspace, "Add the fixture's files");
  writeFiles(join(workspace, ".git", "hooks"), filesFrom(fixture.hooks, true));
  writeFiles(folder.bin, filesFrom(fixture.bin, true));
  writeFiles(workspace, mounts);
  excludeFromGit(workspace, mounts);
}

async function buildHistory(workspace: string, fixture: GitFixture): Promise<void> {
  if (fixture.kind === "repository") {
    await initRepository(workspace, fixture.branch);
    // Unlike a clone, this brings no other branch, which might hold the solution, and no trace of the source's path.
    const only = ["--no-tags", "--no-write-fetch-head", "--update-shallow"];
    const env = { GIT_ALLOW_PROTOCOL: "file" };
    await git(workspace, ["fetch", "--quiet", ...only, fixture.sourceRef, fixture.head], { env });
    await git(workspace, ["reset", "--quiet", "--hard", fixture.head]);
    return;
  }
  await initRepository(workspace);
  for (const { message, files } of fixture.commits) {
    writeFiles(workspace, filesFrom(files));
    await stage(workspace, Object.keys(files));
    await commit(workspace, message);
  }
}

async function stage(workspace: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git(workspace, ["update-index", "--add", "-z", "--stdin"], { input: `${paths.join("\0")}\0` });
}

function excludeFromGit(workspace: string, mounts: WorkspaceFile[]): void {
  const excluded = mounts.filter((file) => file.isGitExcluded);
  const patterns = excluded.map(({ path }) => `/${path.replace(/[*?[\] ]/g, "\\$&")}\n`);
  mkdirSync(join(workspace, ".git", "info"), { recursive: true });
  appendFileSync(join(workspace, ".git", "info", "exclude"), patterns.join(""));
}
