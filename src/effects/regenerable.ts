// The names that tools give to what they download, cache and build, and the marks by which each is told from work.
import { anyOf, either, ignoringCase } from "../formats/patterns.ts";

const words = (text: string) => text.trim().split(/\s+/);

/** No person gives these names to a folder of their own. */
const TOOL_FOLDERS = new Set(
  words(`node_modules bower_components jspm_packages .pnpm-store .npm .next .nuxt .output .svelte-kit .astro .angular
  .docusaurus .turbo .vite .nx .parcel-cache .sass-cache .nyc_output .expo storybook-static playwright-report
  __pycache__ __pypackages__ .pytest_cache .mypy_cache .ruff_cache .pytype .pyre .hypothesis .tox .nox .eggs htmlcov
  .gradle .kotlin .cxx .bloop .metals .cpcache DerivedData .dart_tool .pub-cache elm-stuff .stack-work dist-newstyle
  .elixir_ls .zig-cache zig-cache zig-out CMakeFiles .ccache .gocache .gomodcache go-build .jekyll-cache
  .terragrunt-cache cdk.out .aws-sam .serverless .phpunit.cache .cache`),
);
const TOOL_FOLDER_PATTERN = /.\.(?:egg-info|dist-info|dSYM)$|^cmake-build-/;
const TOOL_PATH_END = either(
  /\.m2\/repository|go\/pkg\/mod|\.cargo\/registry|\.nuget\/packages|Library\/Caches/,
  /\.terraform\/(?:providers|modules)|\.yarn\/(?:cache|unplugged)/,
  "vendor/bundle|Carthage/Build|tmp/cache|var/cache",
);
const TOOL_PATH = new RegExp(`/${TOOL_PATH_END}$`);

const TOOL_FILE_NAME = either(
  /\.DS_Store|Thumbs\.db|\.coverage|\.eslintcache|\.stylelintcache|\.phpunit\.result\.cache/,
  /lcov\.info|cover(?:age)?\.(?:out|xml)/,
);
const TOOL_FILE = anyOf(
  /\.(?:py[co]|o|class|beam|tsbuildinfo|gcda|gcno|profraw|test\.exe)$/,
  `/${TOOL_FILE_NAME}$`,
  /\/\.git\/.*\.lock$/,
);

/** A tool leaves one of these in a folder that is all its own. */
export const MARKS = words(`CACHEDIR.TAG pyvenv.cfg conda-meta CMakeCache.txt meson-info Manifest.lock
  project.assets.json maven-status lcov-report coverage-final.json .last-run.json .rustc_info.json`);

const JAVASCRIPT = "package.json deno.json";
const PYTHON = "pyproject.toml setup.py setup.cfg";
const JVM = "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts build.sbt project.clj deps.edn";
const NATIVE = "CMakeLists.txt meson.build Makefile";
const DOTNET = "*.csproj *.fsproj *.vbproj *.sln";

/** Names that people use too, each with the files beside it that show a tool which builds or installs there. */
const BUILT_BESIDE: Record<string, string> = {
  dist: `${JAVASCRIPT} ${PYTHON} go.mod *.cabal`,
  build: `${JAVASCRIPT} ${PYTHON} ${JVM} ${NATIVE} pubspec.yaml *.xcodeproj`,
  target: `Cargo.toml ${JVM}`,
  out: "next.config.* tsconfig.json foundry.toml build.sc build.mill *.iml",
  lib: "tsconfig.json",
  bin: `${DOTNET} go.mod`,
  obj: DOTNET,
  TestResults: DOTNET,
  coverage: `${JAVASCRIPT} ${PYTHON} Gemfile composer.json pubspec.yaml go.mod`,
  "test-results": JAVASCRIPT,
  vendor: "composer.json go.mod Gemfile Cargo.toml",
  venv: `${PYTHON} requirements*.txt`,
  ".venv": `${PYTHON} requirements*.txt`,
  Pods: "Podfile",
  ".build": "Package.swift",
  deps: "mix.exs",
  _build: "mix.exs rebar.config dune-project conf.py",
  _site: "_config.yml _quarto.yml eleventy.config.* .eleventy.js",
  site: "mkdocs.yml",
  public: "hugo.toml gatsby-config.*",
  ".terraform": "*.tf",
};

/** A build or an environment that is set up among the sources leaves its mark beside these. */
export const SOURCE_FILE = /^(?:\.git|CMakeLists\.txt|pyproject\.toml|requirements\.txt)$|\.(?:py|ipynb|md)$/;

/** What only a compiler, a bundler or a packager writes. */
export const BUILT_FILE = /\.(?:[cm]?js|map|d\.ts|wasm|o|a|so|dylib|dll|pdb|exe|class|jar|war|whl|rlib|beam|pyc|apk)$/i;

/** Data that a build does not make. */
export const RESULT_FILE = ignoringCase.anyOf(
  /\.(?:[ct]sv|parquet|jsonl|xlsx?|docx?|ipynb|np[yz]|pkl|pth?|ckpt|safetensors|h5|rds|db|sqlite3?|dump|bak)$/,
  /\/\.env$/,
);

const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export function isToolFolder(path: string): boolean {
  return TOOL_FOLDERS.has(nameOf(path)) || TOOL_FOLDER_PATTERN.test(nameOf(path)) || TOOL_PATH.test(path);
}

/** By its name alone, where there is no disk to show its marks. */
export function isOutputFolder(path: string): boolean {
  return isToolFolder(path) || /\/(?:dist|_?build|target|obj|coverage|test-results|\.?venv|Pods)$/.test(path);
}

export function isToolFile(path: string): boolean {
  return TOOL_FILE.test(path);
}

/** Patterns of the files whose tools build into a folder of this name. Empty for a name that no tool uses. */
export function buildersOf(path: string): string[] {
  return Object.hasOwn(BUILT_BESIDE, nameOf(path)) ? words(BUILT_BESIDE[nameOf(path)] ?? "") : [];
}
