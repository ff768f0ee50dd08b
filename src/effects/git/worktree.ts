// The git commands that can overwrite or remove files of the working tree.

import { ALL_UNTRACKED, CONTENT, type Loss, NOTHING, type Sweep } from "../loss.ts";
import { baseName } from "../paths.ts";
import { moves } from "../programs/files.ts";
import { unknown, when } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program } from "../table/program.ts";
import { isResolved, resolvedOrNull, UNRESOLVED } from "../unresolved.ts";
import {
  changesWorktree,
  commitsOf,
  deletesRef,
  discardsEdits,
  editsInSubmodules,
  headOf,
  pathspecTarget,
  patternOf,
  records,
  repositoryOf,
  revisionOf,
  setsRef,
  shelves,
  unstages,
} from "./invocation.ts";

const BRANCH_PREFIX = /^(?:origin|feat|feature|fix|bugfix|hotfix|chore|release|dependabot|renovate)\//;

const IGNORED_FILES: Loss = { kind: "untracked", ...ALL_UNTRACKED, takesUntracked: false, takesIgnored: true };

const CONFLICT_MARKER = /^<{7} /m;

function discardsPaths(run: Invocation, pathspecs: string[], source: string | undefined): void {
  records(run);
  for (const pathspec of pathspecs.length > 0 ? pathspecs : ["."]) {
    // To take a side in a file that is still in conflict is an ordinary edit. A resolved one holds work.
    if (run.has("--ours --theirs") && CONFLICT_MARKER.test(run.readFile(pathspec) ?? "")) {
      run.overwrites(pathspec);
      continue;
    }
    const loss: Loss = {
      kind: "edits",
      ...(source && { source: resolvedOrNull(source) }),
      ...patternOf(run, pathspec),
    };
    run.discards(...pathspecTarget(run, pathspec), [loss, ...editsInSubmodules(run)]);
  }
}

function switches(run: Invocation, created: string | undefined, isForced: boolean): void {
  const repository = repositoryOf(run);
  const [start] = run.operands;
  if (created !== undefined) setsRef(run, `refs/heads/${created}`, start, run.has("-B -C --force-create"));
  if (isForced) discardsEdits(run, start ?? "HEAD");
  else if (created === undefined || start !== undefined) changesWorktree(run);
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
    if (paths.length > 0 || takesPaths) discardsPaths(run, paths, paths.length < operands.length ? first : undefined);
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
  does(run) {
    const isStaged = run.has("-S --staged");
    if (isStaged && !run.has("-W --worktree")) unstages(run, run.operands);
    else discardsPaths(run, run.operands, run.value("-s --source") ?? (isStaged ? "HEAD" : undefined));
  },
};

export const reset: Behaviour = (run) => {
  const [target] = run.operands;
  const commits = target === undefined ? [] : [commitsOf(run, headOf(run), revisionOf(run, target))];
  if (run.has("--hard --merge")) discardsEdits(run, revisionOf(run, target), ...commits);
  else if (run.has("--keep")) changesWorktree(run);
  else resetsIndex(run, commits[0]);
};

function resetsIndex(run: Invocation, commits: ReturnType<typeof commitsOf> | undefined): void {
  const { operands, dashesAt } = run;
  const paths = operands.slice(dashesAt ?? (namesPath(run, operands[0] ?? "HEAD") ? 0 : 1));
  if (commits && paths.length === 0) {
    run.writes(repositoryOf(run).gitDir, "within", UNRESOLVED, [commits]);
    run.shifts({ ...commits, kind: "uncommit" });
  }
  if (run.has("--soft")) records(run);
  else unstages(run, paths);
}

export const add: Program = {
  dryRun: "-n --dry-run",
  does(run) {
    const pathspecs =
      run.operands.length === 0 && run.has("-A --all -u --update") ? [repositoryOf(run).root] : run.operands;
    records(run);
    shelves(run, "stage", pathspecs, run.has("-u --update") ? undefined : ALL_UNTRACKED);
  },
};

export const commitsChanges: Behaviour = (run) =>
  shelves(run, "commit", run.has("-a --all") ? [repositoryOf(run).root] : run.operands);

