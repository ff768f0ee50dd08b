// The test runners of JavaScript and TypeScript.
import type { Runner } from "./runner.ts";

const nodeTest: Runner = {
  name: "node:test",
  commands: ["node", "tsx"],
  runsTests: (args) => args.includes("--test") && /^-/.test(args[0] ?? ""),
  operands: "paths",
  filters: "--test-name-pattern= --test-skip-pattern= --test-shard= --test-only --test-rerun-failures=",
  idle: "--watch --version",
  others: `--import= --require= -r= --loader= --experimental-loader= --env-file= --conditions= -C= --tsconfig=
    --test-reporter= --test-reporter-destination= --test-concurrency= --test-timeout= --test-isolation=`,
  summary: {
    passed: /^[#ℹ] pass (?<total>\d+)\n[#ℹ] fail 0$/m,
    failed: /^[#ℹ] (?:fail|cancelled) [1-9]\d*$|^test at .*\n✖ (?!.*# TODO)|^not ok \d+ (?!.*# TODO)/m,
    refused: /^\S*node(?:\.exe)?: bad option: |^Could not find '.*'$/m,
    standIn: /^(?:ok \d+ -|✔) (?<file>.+\.[cm]?[jt]sx?)(?: \([\d.]+ms\))?$/m,
    // A test that times out is cancelled, not failed.
    conclusive: /^[#ℹ] cancelled 0$|^[#ℹ] tests (\d+)\n(?:[#ℹ] suites \d+\n)?[#ℹ] pass \1$/m,
  },
};

const vitest: Runner = {
  name: "Vitest",
  commands: ["vitest run", "vitest"],
  isNpmPackage: true,
  operands: "patterns",
  filters: "-t= --testNamePattern= --changed --shard= --exclude= related",
  idle: "watch dev list bench init -w --watch --ui -v --version",
  folders: "--root= -r= --dir=",
  packages: "--project=",
  others: `--config= -c= --reporter= --outputFile= --pool= --environment= --mode= --bail= --retry= --maxWorkers=
    --testTimeout= --hookTimeout= --coverage.reporter= --coverage.provider=`,
  summary: {
    passed: /^Tests (?<total>\d+) passed\b/m,
    failed: /^(?:Test Files|Tests) \d+ failed\b|^Errors \d+ errors?$|^FAIL \S+ (?:>|\[ )/m,
    empty: /^No test files found\b|^Tests \d+ (?:skipped|todo)\b/m,
    refused: /^CACError: /m,
    opening: /^Test Files /m,
  },
};

const jest: Runner = {
  name: "Jest",
  commands: ["jest", "react-scripts test"],
  isNpmPackage: true,
  operands: "patterns",
  filters: `-t= --testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= -o --onlyChanged
    -f --onlyFailures --changedSince= --lastCommit --findRelatedTests --shard=`,
  idle: "--listTests --showConfig --clearCache --init --watch --watchAll -v --version",
  folders: "--rootDir=",
  packages: "--selectProjects=",
  others: `--config= -c= --maxWorkers= -w= --reporters= --testTimeout= --env= --outputFile= --coverageReporters=
    --coverageDirectory= --collectCoverageFrom=`,
  summary: {
    passed: /^Tests: (?:\d+ (?:skipped|todo), )*(?<total>\d+) passed, \d+ total$/m,
    failed: /^(?:Test Suites|Tests): \d+ failed\b|^FAIL \S+\.[cm]?[jt]sx?(?: \(|$)|^Jest: .*\bthreshold\b/m,
    empty: /^No tests found\b|^Tests: (?:\d+ (?:skipped|todo), )*\d+ total$/m,
    refused: /^● Unrecognized CLI Parameters?:$/m,
    // A file that cannot load fails its suite and no test.
    opening: /^Test Suites: /m,
    conclusive: /^Test Suites: /m,
  },
};

const mocha: Runner = {
  name: "Mocha",
  commands: ["mocha", "_mocha"],
  isNpmPackage: true,
  operands: "paths",
  filters: "-g= --grep= -f= --fgrep= --ignore= --exclude=",
  idle: "-w --watch --dry-run --list-reporters --list-interfaces -V --version init",
  others:
    "-r= --require= -R= --reporter= -t= --timeout= -u= --ui= --config= --extension= --file= -j= --jobs= --retries=",
  summary: {
    passed: /^(?<total>\d+) passing \(\w+\)$/m,
    failed: /^\d+ failing$|^Exception during run: /m,
    empty: /^Error: No test files found\b/m,
  },
};

const bun: Runner = {
  name: "Bun",
  commands: ["bun test"],
  operands: "patterns",
  filters: "-t= --test-name-pattern= --only --changed --shard=",
  idle: "--watch",
  folders: "--cwd=",
  others: "--timeout= --preload= --rerun-each= --reporter= --reporter-outfile= --coverage-reporter= --env-file=",
  summary: {
    passed: /^(?<total>\d+) pass\n(?:\d+ (?:skip|todo|filtered out)\n)*0 fail$/m,
    failed: /^[1-9]\d* fail$|^\(fail\) |^\d+ errors?\nRan \d/m,
    empty: /^No tests found!$|^error: regex .* matched 0 tests/m,
    conclusive: true,
  },
};

const deno: Runner = {
  name: "Deno",
  commands: ["deno test"],
  operands: "paths",
  filters: "--filter= --ignore=",
  idle: "--no-run --watch",
  others: "--config= -c= --import-map= --reporter= --junit-path= --seed=",
  summary: {
    passed: /^ok \| (?<total>\d+) passed (?:\(\d+ steps?\) )?\| 0 failed\b/m,
    failed: /^FAILED \| \d+ passed\b|^error: Test failed$/m,
    empty: /^error: No test modules found$/m,
    conclusive: true,
  },
};

const playwright: Runner = {
  name: "Playwright",
  commands: ["playwright test"],
  isNpmPackage: true,
  operands: "patterns",
  filters: "-g= --grep= --grep-invert= --last-failed --only-changed --shard=",
  idle: "--list --ui --debug",
  others:
    "--config= -c= --project= --reporter= --workers= -j= --retries= --timeout= --trace= --output= --max-failures=",
  summary: {
    passed: /^(?<total>\d+) passed \([\d.]+\w+\)$/m,
    failed: /^\d+ (?:failed|interrupted)$/m,
    empty: /^Error: No tests found\b|^\d+ skipped$/m,
    opening: /\n\n\d+ (?:flaky|skipped|passed)\b/,
  },
};

export const JAVASCRIPT_RUNNERS = [nodeTest, vitest, jest, mocha, bun, deno, playwright];
