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
import { launches, runsTests, testsWith, USUAL_SWITCHES } from "../table/test-runs.ts";

const vitest = testsWith({
  name: "Vitest",
  language: "javascript",
  isNpmPackage: true,
  operands: "patterns",
  names: "-t= --testNamePattern=",
  exclusions: "--exclude=",
  changes: "--changed related",
  filters: "--shard= --tagsFilter=",
  idle: "watch dev list bench init -w --watch --ui -v --version",
  suites: "--config= -c=",
  folders: "--root= -r= --dir=",
  packages: "--project=",
  switches: `${USUAL_SWITCHES} --globals --dom --isolate --fileParallelism --hideSkippedTests --logHeapUsage --allowOnly
    --detectAsyncLeaks --typecheck --cache --clearScreen --disableConsoleIntercept --printConsoleTrace
    --expandSnapshotDiff --includeTaskLocation --dangerouslyIgnoreUnhandledErrors --coverage.enabled`,
  others: "run --outputFile=",
});

export const jest = testsWith({
  name: "Jest",
  language: "javascript",
  isNpmPackage: true,
  operands: "patterns",
  names: "-t= --testNamePattern=",
  patterns: "--testPathPattern= --testPathPatterns=",
  exclusions: "--testPathIgnorePatterns= --modulePathIgnorePatterns= --ignoreProjects=",
  changes: "-o --onlyChanged --changedSince= --lastCommit --findRelatedTests",
  filters: "-f --onlyFailures --shard= --testMatch= --testRegex= --roots= --filter=",
  idle: "--listTests --collectTests --showConfig --clearCache --init --watch --watchAll -v --version",
  suites: "--config= -c=",
  folders: "--rootDir=",
  packages: "--selectProjects=",
  switches: `${USUAL_SWITCHES} --all --automock --cache --clearMocks --collectCoverage --debug --detectLeaks --expand
    --errorOnDeprecated --injectGlobals --logHeapUsage --notify --randomize --resetMocks --resetModules --restoreMocks
    --runTestsByPath --showSeed --updateSnapshot --useStderr --watchman --workerThreads --testLocationInResults`,
  others: "-w= --setupFiles= --setupFilesAfterEnv= --globalSetup= --globalTeardown= --coverageDirectory=",
});

const mocha = testsWith({
  name: "Mocha",
  language: "javascript",
  isNpmPackage: true,
  operands: "paths",
  variables: "MOCHA_OPTIONS",
  names: "-g= --grep= -f= --fgrep=",
  exclusions: "--ignore= --exclude= -i --invert",
  idle: "-w --watch --dry-run --list-reporters --list-interfaces -V --version init",
  suites: "--config=",
  switches: `${USUAL_SWITCHES} --exit --recursive --parallel --check-leaks --forbid-only --full-trace --sort`,
  others: "-r= --require= -R= -t= -u= --file= -j=",
});

const playwright = testsWith({
  name: "Playwright",
  language: "javascript",
  isNpmPackage: true,
  operands: "patterns",
  names: "-g= --grep=",
  exclusions: "--grep-invert=",
  changes: "--only-changed",
  filters: "--last-failed --shard=",
  idle: "--list --ui --debug",
  suites: "--config= -c=",
  switches: `${USUAL_SWITCHES} --fully-parallel --forbid-only --update-snapshots --ignore-snapshots`,
  others: "-j= --project= --output=",
});

export const pytest = testsWith({
  name: "pytest",
  language: "python",
  operands: "paths",
  variables: "PYTEST_ADDOPTS",
  names: "-k=",
  exclusions: "--deselect= --ignore= --ignore-glob=",
  changes: "--testmon --picked",
  filters: "-m= --lf --last-failed --sw --stepwise",
  idle: "--collect-only --co --fixtures --markers --setup-plan --setup-only --cache-show -V --version",
  suites: "-c= --config-file=",
  switches: USUAL_SWITCHES,
  settings: "-o= --override-ini=",
  others: "-p= -W= -r= -n= --rootdir= --cov= --basetemp= --confcutdir=",
});

export const unittest = testsWith({
  name: "unittest",
  language: "python",
  operands: "paths",
  names: "-k=",
  exclusions: "--exclude-tag=",
  patterns: "-p= --pattern=",
  filters: "--tag=",
  others: "discover -t= --top-level-directory= --durations= --settings= --parallel= --verbosity=",
});

const ctest = testsWith({
  name: "CTest",
  operands: "goals",
  optionStyle: "words",
  // It runs in the build folder, and tests the project that was configured there.
  reach: "nearest-package",
  names: "-R= --tests-regex=",
  exclusions: "-E= --exclude-regex= -LE= --label-exclude=",
  filters: "-L= --label-regex= -I= --tests-information= --rerun-failed",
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

/** With none named, the default sessions are taken to include the tests. */
const runsSessions: Behaviour = (run) => {
  const named = run.values("-e -s --session --sessions").flatMap((list) => list.split(","));
  const tasks = named.map((name) => (/^(?:py(?:py)?\d*|tests?)(?:$|[-(][\d.]|\.)/.test(name) ? "test" : name));
  launches(run, named.length === 0 ? ["test"] : tasks, run.operands.slice(run.dashesAt ?? run.operands.length));
};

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
    valueOptions: "-e -s --session --sessions -f --noxfile -c --conf -p --python",
    dryRun: "-l --list --listenvs -a --listenvs-all",
    does: [when("-r --recreate --notest --install-only", installs, [writesHere, runsSessions]), unknown],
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
