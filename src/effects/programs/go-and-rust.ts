// What the toolchains of Go and Rust, and the tools built around them, do.

import {
  adds,
  changesRemote,
  contacts,
  deletesRemote,
  downloads,
  fillsCache,
  installs,
  installsFiles,
  installsGlobally,
  publishes,
  reads,
  runsCodeIn,
  uninstallsGlobally,
  unknown,
  when,
  writesElsewhere,
  writesHere,
  writesOperands,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { namesGlobalPackages } from "../table/packages.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { namedBy, signsIn } from "../table/services.ts";
import { launchesFirst, runsTests, testsWith } from "../table/test-runs.ts";
import { buildsInto, cleans, fixesWith, formatsUnless, handsTo, hasOperands, runsProject } from "../table/tools.ts";
import { isResolved } from "../unresolved.ts";

const PROFILES = "-coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace";

const GO_TEST = {
  language: "go",
  operands: "go-packages",
  optionStyle: "words",
  variables: "GOFLAGS",
  names: "-run= -test.run=",
  exclusions: "-skip= -test.skip= -exclude= -short -test.short",
  filters: "-fuzz=",
  suites: "-tags=",
  idle: "-c -n -list= --watch --version",
  others: `-count= -timeout= -p= -parallel= -cpu= -bench= -benchtime= -fuzztime= -shuffle= -vet= -exec= -o=
    -coverprofile= -covermode= -coverpkg= -cpuprofile= -memprofile= -outputdir= -ldflags= -gcflags= -mod= -modfile=
    --format= -f= --junitfile= --jsonfile= --format-icons= --hide-summary= --max-fails=`,
} as const;

/** Go's flags take one dash or two. Those of a program that it runs are left as they are. */
function withOneDash(program: Program): Program {
  const shorten = (args: string[]) => {
    const end = args.findIndex((word) => word === "run" || word === "tool");
    return args.map((word, index) => (end === -1 || index < end ? word.replace(/^--(?=\w)/, "-") : word));
  };
  return { optionStyle: "words", respell: shorten, ...program };
}

const namesVersion = (run: Invocation) => run.operands.some((word) => word.includes("@"));

/** With several packages, `go build` only checks that they compile. */
const build: Behaviour = (run) => {
  const output = run.value("-o");
  const packages = run.operands.filter((word) => !word.endsWith(".go"));
  if (output !== undefined) run.writes(output, output.endsWith("/") || run.isFolder(output) ? "within" : "file");
  else if (packages.length < 2 && !packages[0]?.endsWith("...")) writesHere(run);
  run.reads();
};

/** `$(go list ./...)` stands for its own operands. A filter after it leaves packages out, unless they are vendored. */
const withListedPackages: Behaviour = (run) => {
  const [, listed, filter = ""] = /(?:\$\(|`)go list ((?:[\w./][\w./-]* ?)+)(\|[^)`]*)?[)`]/.exec(run.step.text) ?? [];
  const at = run.args.findLastIndex((word) => !isResolved(word));
  if (listed === undefined || at === -1) return;
  const leavesOut = filter !== "" && !/^\| ?grep -v ["'/]*vendor["'/]*$/.test(filter.trim());
  run.args = run.args.toSpliced(at, 1, ...listed.trim().split(" "), ...(leavesOut ? [`-exclude=${filter}`] : []));
};

const test: Behaviour[] = [
  withListedPackages,
  testsWith({ ...GO_TEST, name: "go test", reach: "folder" }),
  writesOption(`${PROFILES} -o`),
  when((run) => run.has("-update -fuzz") || (run.has("-c") && !run.has("-o")), writesHere),
];

const runsPackage: Behaviour = (run) => {
  const [name = "", ...args] = run.operands;
  if (name.includes("@")) fillsCache(run);
  // A package of another module starts with a domain, and its command is named after its last folder but a version.
  const [domain = "", ...folders] = name.replace(/@.*/s, "").split("/");
  const command = folders.findLast((folder) => !/^v\d+$/.test(folder));
  if (/^[\w-]+\./.test(domain) && command !== undefined) run.runs([command, ...args]);
  else runsProject(run);
};

const go = withOneDash({
  valueOptions:
    "-o -p -tags -ldflags -gcflags -asmflags -mod -modfile -buildmode -overlay -pgo -exec -toolexec -covermode",
  chdir: "-C",
  dryRun: "-n",
  subcommands: {
    "version|help|doc|mod graph|mod why|mod verify": reads,
    env: when("-w -u", writesElsewhere),
    vet: when("-fix", writesOperands()),
    list: { valueOptions: "-f", does: when((run) => run.has("-u -versions") || namesVersion(run), contacts) },
    build,
    test: { valueOptions: `${PROFILES} -run -skip -bench -fuzz`, does: test },
    run: { optionsEndAt: 0, does: runsPackage },
    generate: [writesHere, unknown],
    "fmt|fix": when("-diff", reads, writesOperands()),
    get: when("-u", installs, adds),
    "mod vendor|work vendor|work sync": installs,
    "mod tidy": when("-diff", reads, installs),
    "mod download": fillsCache,
    install: when(namesVersion, installsGlobally, installsFiles),
    "mod init|mod edit": when("-json -print", reads, (run) => run.writes("go.mod")),
    "work init|work use|work edit": when("-json -print", reads, (run) => run.writes("go.work")),
    clean: when("-cache -modcache -fuzzcache -i", uninstallsGlobally, when("-testcache", reads, cleans("."))),
    "tool cover|tool pprof|tool trace|tool nm|tool objdump|tool covdata|tool dist": [reads, writesOption("-o")],
    tool: { optionsEndAt: 0, does: when(hasOperands, (run) => run.runs(run.operands)) },
  },
});

const golangciLint: Program = {
  valueOptions: `-c --config -E --enable -D --disable --enable-only --timeout --build-tags -j --concurrency \
--new-from-rev --new-from-merge-base --out-format --max-same-issues --max-issues-per-linter --default --color`,
  subcommands: {
    run: fixesWith("--fix"),
    fmt: when("-d --diff --diff-colored --stdin", reads, writesOperands()),
    "linters|formatters|config|cache status": reads,
    "cache clean": uninstallsGlobally,
    "migrate|custom": writesHere,
  },
};

const gotestsum: Program = {
  valueOptions: "-f --format --junitfile --jsonfile --packages",
  does: [withListedPackages, testsWith({ ...GO_TEST, name: "gotestsum" }), writesOption("--junitfile --jsonfile")],
};

const releases = when(
  (run) => run.has("--snapshot --skip-publish") || run.values("--skip").some((steps) => steps.includes("publish")),
  writesHere,
  [writesHere, publishes],
);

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
  exclusions: "--exclude= --skip=",
  patterns: "--test=",
  inlineOnly: "--lib --bins --bin=",
  filters: "--doc --example= --bench= --ignored -E= --filterset= --filter-expr= --partition=",
  suites: "--features= -F= --all-features",
  idle: "--no-run --list -V --version",
  folders: "--manifest-path=",
  packages: "-p= --package=",
  everyPackage: "--workspace --all",
  others: `--target= --target-dir= --profile= -P= -j= --jobs= --color= --config= -Z= --format=
    --message-format= --test-threads= --retries= --no-tests= --status-level= --final-status-level= --cargo-profile=
    --failure-output= --success-output= --max-fail= --test-runner= --unreferenced= --output-path= --output-dir=
    --fail-under-lines= --ignore-filename-regex= --out= -o= --timeout= --engine=`,
} as const;

const cargoTest = testsWith({ ...CARGO_TEST, name: "cargo test" });

/** A filterset that only names tests, or only packages, says what the plain arguments do. */
function plainArguments(filterset: string): string[] | undefined {
  const terms = filterset.split(/\||\+| or /).map((term) => /^(test|package)\([~=]?([\w:-]+)\)$/.exec(term.trim()));
  if (!terms.every((term) => term && term[1] === terms[0]?.[1])) return undefined;
  return terms.map((term) => `${term?.[1] === "package" ? "--package=" : ""}${term?.[2]}`);
}

const nextestAsWritten = testsWith({ ...CARGO_TEST, name: "nextest" });

const nextest: Behaviour = (run) => {
  const at = run.args.findIndex((word) => /^(?:-E|--filterset|--filter-expr)$/.test(word));
  const plain = at === -1 ? undefined : plainArguments(run.args[at + 1] ?? "");
  if (plain) run.args = run.args.toSpliced(at, 2, ...plain);
  nextestAsWritten(run);
};

const measuresCoverage: Behaviour = (run) => {
  const [first = ""] = run.args;
  buildsInto("--target-dir")(run);
  if (/^(?:test|nextest)$/.test(first)) run.args = run.args.slice(1);
  if (!/^(?:report|clean|show-env|run)$/.test(first)) (first === "nextest" ? nextest : cargoTest)(run);
};

const cargo: Program = {
  valueOptions: `-p --package --manifest-path --target --target-dir -F --features --bin --example --test --profile \
-j --jobs --config -Z --color --root --path --git --token`,
  dryRun: "--dry-run -h",
  chdir: "-C",
  host: "crates.io",
  hostOption: "--registry --index",
  subcommands: {
    "test|t|miri test|hack test": cargoTest,
    "nextest run|nextest r": nextest,
    "bench|nextest|miri": reads,
    "insta test": [cargoTest, when("--accept --review", writesHere)],
    "llvm-cov|tarpaulin": measuresCoverage,
    "check|c|tree|metadata|pkgid|locate-project|verify-project|read-manifest|expand|machete|udeps|bloat": reads,
    clippy: when("--fix", writesHere),
    fmt: when((run) => run.has("--check") || run.operands.includes("--check"), reads, writesHere),
    "build|b|rustc|doc|d|package|zigbuild": buildsInto("--target-dir"),
    "xtask|make": { optionsEndAt: 0, does: [launchesFirst, unknown] },
    "fix|init|remove|rm|set-version|insta accept|insta review": writesHere,
    new: (run) => run.writes(run.operands[0] ?? ".", "within"),
    "run|r": runsProject,
    watch: { valueOptions: "-x --exec -s --shell -w --watch", does: watches },
    clean: cleans("target"),
    add: { valueOptions: "--rename --branch --tag --rev", does: adds },
    "update|upgrade|fetch|vendor": installs,
    "generate-lockfile": downloads,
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
  return { ...program, respell: (words) => words.slice(words[0]?.startsWith("+") ? 1 : 0) };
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

export const goAndRustTools: Table = {
  go,
  "gofmt|gofumpt|goimports|golines": withOneDash(fixesWith("-w -write-output", "-r -local -lang -m -max-len")),
  "golangci-lint": golangciLint,
  "fieldalignment|modernize|betteralign": withOneDash(fixesWith("-fix -apply")),
  "staticcheck|revive|golint|errcheck|gosec|deadcode|gocyclo|ineffassign|go-licenses|benchstat": reads,
  gopls: withOneDash({ does: when("-w -write", writesHere) }),
  govulncheck: contacts,
  gotestsum,
  ginkgo: { subcommands: { "bootstrap|generate|build|unfocus": writesHere }, otherwise: runsTests },
  "mockgen|mockery|stringer|wire|swag|templ|oapi-codegen|controller-gen": writesHere,
  sqlc: { subcommands: { "generate|init": writesHere, "compile|vet|diff": reads } },
  goreleaser: {
    valueOptions: "-f --config --skip",
    dryRun: "-v --version",
    does: releases,
    subcommands: { "release|publish": releases, "build|init": writesHere, "check|healthcheck": reads },
  },

  "cargo|cross": afterToolchain(cargo),
  rustup: afterToolchain(rustup),
  rustc: { valueOptions: "-o", dryRun: "-V --version --print --explain", does: buildsInto("-o", "file") },
  rustfmt: afterToolchain(formatsUnless("--check --print-config", "--edition --config --config-path --emit")),
  "wasm-pack": { subcommands: { "build|pack|new": writesHere, test: runsTests, publish: publishes } },
  maturin: {
    subcommands: { "build|sdist|new|init": writesHere, develop: (run) => run.installs(), "publish|upload": publishes },
  },
};