function stashes(run: Invocation, pathspecs: string[]): void {
  if (pathspecs.length === 0) changesWorktree(run);
  else records(run);
  for (const pathspec of pathspecs) run.writes(...pathspecTarget(run, pathspec));
  const takesIgnored = run.has("-a --all");
  const sweep = takesIgnored || run.has("-u --include-untracked") ? { ...ALL_UNTRACKED, takesIgnored } : undefined;
  const taken = pathspecs.length > 0 ? pathspecs : [repositoryOf(run).root];
  shelves(run, "stash", run.has("-p --patch -S --staged") ? [] : taken, sweep);
}

const stashesOperands: Behaviour = (run) => stashes(run, run.operands);

function stashNamed(run: Invocation): string | null {
  const word = run.operands[run.step.operation === "git stash branch" ? 1 : 0];
  return resolvedOrNull((word ?? "0").replace(/^\d+$/, "stash@{$&}"));
}

function unstashes(...kinds: ("unstash" | "drop")[]): Behaviour {
  return (run) => {
    changesWorktree(run);
    for (const kind of kinds) run.shifts({ kind, root: repositoryOf(run).root, which: stashNamed(run) });
  };
}

function dropsStashes(run: Invocation, which: string | null): void {
  const { root } = repositoryOf(run);
  deletesRef(run, "stash", { kind: "stashes", root, which }, true);
  run.shifts({ kind: "drop", root, which });
}

export const stash: Program = {
  valueOptions: "-m --message",
  subcommands: {
    "list|show": (run) => run.reads(),
    "create|store": records,
    apply: unstashes("unstash"),
    "pop|branch": unstashes("unstash", "drop"),
    save: (run) => stashes(run, []),
    push: stashesOperands,
    drop: (run) => dropsStashes(run, stashNamed(run)),
    clear: (run) => dropsStashes(run, "all"),
  },
  does: stashesOperands,
  otherwise: stashesOperands,
};

function sweepOf(run: Invocation): Sweep {
  const isOnlyIgnored = run.has("-X");
  const excluded = run.values("-e --exclude");
  const isForcedTwice =
    run.args
      .filter((word) => /^-\w|^--force$/.test(word))
      .join("")
      .split("f").length > 2;
  return {
    takesUntracked: !isOnlyIgnored || excluded.length > 0,
    takesIgnored: run.has("-x -X"),
    entersFolders: run.has("-d") || run.operands.length > 0,
    ...(isForcedTwice && { entersRepositories: true }),
    // `-e` adds to what git ignores, so with `-X` it takes more. A `!` can lift any other pattern.
    spared: isOnlyIgnored || excluded.some((pattern) => pattern.startsWith("!")) ? [] : excluded,
  };
}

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
      run.destroys(...pathspecTarget(run, pathspec), [
        { kind: "untracked", ...sweepOf(run), ...patternOf(run, pathspec) },
      ]);
    }
  },
};

export const remove: Program = {
  dryRun: "-n --dry-run",
  does(run) {
    if (run.has("--cached")) return unstages(run, run.operands);
    records(run);
    for (const pathspec of run.operands) {
      const [word, reach] = pathspecTarget(run, pathspec);
      // Without force, git removes only what a commit still holds.
      const isTree = word === pathspec && run.has("-r");
      const isForced = run.has("-f --force");
      const edits: Loss = { kind: "edits", source: "HEAD", ...patternOf(run, pathspec) };
      const loses: Loss[] = isForced ? [edits, { kind: "submodules", areRemoved: true }] : NOTHING;
      if (isForced && (isTree || reach === "within")) run.destroys(word, isTree ? "tree" : reach, loses);
      else run.deletes(word, isTree ? "tree" : reach, loses);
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
      for (const word of run.operands) {
        const folder = worktreeNamed(run, word);
        // Commits that are made there on no branch go with it.
        const commits = isResolved(folder) ? [commitsOf(run, `worktrees/${baseName(folder)}/HEAD`)] : [];
        if (run.has("-f --force")) run.destroys(folder, "tree", [...CONTENT, ...commits]);
        // Git refuses when there are changes, but does not count ignored files among them.
        else run.deletes(folder, "tree", [IGNORED_FILES, ...commits]);
      }
    },
    move: [records, moves],
    "prune|lock|unlock|repair": { dryRun: "-n --dry-run", does: records },
  },
};

/** Git also knows a worktree by the end of its path. */
function worktreeNamed(run: Invocation, word: string): string {
  const link = run.readFile(`${repositoryOf(run).gitDir}/worktrees/${baseName(word)}/gitdir`)?.trim();
  return link?.endsWith(`/${word}/.git`) && link.startsWith("/") ? link.slice(0, -"/.git".length) : word;
}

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
