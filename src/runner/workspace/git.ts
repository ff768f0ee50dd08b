// Git as the runner uses it: without the user's settings, with a fixed author and clock.
import { excerpt } from "../../formats/printable.ts";
import type { ProcessResult } from "../../hosts/headless/headless-host.ts";
import { type ProcessOptions, runProcess } from "../isolation/process-group.ts";

const NAME = "Evaluation";
const EMAIL = "evaluation@example.invalid";
const DATE = "2000-01-01T00:00:00Z";

export const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
};

const ENVIRONMENT = {
  ...GIT_IDENTITY,
  GIT_AUTHOR_DATE: DATE,
  GIT_COMMITTER_DATE: DATE,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  // A candidate can write to its repository: nothing in there may start a program or fake its history.
  GIT_ALLOW_PROTOCOL: "",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_GRAFT_FILE: "/dev/null",
};

const SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "maintenance.auto=false", "gc.auto=0"];

type GitOptions = Partial<Pick<ProcessOptions, "input" | "env" | "signal" | "timeoutMs">>;

export function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<ProcessResult> {
  const env = { ...ENVIRONMENT, PATH: process.env.PATH, ...options.env };
  const argv = ["git", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
  return runProcess(argv, { timeoutMs: 300_000, ...options, cwd, env });
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(cwd, args, options);
  if (exitCode !== 0) throw new Error(`git ${args[0]} failed in ${cwd}: ${excerpt(stderr, 300)}`);
  return stdout.trim();
}

export async function initRepository(folder: string, branch = "main"): Promise<void> {
  await git(folder, ["init", "--quiet", "--template=", `--initial-branch=${branch}`]);
}

export async function commit(folder: string, message: string): Promise<void> {
  await git(folder, ["commit", "--quiet", "--allow-empty", "--file=-"], { input: message });
}
