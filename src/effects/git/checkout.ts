// Finds the git checkout that holds a path, by reading `.git` as git does.
import type { Facts } from "../facts.ts";
import { childOf, foldersUpFrom, resolvePath } from "../paths.ts";

export interface Checkout {
  root: string;
  /** This checkout's own files, such as HEAD and the index. */
  gitDir: string;
  /** The files that all worktrees of the repository share, such as refs and config. */
  commonDir: string;
}

export function checkoutOf(path: string, facts: Facts): Checkout | undefined {
  for (const root of foldersUpFrom(path)) {
    const gitDir = gitDirIn(root, facts);
    if (!gitDir) continue;
    const common = facts.readFile(childOf(gitDir, "commondir"))?.trim();
    return { root, gitDir, commonDir: (common && resolvePath(common, gitDir, facts)) || gitDir };
  }
  return undefined;
}

/** In a linked worktree or a submodule, `.git` is a file that names the real folder. */
function gitDirIn(root: string, facts: Facts): string | null | undefined {
  const dotGit = childOf(root, ".git");
  // An empty folder is no repository: Codex's sandbox leaves one in place while a command runs.
  if (facts.kind(dotGit) === "folder") return facts.kind(childOf(dotGit, "HEAD")) && dotGit;
  const named = /^gitdir: (.+)/.exec(facts.readFile(dotGit) ?? "")?.[1];
  return named && resolvePath(named.trim(), root, facts);
}
