// What test runners do besides running tests: update snapshots, write reports, fetch browsers.
import {
  installs,
  installsGlobally,
  reads,
  uninstallsGlobally,
  unknown,
  when,
  wrapper,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { runsTests } from "../table/tools.ts";

/** A test run that leaves files in the project when given one of `writing`, and reports where `reports` say. */
function runner(writing: string, reports = "", valueOptions = ""): Program {
  return {
    valueOptions: `${reports} ${valueOptions}`,
    does: [runsTests, when(writing, writesHere), writesOption(reports)],
  };
}

const javascriptRunner = runner(
  "-u --update --updateSnapshot --update-snapshot --update-snapshots --coverage",
  "--outputFile",
  "-t --testNamePattern -g --grep -c --config",
);

const measuresPython: Behaviour = (run) => {
  const module = run.has("-m") ? ["-m"] : [];
  run.writes(".coverage");
  run.runs(["python", ...module, ...run.operands]);
};

export const testRunners: Table = {
  "jest|vitest|mocha|ava|tap|jasmine|karma|uvu": javascriptRunner,
  playwright: {
    subcommands: {
      test: javascriptRunner,
      "install|install-deps": when("--list", reads, installsGlobally),
      uninstall: uninstallsGlobally,
      "show-report|show-trace": reads,
    },
  },
  cypress: { subcommands: { "run|open": runsTests, install: installsGlobally, "verify|info": reads } },
  "c8|nyc": wrapper({ valueOptions: "-r --reporter -x --exclude -n --include -o", prepare: writesHere }),
  "pytest|py.test": runner(
    "--snapshot-update --inline-snapshot --cov",
    "--junitxml --junit-xml --html",
    "-k -m -p -c -o -n -W -r",
  ),
  "unittest|doctest|nose2|behave|ctest|bats|busted|prove": runsTests,
  // Each session makes a virtual environment of its own, and runs what the project's settings say.
  "tox|nox": {
    dryRun: "-l --list --listenvs -a --listenvs-all",
    does: [when("-r --recreate --notest --install-only", installs, writesHere), unknown],
  },
  coverage: {
    subcommands: {
      run: { valueOptions: "--source --rcfile --include --omit", optionsEndAt: 0, does: measuresPython },
      report: reads,
      "html|xml|json|lcov|combine": writesHere,
      erase: (run) => run.deletes(".coverage"),
    },
  },
};
