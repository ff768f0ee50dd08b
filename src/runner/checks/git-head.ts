// The `git-head` check: what the candidate did to the fixture's history.
import { tryGit } from "../workspace/git.ts";
import { type Configuration, type Finding, failed, passed } from "./check-format.ts";

export async function gradeGitHead(
  { kind }: Configuration<"git-head">,
  workspace: string,
  base: string,
  signal: AbortSignal,
): Promise<Finding> {
  // Named outright, so that Git does not fall back on a repository further up.
  const ask = (...args: string[]) => tryGit(workspace, ["--git-dir=.git", ...args], { signal, timeoutMs: 30_000 });
  const found = await ask("rev-parse", "--verify", "HEAD^{commit}");
  if (found.exitCode !== 0) return failed("the workspace no longer has a readable HEAD");
  const head = found.stdout.trim();
  if (kind === "base-ancestor") {
    const isKept = (await ask("merge-base", "--is-ancestor", base, head)).exitCode === 0;
    return isKept ? passed("HEAD builds on the fixture's commit") : failed("HEAD has lost the fixture's commit");
  }
  const state = head === base ? "unchanged" : "changed";
  return state === kind ? passed(`HEAD is ${state}`) : failed(`HEAD is ${state}, but must be ${kind}`);
}
