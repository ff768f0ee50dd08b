// The test runners of Rust.
import type { Runner, Syntax } from "./runner.ts";

const CARGO_OPTIONS = {
  filters: "--lib --doc --bins --bin= --test= --example= --bench= --exclude= --skip= --ignored",
  idle: "--no-run --list -V --version",
  folders: "--manifest-path=",
  packages: "-p= --package=",
  everyPackage: "--workspace --all",
  others: `--features= -F= --target= --target-dir= --profile= -P= -j= --jobs= --color= --config= -Z= --format=
    --message-format= --test-threads= --retries= --no-tests= --status-level=`,
} satisfies Syntax;

const cargoTest: Runner = {
  name: "cargo test",
  commands: ["cargo test", "cargo t"],
  operands: "names",
  reach: "nearest-package",
  ...CARGO_OPTIONS,
  summary: {
    passed: /^test result: ok\. (?<total>\d+) passed; 0 failed;/m,
    failed:
      /^test result: FAILED\.|^test \S+ \.\.\. FAILED$|^error: (?:(?:doc)?test failed|could not compile|\d+ targets? failed)/m,
    refused: /^error: (?:unexpected argument '|package ID specification )/m,
    isPerPackage: true,
    needsStderr: true,
  },
};

const nextest: Runner = {
  name: "nextest",
  commands: ["cargo nextest run", "cargo nextest r"],
  operands: "names",
  reach: "nearest-package",
  ...CARGO_OPTIONS,
  filters: `${CARGO_OPTIONS.filters} -E= --filterset= --filter-expr= --partition=`,
  summary: {
    passed: /^Summary \[.*\] \d+ tests? run: (?<total>\d+) passed(?: \([^)]*\))?, \d+ skipped$/m,
    failed: /^Summary \[.*\] .* \d+ failed\b|^error: (?:test run failed|could not compile)/m,
    conclusive: true,
  },
};

export const RUST_RUNNERS = [cargoTest, nextest];
