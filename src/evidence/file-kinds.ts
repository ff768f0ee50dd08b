// What a file is to the tests, going by its path.

import { baseName } from "../effects/paths.ts";
import type { Language } from "../effects/test-run.ts";
import { pathEndingIn } from "../formats/patterns.ts";

/** The names that tools give to what they download, cache and build. They stand in where there is no git to ask. */
const GENERATED = new Set(
  `.git .hg .svn .DS_Store node_modules .venv venv .tox __pycache__ .pytest_cache .mypy_cache .ruff_cache .gradle
  .cache .next .nuxt .turbo .nyc_output .coverage coverage htmlcov test-results dist build target obj`.split(/\s+/),
);

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|kt|scala|cs|fs|swift|exs?|c|cc|cpp|h|hpp|vue|svelte|sh|bats)$/;
const TEST_NAME = /^tests?[_.-]|[_.-](?:tests?|spec)\.\w+$|[a-z\d](?:Tests?|Spec|IT)\.\w+$|\.bats$/;
const IN_TEST_FOLDER = /\/(?:tests?|specs?|__tests__)\/(?:(?:unit|integration|e2e)\/)?[^/]+$/;

const LANGUAGES: [RegExp, Language][] = [
  [/\.(?:[cm]?[jt]sx?|vue|svelte)$/, "javascript"],
  [/\.py$/, "python"],
  [/\.rs$/, "rust"],
  [/\.go$/, "go"],
  [/\.(?:java|kt|scala)$/, "jvm"],
];

const LITTER =
  /\/(?:\.idea\/|(?:\.DS_Store|Thumbs\.db|desktop\.ini|nohup\.out|4913|\.#[^/]*|#[^/]*#)$)|(?:~|\.sw[a-p]|\.orig)$/;

const TOOL_WITH_SETTINGS =
  "(?:golangci|goreleaser|pre-commit-config|releaserc|release-please|renovate|vale|yamllint|flake8|rubocop)";

/** Each is tried on a path from the project's root. */
const BEYOND_TESTS = [
  // CI, agents' and editors' settings, and the like. An action is a program that others may run.
  /^\.(?!github\/actions\/|cargo\/|mvn\/|config\/nextest)[^/]+\//,
  /(?:^|\/)(?:\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|Jenkinsfile|CODEOWNERS|codecov\.ya?ml)$/,
  // The settings of tools that no test runs through.
  pathEndingIn(
    /\.(?:\w*ignore|git\w+|editorconfig|mailmap|env\.(?:example|sample)|prettier|eslint|stylelint|markdownlint)[^/]*/,
  ),
  pathEndingIn(`\\.?${TOOL_WITH_SETTINGS}[^/]*\\.\\w+`),
  pathEndingIn(
    /(?:eslint|prettier|commitlint|lint-staged)\.config\.\w+|biome\.jsonc?|\.?(?:ruff|rustfmt|clippy|deny)\.toml/,
  ),
  pathEndingIn(
    /Dockerfile[^/]*|(?:docker-)?compose[^/]*\.ya?ml|(?:netlify|fly)\.toml|vercel\.json|mkdocs\.yml|lefthook\.yml/,
  ),
  /(?:^|\/)(?:\.?mise\.toml|[Jj]ustfile|Taskfile\.ya?ml|Procfile)$/,
  /(?:^|\/)\.?(?:cspell|knip|typos|lychee|commitlintrc|lintstagedrc)(?:\.config)?\.(?:jsonc?|ya?ml|toml)$/,
  // Assets, prose and sites.
  /\.(?:png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|woff2?|[ot]tf|pdf|s?css|less|mdx?|rst|adoc)$/,
  /^(?:docs?|website|site|www)\/|(?:^|\/)(?:LICEN[CS]E|NOTICE|CHANGELOG|AUTHORS)[^/]*$/,
  /(?:^|\/)(?:robots\.txt|sitemap\.xml|CNAME|[^/]+\.webmanifest)$/,
  // Scripts, examples, notebooks and benchmarks, which people run by hand.
  /^(?:examples?|notebooks|bench(?:marks?)?)\/|(?:^|\/)benches\/|\.ipynb$/,
  /^(?:scripts|hack)\/|(?:^|\/)(?:scripts|tools)\/.*\.(?:sh|bash|ps1)$/,
];
const TEST_MATERIAL =
  /(?:^|\/)(?:tests?|specs?|__\w+__|testdata|fixtures?|snapshots)\/|(?:^|\/)(?:run[-_]?)?tests?\.\w+$/;

export function isGenerated(name: string): boolean {
  return GENERATED.has(name);
}

/** A package's manifest, or the lock file that follows from it. */
export function isManifest(path: string): boolean {
  return /^(?:Cargo\.toml|pyproject\.toml|package(?:-lock)?\.json|requirements.*\.txt|pnpm-lock\.yaml|\w+\.lock)$/.test(
    baseName(path),
  );
}

export function isCode(path: string): boolean {
  return CODE.test(path);
}

export function isTestFile(path: string): boolean {
  return isCode(path) && (TEST_NAME.test(baseName(path)) || IN_TEST_FOLDER.test(path));
}

/** Cargo takes each file of a `tests` folder for a test, whatever its name. */
export function isNamedAsTest(path: string): boolean {
  return isCode(path) && (TEST_NAME.test(baseName(path)) || /\/tests\/[^/]+\.rs$/.test(path));
}

/** Wider than `isTestFile`: any file at any depth of a test folder, or with a test's name in any language. */
export function isAmongTests(path: string): boolean {
  return (
    /\/(?:tests?|specs?|__tests__|e2e|cypress|features)\/.*\.\w+$|\.(?:t|cy)\.\w+$/i.test(path) ||
    TEST_NAME.test(baseName(path))
  );
}

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([extension]) => extension.test(path))?.[1];
}

/** What editors and file managers leave behind. */
export function isLitter(path: string): boolean {
  return LITTER.test(path);
}

/** Whether it is a kind of file that projects do not test. `path` starts at the project's root. */
export function isBeyondTests(path: string): boolean {
  const isTest = TEST_MATERIAL.test(path) || (languageOf(path) !== undefined && isTestFile(`/${path}`));
  return !isTest && BEYOND_TESTS.some((kind) => kind.test(path));
}

/** `sum` for `src/sum.js`, `test_sum.py` and `sum/index.ts`. */
export function stemOf(path: string): string {
  const [folder = "", file = ""] = path.split("/").slice(-2);
  const stem = file.replace(/^test_|(?:[._-](?:tests?|spec)|Tests?|Spec)?\.\w+$/g, "");
  return /^(?:index|__init__|mod)$/.test(stem) ? folder : stem;
}
