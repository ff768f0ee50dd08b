// What linters and formatters do: most only report, until an option tells them to fix.
import {
  contacts,
  downloads,
  fillsCache,
  reads,
  skipsChecks,
  uninstallsGlobally,
  unknown,
  when,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Program, Table } from "../table/program.ts";
import { fixesWith, formatsUnless, rewrites } from "../table/tools.ts";

const CONFIG = "-c --config --ignore-path --ignore-pattern";

const eslint: Program = {
  ...fixesWith(
    "--fix",
    `${CONFIG} --ext --rule -f --format --max-warnings --fix-type --parser --plugin --cache-location -o --output-file`,
  ),
  prepare: writesOption("-o --output-file"),
};

const biome: Program = {
  valueOptions: "--config-path --max-diagnostics --reporter --diagnostic-level --only --skip --since --stdin-file-path",
  subcommands: {
    "check|lint|format": fixesWith("--write --fix --apply --apply-unsafe"),
    "ci|explain|rage|search": reads,
    migrate: when("--write --fix", writesHere),
    init: writesHere,
  },
};

const ruffFixes = (run: Invocation) => run.has("--fix --fix-only --add-noqa") && !run.has("--diff --no-fix");

const ruff: Program = {
  valueOptions: `--config --select --ignore --extend-select --exclude --extend-exclude --line-length --target-version \
--output-format --fixable --unfixable --stdin-filename --cache-dir --range --color --per-file-ignores`,
  subcommands: {
    check: when(ruffFixes, rewrites),
    format: formatsUnless("--check --diff"),
    "rule|config|linter|analyze": reads,
    clean: (run) => run.deletes(".ruff_cache", "within"),
  },
  otherwise: when(ruffFixes, rewrites),
};

const installsGitHooks = (run: Invocation) => run.writes(".git/hooks", "within");

const preCommit: Program = {
  does: [writesHere, unknown],
  subcommands: {
    run: [writesHere, unknown],
    install: when("--install-hooks", [installsGitHooks, fillsCache], installsGitHooks),
    uninstall: [installsGitHooks, skipsChecks],
    "install-hooks": fillsCache,
    autoupdate: downloads,
    "clean|gc": uninstallsGlobally,
    "validate-config|sample-config|validate|dump": reads,
  },
};

export const linters: Table = {
  eslint,
  prettier: fixesWith(
    "-w --write",
    `${CONFIG} --parser --plugin --log-level --tab-width --print-width --trailing-comma --end-of-line`,
  ),
  "biome|rome": biome,
  "oxlint|stylelint|xo|standard|tslint|textlint": fixesWith("--fix", `${CONFIG} -f --format --formatter -D -A -W`),
  "markdownlint|markdownlint-cli2": fixesWith("-f --fix", `${CONFIG} -i --ignore --disable`),
  knip: when("--fix", writesHere),
  dprint: { subcommands: { fmt: formatsUnless("--stdin", CONFIG), check: reads } },
  "commitlint|svelte-check|cspell|madge|depcheck|publint|attw|tsd": reads,
  vale: { subcommands: { sync: downloads }, otherwise: reads },

  ruff,
  black: formatsUnless("--check --diff -c --code", "-l --line-length -t --target-version --config --exclude --include"),
  isort: formatsUnless("-c --check --check-only --diff -d --stdout", "--profile -l --line-length -s --skip --sp"),
  "autopep8|yapf|autoflake|docformatter": fixesWith("-i --in-place", "--max-line-length --style --select"),
  pyupgrade: rewrites,
  mypy: when("--install-types", fillsCache),
  "pyright|basedpyright|ty|pyrefly|flake8|pylint|pyflakes|pycodestyle|pydocstyle|bandit|vulture|radon": reads,
  "pip-audit": when("--fix", fillsCache, contacts),
  "codespell|typos": fixesWith("-w --write-changes", "-L -S --skip --config --exclude"),

  "shellcheck|hadolint|actionlint|yamllint|cppcheck|luacheck|zizmor|kubeconform|checkov|tfsec|gitleaks": reads,
  shfmt: { optionStyle: "words", ...fixesWith("-w --write", "-i --indent -ln") },
  "clang-format": { optionStyle: "words", dryRun: "-n --dry-run", ...fixesWith("-i", "-style --style") },
  "clang-tidy": { optionStyle: "words", ...fixesWith("-fix --fix --fix-errors", "-p") },
  "stylua|nixfmt|yamlfmt|mdformat": { optionStyle: "words", ...formatsUnless("--check -c -lint -dry") },
  swiftlint: when("--fix --autocorrect", writesHere),
  swiftformat: formatsUnless("--lint --dryrun", "--config --swiftversion"),
  taplo: { subcommands: { "fmt|format": formatsUnless("--check"), "check|lint|get": reads } },
  sqlfluff: { subcommands: { "fix|format": formatsUnless("", "-d --dialect --rules"), "lint|parse": reads } },
  "ansible-lint|tflint": when("--init", fillsCache, when("--fix --write", writesHere)),
  semgrep: when("-a --autofix", writesHere),
  "ast-grep": when("-U --update-all -i --interactive", writesHere),
  comby: { optionStyle: "words", does: when("-i -in-place", writesHere) },
  "trivy|grype|snyk|osv-scanner|lychee": contacts,

  "pre-commit|prek|lefthook": preCommit,
  husky: { subcommands: { uninstall: [writesHere, skipsChecks] }, does: writesHere, otherwise: writesHere },
  "lint-staged": [writesHere, unknown],
};
