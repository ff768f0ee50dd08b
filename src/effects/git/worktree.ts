// The git commands that can overwrite or remove files of the working tree.

import { moves } from "../programs/files.ts";
import { unknown, when } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Program } from "../table/program.ts";
import { isResolved, UNRESOLVED } from "../unresolved.ts";
import { changesWorktree, discardsWorktree, pathspecTarget, records, repositoryOf } from "./invocation.ts";

const BRANCH_PREFIX = /^(?:origin|feat|feature|fix|bugfix|hotfix|chore|release|dependabot|renovate)\//;

function discardsPaths(run: Invocation, pathspecs: string[]): void {
  records(run);
  for (const pathspec of pathspecs.length > 0 ? pathspecs : ["."]) run.discards(...pathspecTarget(run, pathspec));
}

function switches(run: Invocation, created: string | undefined, isForced: boolean): void {
  const repository = repositoryOf(run);
  const [start] = run.operands;
  if (isForced) discardsWorktree(run);
  else if (created !== undefined && start === undefined) records(run);
  else changesWorktree(run);
  const tracked = run.has("-t --track") ? start?.replace(/^[^/]*\//, "") : start;
  const isDetached = run.has("--detach") || /^(?:-|HEAD|origin\/.*|[\da-f]{7,40})$|[~^@]/.test(tracked ?? "");
  const branch = created ?? (isDetached ? UNRESOLVED : tracked);
  if (branch !== undefined) repository.switchTo(branch);
  if (created !== undefined) repository.addRef(`refs/heads/${created}`);
}

/** Git takes a lone word for a branch when there is one of that name, and else for a path. */
function namesPath(run: Invocation, word: string): boolean {
  const repository = repositoryOf(run);
  if (["heads", "tags", "remotes/origin"].some((kind) => repository.hasRef(`refs/${kind}/${word}`))) return false;
  const path = run.path(word);
  if (/^[.:/]|\*|\/$/.test(word) || (path !== null && run.disk.kind(path) !== undefined)) return true;
  // A deleted file is not on disk, and a branch that the call fetches first is not among the refs.
  return /[a-z]\.[a-z]{2,4}$/i.test(word) && !BRANCH_PREFIX.test(word);
}

export const checkout: Program = {
  valueOptions: "-b -B --orphan --conflict --pathspec-from-file",
  does(run) {
    const { operands, dashesAt } = run;
    const created = run.value("-b -B --orphan");
    const [first] = operands;
    const takesPaths = run.has("-p --patch --ours --theirs --pathspec-from-file");
    const startsWithPath = created === undefined && first !== undefined && namesPath(run, first);
    const paths = operands.slice(dashesAt ?? (startsWithPath || (takesPaths && operands.length === 1) ? 0 : 1));
    if (paths.length > 0 || takesPaths) discardsPaths(run, paths);
    else switches(run, created, run.has("-f --force"));
  },
};

export const switchBranch: Program = {
  valueOptions: "-c -C --create --force-create --orphan --conflict",
  does: (run) =>
    switches(run, run.value("-c -C --create --force-create --orphan"), run.has("-f --force --discard-changes")),
};

export const restore: Program = {
  valueOptions: "-s --source --pathspec-from-file",
  does: (run) =>
    run.has("-S --staged") && !run.has("-W --worktree") ? records(run) : discardsPaths(run, run.operands),
};

export const clean: Program = {
  valueOptions: "-e --exclude",
  dryRun: "-n --dry-run",
  does(run) {
    const needsForce = !/^(?:false|no|off|0)$/i.test(repositoryOf(run).setting("clean.requireForce") ?? "");
    if (needsForce && !run.has("-f --force") && run.args.every(isResolved)) {
      // Git then refuses, or with `-i` asks what to remove.
      when("-i --interactive", unknown)(run);
      return;
    }
    // Only untracked files go, so even a folder that is named may stay.
    for (const pathspec of run.operands.length > 0 ? run.operands : ["."]) {
      run.destroys(...pathspecTarget(run, pathspec));
    }
  },
};

export const remove: Program = {
  dryRun: "-n --dry-run",
  does(run) {
    records(run);
    for (const pathspec of run.has("--cached") ? [] : run.operands) {
      const [word, reach] = pathspecTarget(run, pathspec);
      // Without force, git removes only what a commit still holds.
      const isTree = word === pathspec && run.has("-r");
      if (run.has("-f --force") && (isTree || reach === "within")) run.destroys(word, isTree ? "tree" : reach);
      else run.deletes(word, isTree ? "tree" : reach);
    }
  },
};

export const move: Program = { dryRun: "-n --dry-run", does: [records, moves] };

export const worktree: Program = {
  subcommands: {
    list: (run) => run.reads(),
    add: {
      valueOptions: "-b -B --reason",
      does(run) {
        const [folder = UNRESOLVED, start] = run.operands;
        records(run);
        run.writes(folder, "within");
        linkWorktree(run, folder, run.value("-b -B") ?? start ?? UNRESOLVED);
      },
    },
    remove(run) {
      records(run);
      for (const folder of run.operands) run[run.has("-f --force") ? "destroys" : "deletes"](folder, "tree");
    },
    move: [records, moves],
    "prune|lock|unlock|repair": { dryRun: "-n --dry-run", does: records },
  },
};

function linkWorktree(run: Invocation, folder: string, branch: string): void {
  const root = run.path(folder);
  const { gitDir } = repositoryOf(run);
  if (root === null || !isResolved(gitDir)) return;
  const ownDir = `${gitDir}/worktrees/${root.split("/").at(-1)}`;
  run.disk.madeFolder(root);
  run.disk.wroteFile(`${root}/.git`, `gitdir: ${ownDir}`);
  run.disk.wroteFile(`${ownDir}/commondir`, gitDir);
  run.disk.wroteFile(`${ownDir}/HEAD`, `ref: refs/heads/${branch}`);
}
