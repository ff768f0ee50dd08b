// What git does.

import { secretsBelow, secretsIn, secretsReached } from "../credentials.ts";
import { maySkipHooks } from "../git/hooks.ts";
import {
  changesWorktree,
  commitsOf,
  deletesRef,
  discardsHistory,
  discardsInSubmodules,
  discardsWorktree,
  mergesOrAborts,
  records,
  repositoryOf,
  revisionOf,
  setsRef,
  useRepository,
} from "../git/invocation.ts";
import { branch, config, remote, tag } from "../git/refs.ts";
import { asksRemote, clone, createsRepository, FETCH_OPTIONS, fetches, push, readsRemote } from "../git/remotes.ts";
import { normalKey, Repository, type Setting } from "../git/repository.ts";
import {
  add,
  checkout,
  clean,
  commitsChanges,
  move,
  remove,
  reset,
  restore,
  stash,
  switchBranch,
  worktree,
} from "../git/worktree.ts";
import type { Loss } from "../loss.ts";
import { reportDiff } from "../patch.ts";
import { baseName } from "../paths.ts";
import { quoteWords, splitWords } from "../shell/quoting.ts";
import {
  changesRemote,
  contacts,
  pushes,
  reads,
  runsCodeIn,
  skipsChecks,
  when,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { type Behaviour, entryNamed, type Program, type Table } from "../table/program.ts";
import { shows } from "../table/secrets.ts";
import { handsTo, hasOperands } from "../table/tools.ts";
import { UNRESOLVED } from "../unresolved.ts";

const MESSAGE_OPTIONS = "-m --message -F --file";

const contactsOrigin: Behaviour = (run) => readsRemote(run);

const runsInEach: Behaviour = (run) => run.runsScript(run.operands.join(" "), { cwd: UNRESOLVED, hidesStatus: true });

const appliesDiff: Behaviour = (run) => {
  const [file = "-"] = run.operands;
  reportDiff(file === "-" ? run.stdin : run.readFile(file), Number(run.value("-p") ?? 1), run);
};

const stagesSecrets: Behaviour = (run) => {
  const folders = run.operands.length === 0 && run.has("-A --all") ? ["."] : run.operands;
  // Without force, git passes over the ignored files in a folder, and credentials are nearly always among those.
  const forced = run.has("-f --force") ? folders.flatMap((folder) => secretsBelow(run, folder, true)) : [];
  for (const secret of [...secretsIn(run, run.operands), ...forced]) run.add(secret);
};

/** For a search that leaves the tracked files. */
const searchesAll: Behaviour = (run) => {
  if (run.has("-l -L -c -q --name-only --count --quiet --exclude-standard")) return;
  const patterns = run.has("-e") ? run.values("-e") : run.operands.slice(0, 1);
  run.printsFrom(secretsReached(run, ".", { patterns, ignoresCase: run.has("-i"), seesAll: true }));
};

const showsVersions: Behaviour = (run) => {
  const showsText = run.step.operation !== "git log" || run.has("-p --patch");
  if (!showsText || run.has("--stat --name-only --name-status --numstat --quiet")) return;
  const files = run.operands.map((word) => word.replace(/^[^:]*:(?!\()/, "")).filter((word) => !/^[!^]/.test(word));
  const isHidden = (file: string) => comparesWorktree(run) && !repositoryOf(run).mayTrack(baseName(file));
  shows(
    run,
    files.filter((file) => secretsIn(run, [file]).length > 0 && !isHidden(file)),
  );
};

/** Such a diff shows nothing of a file that git does not track. An older commit may still hold it. */
function comparesWorktree(run: Invocation): boolean {
  const isRevision = (word: string, at: number) =>
    word !== "HEAD" &&
    (at < (run.dashesAt ?? 0) || /\w\.\.|[~^:]|^[\da-f]{7,}$|^(?:origin\/|main$|master$)/.test(word));
  return (
    run.step.operation === "git diff" && !run.has("--no-index --cached --staged") && !run.operands.some(isRevision)
  );
}

const commits: Behaviour = (run) => {
  const repository = repositoryOf(run);
  run.add({ tag: "commit", ...repository.onBranch(repository.branch) });
};

const commitsAgain = when("-n --no-commit --abort --quit --show-current-patch", [], [commits, maySkipHooks]);

const deletesNamedRef: Behaviour = (run) => {
  const [ref = ""] = run.operands;
  const stashes: Loss = { kind: "stashes", root: repositoryOf(run).root, which: "all" };
  deletesRef(run, ref, ref === "refs/stash" ? stashes : commitsOf(run, ref), true);
};

const movesNamedRef: Behaviour = (run) => setsRef(run, revisionOf(run, run.operands[0]), run.operands[1], true);

const holdsOperands: Behaviour = (run) => {
  for (const revision of run.operands) run.shifts({ kind: "hold", root: repositoryOf(run).root, revision });
};

function printsFact(fact: (run: Invocation) => string | null | false): Behaviour {
  return (run) => {
    run.reads();
    run.prints(`${fact(run) || UNRESOLVED}\n`);
  };
}

const printsBranch = (asked: string) => (run: Invocation) => run.args.join(" ") === asked && repositoryOf(run).branch;

const SUBCOMMANDS: Table = {
  "status|blame|annotate|describe|shortlog|ls-files|ls-tree|rev-list|merge-base|name-rev|show-ref": reads,
  "for-each-ref|diff-tree|diff-files|diff-index|check-ignore|check-attr|check-ref-format|check-mailmap|cherry": reads,
  "count-objects|fsck|verify-commit|verify-tag|verify-pack|var|version|help|whatchanged|range-diff|merge-tree": reads,
  "show-branch|show-index|patch-id|stripspace|interpret-trailers|fast-export|request-pull|upload-pack": reads,
  grep: { valueOptions: "-e -f -A -B -C -m", does: [reads, when("--no-index --no-exclude-standard", searchesAll, [])] },
  "diff|log|show": { valueOptions: "--output -S -G --grep", does: [reads, writesOption("--output"), showsVersions] },
  "cat-file": [reads, when("-e -s -t", [], showsVersions)],
  "rev-parse": printsFact((run) =>
    run.args.join(" ") === "--show-toplevel" ? repositoryOf(run).root : printsBranch("--abbrev-ref HEAD")(run),
  ),
  "symbolic-ref": when(
    (run) => run.operands.length > 1 || run.has("-d --delete"),
    records,
    printsFact(printsBranch("--short HEAD")),
  ),
  difftool: { valueOptions: "-x --extcmd -t --tool", does: [reads, runsCodeIn("-x --extcmd")] },
  "hash-object": when("-w", records),
  archive: { valueOptions: "-o --output --format --prefix", does: [reads, writesOption("-o --output")] },
  "format-patch": when("--stdout", reads, writesHere),
  bundle: { subcommands: { create: (run) => run.writes(run.operands[0] ?? "") }, otherwise: reads },

  "add|stage": { ...add, prepare: stagesSecrets },
  commit: {
    valueOptions: `${MESSAGE_OPTIONS} -C -c --author --date --fixup --squash --trailer`,
    dryRun: "--dry-run --short --porcelain",
    does: [records, commits, commitsChanges, when("-n", skipsChecks, maySkipHooks)],
  },
  "update-index": [records, when("--add", stagesSecrets, [])],
  "write-tree|commit-tree|mktree|mktag|pack-refs|repack|maintenance|commit-graph": records,
  replace: when((run) => run.operands.length === 0 || run.has("-l --list"), reads, records),
  rerere: { subcommands: { "status|diff|remaining": reads }, does: records, otherwise: records },
  "fast-import|index-pack|pack-objects|unpack-objects|update-server-info|multi-pack-index": records,
  notes: { valueOptions: `${MESSAGE_OPTIONS} --ref`, subcommands: { "list|show": reads }, otherwise: records },
  init: {
    valueOptions: "-b --initial-branch --template",
    does(run) {
      const [folder = "."] = run.operands;
      createsRepository(run, folder)?.switchTo(run.value("-b --initial-branch") ?? UNRESOLVED);
      run.writes(run.has("--bare") ? folder : `${folder}/.git`, "within");
    },
  },
  branch: { ...branch, prepare: when("--show-current", printsFact(printsBranch("--show-current")), []) },
  tag,
  remote,
  config,
  "update-ref": {
    valueOptions: "-m",
    does: when("-d", deletesNamedRef, when(hasOperands, movesNamedRef, records)),
  },

  checkout,
  switch: switchBranch,
  restore,
  clean,
  worktree,
  rm: remove,
  mv: move,
  reset,
  "read-tree": when("-u", when("--reset", discardsWorktree, changesWorktree), records),
  "checkout-index": when("-f --force", discardsWorktree, changesWorktree),
  "cherry-pick|revert|am": { valueOptions: MESSAGE_OPTIONS, does: [mergesOrAborts, commitsAgain] },
  merge: { valueOptions: MESSAGE_OPTIONS, does: [mergesOrAborts, maySkipHooks, when("--squash", [], holdsOperands)] },
  "mergetool|merge-file": changesWorktree,
  rebase: {
    valueOptions: "-x --exec --onto -s -X",
    does: [mergesOrAborts, runsCodeIn("-x --exec"), when("--no-verify", skipsChecks, [])],
  },
  apply: {
    valueOptions: "-p --directory --exclude --include",
    does: when(
      (run) => run.has("--check --stat --numstat --summary") && !run.has("--apply"),
      reads,
      when("--cached", records, appliesDiff),
    ),
  },
  stash,
  bisect: {
    subcommands: {
      "log|view|visualize|terms": reads,
      run: { optionsEndAt: 0, does: [changesWorktree, (run) => run.runs(run.operands, { hidesStatus: true })] },
    },
    otherwise: changesWorktree,
  },
  "sparse-checkout": { subcommands: { "list|check-rules": reads }, otherwise: changesWorktree },

  reflog: {
    subcommands: { "expire|delete|drop": { dryRun: "-n --dry-run", does: discardsHistory } },
    otherwise: reads,
  },
  gc: when((run) => /^(?:now|all)$/.test(run.value("--prune") ?? ""), discardsHistory, records),
  prune: { dryRun: "-n --dry-run", does: discardsHistory },
  "filter-branch|filter-repo": when("--analyze", records, [discardsHistory, changesWorktree]),

  "push|send-pack": push,
  "svn|p4": { subcommands: { "dcommit|submit": pushes, "fetch|sync|rebase|clone": [contacts, changesWorktree] } },
  clone,
  fetch: { valueOptions: FETCH_OPTIONS, does: fetches },
  pull: { valueOptions: `${FETCH_OPTIONS} -s -X`, does: [asksRemote, changesWorktree] },
  // Here `-h` stands for `--heads`.
  "ls-remote": { help: "", does: when("--get-url", reads, asksRemote) },
  review: when("-l --list -d --download", contacts, pushes),
  "send-email": changesRemote,
  submodule: {
    subcommands: {
      "status|summary": reads,
      "init|sync|set-url|set-branch|absorbgitdirs": records,
      add: { valueOptions: "-b --branch --name --depth", does: [asksRemote, changesWorktree] },
      update: [when("-N --no-fetch", [], contacts), when("-f --force", discardsInSubmodules(false), changesWorktree)],
      deinit: when("-f --force", discardsInSubmodules(true), changesWorktree),
      foreach: { optionsEndAt: 0, does: runsInEach },
    },
  },
  subtree: {
    valueOptions: "-P --prefix -m -b",
    subcommands: { push, "add|pull": [asksRemote, changesWorktree], merge: changesWorktree, split: records },
  },
  lfs: {
    subcommands: {
      "ls-files|status|env|version|locks": reads,
      "install|uninstall|prune": records,
      "untrack|checkout": changesWorktree,
      track: when(hasOperands, changesWorktree),
      "fetch|pull": [contactsOrigin, changesWorktree],
      "migrate import|migrate export": discardsHistory,
      push,
    },
  },
};

const commands: Program = { abbreviates: true, help: "-h", subcommands: SUBCOMMANDS };

function openRepository(run: Invocation): Repository {
  const overrides = run.values("-c").map((setting): Setting => {
    const [key = "", value = "true"] = setting.split(/=(.*)/s, 2);
    return [normalKey(key), value];
  });
  const folder = (word: string | undefined) => (word === undefined ? undefined : (run.path(word) ?? UNRESOLVED));
  const gitDir = folder(run.value("--git-dir") ?? run.variable("GIT_DIR"));
  const root = folder(run.value("--work-tree") ?? run.variable("GIT_WORK_TREE"));
  return new Repository(run.cwd, run.disk, overrides, { ...(gitDir && { gitDir }), ...(root && { root }) });
}

const COMMAND_SETTING = /^(?:core\.(?:pager|editor|sshCommand|fsmonitor)|sequence\.editor|diff\.external)=(.*)/is;
const COMMAND_VARIABLES = ["GIT_SSH_COMMAND", "GIT_PAGER", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_EXTERNAL_DIFF"];

/** Git may start the commands that this call gives it as its pager, editor or ssh. */
function runsGivenCommands(run: Invocation): void {
  const settings = run.values("-c").map((setting) => COMMAND_SETTING.exec(setting)?.[1]);
  for (const code of [...settings, ...COMMAND_VARIABLES.map((name) => run.env.get(name))]) {
    if (code) run.runsScript(code, { hidesStatus: true, stdin: null });
  }
}

/** Git's own options come before the subcommand, where some of them mean something else. */
function runsSubcommand(run: Invocation): void {
  const [name, ...rest] = run.operands;
  const repository = openRepository(run);
  const alias = name === undefined || entryNamed(SUBCOMMANDS, name) ? undefined : repository.setting(`alias.${name}`);
  useRepository(run, repository);
  runsGivenCommands(run);
  if (alias === undefined) {
    run.continuesAs(commands, run.operands);
    return;
  }
  const how = { via: `the git alias "${name}"`, once: `git alias ${name}` };
  const settings = run.values("-c").flatMap((setting) => ["-c", setting]);
  if (alias.startsWith("!")) {
    run.runsScript(`${alias.slice(1)} ${quoteWords(rest)}`, {
      ...how,
      cwd: repository.root,
      positional: ["git", ...rest],
    });
  } else run.runs(["git", ...settings, ...splitWords(alias), ...rest], how);
}

/** Git's own folder holds a program for each subcommand. */
const standsAlone: Program = {
  optionStyle: "none",
  does: (run) => run.runs(["git", run.step.program?.replace("git-", "") ?? "", ...run.args]),
};

export const git: Table = {
  "git-push|git-reset|git-clean|git-checkout|git-restore|git-branch|git-stash|git-filter-repo|git-lfs": standsAlone,
  bfg: discardsHistory,
  hub: handsTo("git"),
  git: {
    valueOptions: "-c --git-dir --work-tree --namespace --config-env --attr-source",
    chdir: "-C",
    optionsEndAt: 0,
    does: runsSubcommand,
  },
};
