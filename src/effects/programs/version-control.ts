// What the version control systems other than git, and the tools that stack git branches, do.
import { contacts, destroysRemote, downloads, pushes, reads, uploads, when, writesHere } from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";

/** Throws away what has not been committed in the files that are named, or in all. */
const discardsChanges: Behaviour = (run) => {
  for (const word of run.operands.length > 0 ? run.operands : ["."]) {
    run.discards(word, run.isFolder(word) ? "within" : "file");
  }
};

const discardsAll: Behaviour = (run) => run.discards(".", "within");
const removesUntracked: Behaviour = (run) => run.destroys(".", "within");

const removesNamed: Behaviour = (run) => {
  for (const word of run.operands) run.deletes(word, run.isFolder(word) ? "tree" : "file");
};

const SHOWS = "status|st|diff|log|show|cat|blame|annotate|info|root";

const mercurial: Program = {
  valueOptions: "-r --rev -m --message -R --repository -I -X --config",
  chdir: "--cwd",
  dryRun: "-n --dry-run",
  subcommands: {
    [`${SHOWS}|summary|heads|id|files|paths|branches|tags`]: reads,
    "add|addremove|commit|ci|amend|merge|rebase|graft|init|shelve|unshelve": writesHere,
    "update|up|checkout|co|goto": when("-C --clean", discardsAll, writesHere),
    "remove|rm": removesNamed,
    revert: discardsChanges,
    "strip|rollback": discardsAll,
    "purge|clean": when("-p --print", reads, removesUntracked),
    "incoming|outgoing": contacts,
    "pull|clone": downloads,
    push: pushes,
  },
};

const subversion: Program = {
  valueOptions: "-r --revision -m --message --depth --username --password",
  subcommands: {
    [`${SHOWS}|list|ls`]: reads,
    "add|resolve|merge": writesHere,
    "update|up|checkout|co|switch|export": downloads,
    "delete|del|remove|rm": when("-m --message", (run) => run.deletesRemote(), removesNamed),
    revert: discardsChanges,
    cleanup: when("--remove-unversioned --remove-ignored", removesUntracked, writesHere),
    "commit|ci|import": pushes,
  },
};

/** Jujutsu records every state, so even what is abandoned can be brought back. */
const jujutsu: Program = {
  valueOptions: "-r --revisions -m --message -R --repository",
  subcommands: {
    [`${SHOWS}|evolog|op log|bookmark list|file list|file show`]: reads,
    "new|describe|desc|commit|edit|squash|split|rebase|abandon|restore|undo|bookmark|git init": writesHere,
    "git fetch|git clone": downloads,
    "git push": pushes,
  },
};

export const versionControl: Table = {
  hg: mercurial,
  svn: subversion,
  jj: jujutsu,
  gt: { subcommands: { "submit|s|ss": pushes, "sync|get": downloads, "log|ls|ll|info": reads } },
  dvc: {
    subcommands: {
      push: uploads,
      "pull|fetch": downloads,
      "add|init": writesHere,
      "status|diff": reads,
      gc: when("-c --cloud", destroysRemote, (run) => run.deletes(".dvc/cache", "within")),
    },
  },
};
