// What test runners do besides running tests: update snapshots, write reports, fetch browsers.

import {
  fillsCache,
  installs,
  reads,
  uninstallsGlobally,
  unknown,
  when,
  wrapper,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { runsTests, testsWith } from "../table/test-runs.ts";

const vitest = testsWith({
  name: "Vitest",
  language: "javascript",
  isNpmPackage: true,
  operands: "patterns",
  filters: "-t= --testNamePattern= --changed --shard= --exclude= related",
  idle: "watch dev list bench init -w --watch --ui -v --version",
  folders: "--root= -r= --dir=",
  packages: "--project=",
  others: `run --config= -c= --reporter= --outputFile= --pool= --environment= --mode= --bail= --retry= --maxWorkers=
    --testTimeout= --hookTimeout= --coverage.reporter= --coverage.provider=`,
});

export const jest = testsWith({
  name: "Jest",
  language: "javascript",
  isNpmPackage: true,
  operands: "patterns",
  filters: `-t= --testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= -o --onlyChanged
    -f --onlyFailures --changedSince= --lastCommit --findRelatedTests --shard=`,
  idle: "--listTests --showConfig --clearCache --init --watch --watchAll -v --version",
  folders: "--rootDir=",
  packages: "--selectProjects=",
  others: `--config= -c= --maxWorkers= -w= --reporters= --testTimeout= --env= --outputFile= --coverageReporters=
    --coverageDirectory= --collectCoverageFrom=`,
});

const mocha = testsWith({
  name: "Mocha",
  language: "javascript",
  isNpmPackage: true,
  operands: "paths",
  filters: "-g= --grep= -f= --fgrep= --ignore= --exclude=",
  idle: "-w --watch --dry-run --list-reporters --list-interfaces -V --version init",
  others:
    "-r= --require= -R= --reporter= -t= --timeout= -u= --ui= --config= --extension= --file= -j= --jobs= --retries=",
});

const playwright = testsWith({
  name: "Playwright",
  language: "javascript",
  isNpmPackage: true,
  operands: "patterns",
  filters: "-g= --grep= --grep-invert= --last-failed --only-changed --shard=",
  idle: "--list --ui --debug",
  others:
    "--config= -c= --project= --reporter= --workers= -j= --retries= --timeout= --trace= --output= --max-failures=",
});

const pytest = testsWith({
  name: "pytest",
  language: "python",
  operands: "paths",
  filters: "-k= -m= --deselect= --ignore= --ignore-glob= --lf --last-failed --sw --stepwise",
  idle: "--collect-only --co --fixtures --markers --setup-plan --setup-only --cache-show -V --version",
  others: `-c= -p= -o= -W= -r= -n= --tb= --maxfail= --durations= --rootdir= --timeout= --dist= --color= --capture=
    --cov= --cov-report= --cov-config= --cov-fail-under= --junitxml= --junit-xml= --log-level= --log-cli-level=
    --basetemp= --import-mode= --numprocesses=`,
});

export const unittest = testsWith({
  name: "unittest",
  language: "python",
  operands: "paths",
  filters: "-k= -p= --pattern= --tag= --exclude-tag=",
  others: "discover -t= --top-level-directory= --durations= --settings= --parallel= --verbosity=",
});

const ctest = testsWith({
  name: "CTest",
  operands: "goals",
  optionStyle: "words",
  // It runs in the build folder, and tests the project that was configured there.
  reach: "nearest-package",
  filters: `-R= --tests-regex= -E= --exclude-regex= -L= --label-regex= -LE= --label-exclude= -I= --tests-information=
    --rerun-failed`,
  idle: "-N --show-only --print-labels --list-presets --version",
});

/** A test run that leaves files in the project when given one of `writing`, and reports where `reports` say. */
function runner(tests: Behaviour, writing: string, reports = "", valueOptions = ""): Program {
  return {
    valueOptions: `${reports} ${valueOptions}`,
    does: [tests, when(writing, writesHere), writesOption(reports)],
  };
}

function javascriptRunner(tests: Behaviour): Program {
  const writing = "-u --update --updateSnapshot --update-snapshot --update-snapshots --coverage";
  return runner(tests, writing, "--outputFile", "-t --testNamePattern -g --grep -c --config");
}

const measuresPython: Behaviour = (run) => {
  const module = run.has("-m") ? ["-m"] : [];
  run.writes(".coverage");
  run.runs(["python", ...module, ...run.operands]);
};

export const testRunners: Table = {
  vitest: javascriptRunner(vitest),
  jest: javascriptRunner(jest),
  "mocha|_mocha": javascriptRunner(mocha),
  "ava|tap|jasmine|uvu": javascriptRunner(runsTests),
  karma: { subcommands: { "start|run": runsTests }, otherwise: reads },
  playwright: {
    subcommands: {
      test: javascriptRunner(playwright),
      "install|install-deps": when("--list", reads, fillsCache),
      uninstall: uninstallsGlobally,
      "show-report|show-trace": reads,
    },
  },
  cypress: { subcommands: { run: runsTests, install: fillsCache, "open|verify|info": reads } },
  "c8|nyc": wrapper({ valueOptions: "-r --reporter -x --exclude -n --include -o", prepare: writesHere }),
  "pytest|py.test": runner(
    pytest,
    "--snapshot-update --inline-snapshot --cov",
    "--junitxml --junit-xml --html",
    "-k -m -p -c -o -n -W -r",
  ),
  unittest,
  ctest,
  "doctest|nose2|behave|bats|busted|prove": runsTests,
  // Each session makes a virtual environment of its own, and runs what the project's settings say.
  "tox|nox": {
    dryRun: "-l --list --listenvs -a --listenvs-all",
    does: [when("-r --recreate --notest --install-only", installs, [writesHere, runsTests]), unknown],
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
