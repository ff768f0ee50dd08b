// The git commands that list or change branches, tags, remotes and settings, depending on their arguments.

import { reads } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { mayDisableHooks } from "./hooks.ts";
import { commitsOf, deletesRef, records, repositoryOf, setsRef } from "./invocation.ts";
import { asksRemote, fetches } from "./remotes.ts";

const FILTERS = "--contains --no-contains --merged --no-merged --points-at";

/** Without force, git deletes only a branch that is merged. A remote-tracking branch can be fetched again. */
const deletesBranches: Behaviour = (run) => {
  const isForced = run.has("-D -f --force");
  records(run);
  for (const name of run.operands) {
    const loss = isForced && !run.has("-r --remotes") ? commitsOf(run, `refs/heads/${name}`) : undefined;
    deletesRef(run, name, loss, isForced);
  }
};

/** Renames or copies a branch over any that has the new name. */
function replacesBranch(run: Invocation): void {
  setsRef(run, `refs/heads/${run.operands.at(-1)}`, run.operands.at(-2), true);
}

export const branch: Program = {
  valueOptions: "--sort --format -u --set-upstream-to",
  does(run) {
    const repository = repositoryOf(run);
    const isListing = run.has(`-l --list -a --all -r --remotes --show-current ${FILTERS}`) || run.operands.length === 0;
    const isChange = run.has("-m -M --move -c -C --copy -u --set-upstream-to --unset-upstream --edit-description");
    const [name, start] = run.operands;
    if (run.has("-d -D --delete")) deletesBranches(run);
    else if (isListing && !run.has("-u --set-upstream-to --unset-upstream --edit-description")) run.reads();
    else if (run.has("-M -C") || (run.has("-m --move -c --copy") && run.has("-f --force"))) replacesBranch(run);
    else if (isChange) records(run);
    else setsRef(run, `refs/heads/${name}`, start, run.has("-f --force"));
    const renamesCurrent =
      run.has("-m -M --move") && (run.operands.length === 1 || run.operands[0] === repository.branch);
    if (renamesCurrent) repository.switchTo(run.operands.at(-1) ?? UNRESOLVED);
  },
};

export const tag: Program = {
  valueOptions: "-m --message -F --file -u --local-user --sort --format",
  does(run) {
    const [name, start] = run.operands;
    if (run.has("-d --delete")) {
      for (const each of run.operands) deletesRef(run, each, commitsOf(run, `refs/tags/${each}`), false);
    } else if (run.has(`-l --list -n -v --verify ${FILTERS}`) || name === undefined) run.reads();
    else setsRef(run, `refs/tags/${name}`, start, run.has("-f --force"));
  },
};

const setsUrl: Behaviour = (run) => {
  const [name, url] = run.operands;
  records(run);
  if (url !== undefined) repositoryOf(run).configure(`remote.${name}.${run.has("--push") ? "pushurl" : "url"}`, url);
  if (run.has("-f --fetch")) asksRemote(run);
};

export const remote: Program = {
  valueOptions: "-t -m",
  subcommands: {
    "get-url": reads,
    show: (run) => (run.operands.length === 0 || run.has("-n") ? run.reads() : asksRemote(run)),
    "add|set-url": setsUrl,
    "remove|rm|rename|set-head|set-branches": records,
    "update|prune": { dryRun: "-n --dry-run", does: fetches },
  },
};

const configures: Behaviour = (run) => {
  const [key, value] = run.operands;
  const file = run.value("-f --file");
  if (file !== undefined) run.writes(file);
  else if (run.has("--global")) {
    run.writes(`${run.disk.home}/.gitconfig`, "file", run.readFile(`${run.disk.home}/.gitconfig`));
  } else if (run.has("--system")) run.writes("/etc/gitconfig");
  else records(run);
  mayDisableHooks(run);
  if (file === undefined && key !== undefined && value !== undefined) repositoryOf(run).configure(key, value);
};

export const config: Program = {
  valueOptions: "-f --file --type --default --blob",
  subcommands: { "get|list": reads, "set|unset|rename-section|remove-section|edit": configures },
  otherwise(run) {
    const isChange = run.has("--unset --unset-all --add --replace-all --rename-section --remove-section");
    const isQuery = run.has("--get --get-all --get-regexp --get-urlmatch --get-color") || run.operands.length === 1;
    (isChange || !isQuery ? configures : reads)(run);
  },
};
