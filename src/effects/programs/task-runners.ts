// What the programs that run a project's named tasks do.

import { matchesGlob } from "../shell/globs.ts";
import {
  contacts,
  fillsCache,
  installs,
  installsGlobally,
  publishes,
  pushes,
  reads,
  uninstallsGlobally,
  unknown,
  when,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { launchesEach, launchesFirst } from "../table/test-runs.ts";
import { hasOperands } from "../table/tools.ts";
import { runsRecipes } from "../tasks/just.ts";
import { makes } from "../tasks/make.ts";
import { runsTasks } from "../tasks/mise.ts";
import { FILTERS, nearestPackage, runsScriptIn, selectedPackages } from "../tasks/package-scripts.ts";

const task: Program = { dryRun: "-n --dry-run", optionsEndAt: 0, does: [launchesFirst, runsTasks] };

const mise: Program = {
  valueOptions: "-E --env -j --jobs",
  chdir: "-C --cd",
  subcommands: {
    "run|r|tasks run|watch": task,
    "exec|x": {
      valueOptions: "-c --command",
      does: (run) =>
        run.has("-c --command")
          ? run.runsScript(run.value("-c --command"))
          : run.runs(run.operands.slice(run.dashesAt)),
    },
    "install|i|upgrade|up": when(hasOperands, installsGlobally, fillsCache),
    "use|u|self-update|plugins install|plugins add": installsGlobally,
    "uninstall|prune|implode|cache clear": uninstallsGlobally,
    "ls|list|current|which|where|env|doctor|tasks|config|settings|plugins|activate|version|help|registry": reads,
    "ls-remote|latest|outdated": contacts,
    "trust|reshim|set|unset|settings set": writesElsewhere,
  },
  otherwise: task,
};

/** npm-run-all takes the names of scripts, or patterns for them. */
const runsMatchingScripts: Behaviour = (run) => {
  const found = nearestPackage(run.cwd, run.disk);
  for (const [pattern = "", ...args] of run.operands.map((word) => word.split(" "))) {
    const names = Object.keys(found?.scripts ?? {}).filter((name) => matchesGlob(name, pattern));
    const forwarded = args.filter((word) => word !== "--");
    if (found === undefined || names.length === 0) run.unknown();
    else for (const name of names) runsScriptIn(run, [found], name, forwarded);
  }
};

/** Turbo and Lerna run a script in every member of the workspace, or in those that are selected. */
function runsInMembers(run: Invocation, names: string[], args: string[] = []): void {
  run.addOptions([{ name: "--recursive" }]);
  const members = selectedPackages(run);
  for (const name of names) runsScriptIn(run, members, name.replace(/^.*#/, ""), args);
}

const runsEachTask: Behaviour = (run) => {
  const end = run.dashesAt ?? run.operands.length;
  runsInMembers(run, run.operands.slice(0, end), run.operands.slice(end));
};

const runsConcurrently: Behaviour = (run) => {
  for (const code of run.operands) {
    run.runsScript(code.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "), { hidesStatus: run.has("-s --success") });
  }
};

export const taskRunners: Table = {
  "make|gmake": {
    valueOptions: "-f --file --makefile -I -o -W",
    chdir: "-C --directory",
    dryRun: "-n --dry-run --just-print --recon -q --question -v",
    does: [launchesEach, makes],
  },
  just: {
    valueOptions: "-f --justfile -d --working-directory --shell --dotenv-path",
    dryRun: "-n --dry-run -l --list --summary -s --show --dump --evaluate --variables",
    optionsEndAt: 0,
    does: [launchesFirst, runsRecipes],
  },
  task: {
    valueOptions: "-t --taskfile",
    chdir: "-d --dir",
    dryRun: "-n --dry --summary",
    does: [launchesEach, unknown],
  },
  "poe|invoke|inv": { optionsEndAt: 0, does: [launchesFirst, unknown] },
  mise,
  turbo: {
    valueOptions: `${FILTERS} --concurrency --cache-dir --output-logs --ui`,
    dryRun: "--dry --dry-run",
    subcommands: { "run|watch": runsEachTask, "ls|query|info": reads },
    otherwise: runsEachTask,
  },
  lerna: {
    valueOptions: `${FILTERS} --concurrency`,
    subcommands: {
      run: runsEachTask,
      publish: [publishes, writesHere],
      version: [when("--no-push --no-git-tag-version", [], pushes), writesHere],
      bootstrap: installs,
      "ls|list|changed|diff": reads,
    },
  },
  "npm-run-all|run-s|run-p": runsMatchingScripts,
  concurrently: { valueOptions: "-n --names -c --prefix-colors -p --prefix -s --success -m", does: runsConcurrently },
};
