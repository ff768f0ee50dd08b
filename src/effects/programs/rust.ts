// What Cargo, rustup and Rust's compiler do.

import {
  adds,
  changesRemote,
  contacts,
  deletesRemote,
  installs,
  installsGlobally,
  publishes,
  reads,
  runsCodeIn,
  uninstallsGlobally,
  when,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import { namesGlobalPackages } from "../table/packages.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { namedBy, signsIn } from "../table/services.ts";
import { runsTests, testsWith } from "../table/test-runs.ts";
import { buildsInto, cleans, formatsUnless, handsTo, hasOperands, runsProject, withArguments } from "../table/tools.ts";

const installsBinary: Behaviour = (run) => {
  run.installs(run.value("--root"));
  if (!run.has("--root")) namesGlobalPackages(run);
  if (!run.has("--path --offline")) run.contacts();
};

const watches: Behaviour = (run) => {
  for (const command of run.values("-x --exec")) run.runsScript(`cargo ${command}`, { hidesStatus: true });
  runsCodeIn("-s --shell")(run);
  run.runs(run.operands, { hidesStatus: true });
  run.reads();
};

const CARGO_TEST = {
  language: "rust",
  operands: "names",
  reach: "nearest-package",
  filters: `--lib --doc --bins --bin= --test= --example= --bench= --exclude= --skip= --ignored -E= --filterset=
    --filter-expr= --partition=`,
  idle: "--no-run --list -V --version",
  folders: "--manifest-path=",
  packages: "-p= --package=",
  everyPackage: "--workspace --all",
  others: `--features= -F= --target= --target-dir= --profile= -P= -j= --jobs= --color= --config= -Z= --format=
    --message-format= --test-threads= --retries= --no-tests= --status-level=`,
} as const;

const cargoTest = testsWith({ ...CARGO_TEST, name: "cargo test" });

const cargo: Program = {
  valueOptions: `-p --package --manifest-path --target --target-dir -F --features --bin --example --test --profile \
-j --jobs --config -Z --color --root --path --git --token`,
  dryRun: "--dry-run -h",
  chdir: "-C",
  host: "crates.io",
  hostOption: "--registry --index",
  subcommands: {
    "test|t|miri test": cargoTest,
    "nextest run|nextest r": testsWith({ ...CARGO_TEST, name: "nextest" }),
    "bench|nextest|miri": reads,
    "insta test": when("--accept --review", writesHere, cargoTest),
    "check|c|tree|metadata|pkgid|locate-project|verify-project|read-manifest|expand|machete|udeps|bloat": reads,
    clippy: when("--fix", writesHere),
    fmt: when((run) => run.has("--check") || run.operands.includes("--check"), reads, writesHere),
    "build|b|rustc|doc|d|package|llvm-cov|tarpaulin|zigbuild": buildsInto("--target-dir"),
    "fix|init|remove|rm|set-version|insta accept|insta review": writesHere,
    new: (run) => run.writes(run.operands[0] ?? ".", "within"),
    "run|r": runsProject,
    watch: { valueOptions: "-x --exec -s --shell -w --watch", does: watches },
    clean: cleans("target"),
    add: { valueOptions: "--rename --branch --tag --rev", does: adds },
    "update|upgrade|fetch|vendor": installs,
    "generate-lockfile": [writesHere, contacts],
    "install|binstall|install-update": when("--list", reads, installsBinary),
    uninstall: uninstallsGlobally,
    "search|info|audit|outdated|deny": contacts,
    "login|logout": signsIn,
    publish: { dryRun: "-n --dry-run", prepare: namedBy("-p --package"), does: publishes },
    release: when("-x --execute", [writesHere, publishes]),
    yank: { prepare: namedBy(""), does: when("--undo", changesRemote, deletesRemote) },
    owner: { prepare: namedBy(""), does: when("-a --add -r --remove", changesRemote, contacts) },
    "workspaces publish|ws publish|lambda deploy|shuttle deploy": publishes,
    sqlx: handsTo("sqlx"),
    tauri: handsTo("tauri"),
  },
};

/** A first argument such as `+nightly` picks the toolchain. */
function afterToolchain(program: Program): Program {
  return withArguments((args) => args.slice(args[0]?.startsWith("+") ? 1 : 0), program);
}

const rustup: Program = {
  subcommands: {
    "install|update|toolchain install|toolchain add|target add|component add|self update": installsGlobally,
    "uninstall|toolchain uninstall|toolchain remove|target remove|component remove|self uninstall": uninstallsGlobally,
    "show|which|doc|toolchain list|target list|component list|override list|completions": reads,
    default: when(hasOperands, writesElsewhere),
    "override|set": writesElsewhere,
    check: contacts,
    run: { optionsEndAt: 1, does: (run) => run.runs(run.operands.slice(1)) },
  },
};

export const rustTools: Table = {
  "cargo|cross": afterToolchain(cargo),
  rustup: afterToolchain(rustup),
  rustc: { valueOptions: "-o", dryRun: "-V --version --print --explain", does: buildsInto("-o", "file") },
  rustfmt: afterToolchain(formatsUnless("--check --print-config", "--edition --config --config-path --emit")),
  "wasm-pack": { subcommands: { "build|pack|new": writesHere, test: runsTests, publish: publishes } },
  maturin: {
    subcommands: { "build|sdist|new|init": writesHere, develop: (run) => run.installs(), "publish|upload": publishes },
  },
};
