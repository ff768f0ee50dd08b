// What compilers, bundlers, site generators and release tools do.

import { childOf } from "../paths.ts";
import { quoteWords } from "../shell/quoting.ts";
import {
  adds,
  changesRemote,
  contacts,
  destroysRemote,
  fillsCache,
  installs,
  installsGlobally,
  publishes,
  reads,
  uninstalls,
  unknown,
  when,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { launches, runsTests, testsWith, USUAL_SYNTAX } from "../table/test-runs.ts";
import { buildsInto, cleans, fixesWith, formatsUnless, hasOperands, runsProject } from "../table/tools.ts";
import { jest } from "./test-runners.ts";

function onlyChecksTypes(run: Invocation): boolean {
  const at = run.args.findIndex((word) => word.toLowerCase() === "--noemit");
  if (at !== -1) return run.args[at + 1] !== "false";
  const project = run.value("-p --project") ?? ".";
  const settings = run.readFile(project.endsWith(".json") ? project : childOf(project, "tsconfig.json"));
  return !hasOperands(run) && /^[^/\n]*"noEmit"\s{0,9}:\s{0,9}true/m.test(settings ?? "");
}

import { removesApp } from "./devices.ts";

const tsc: Program = {
  valueOptions: "-p --project --outDir",
  optionStyle: "words",
  dryRun: "-v --version --showConfig --listFilesOnly --dry",
  does: when(onlyChecksTypes, reads, buildsInto("--outDir")),
};

/** A development server keeps a cache in the project and runs the project's code. */
const serves: Behaviour[] = [writesHere, runsProject];

const framework: Program = {
  valueOptions: "--outDir --out-dir -c --config -m --mode -p --port --host",
  subcommands: {
    "build|b|export|generate|g|sync|typegen|prepare|optimize|new": buildsInto("--outDir --out-dir"),
    "dev|develop|serve|server|start|preview": serves,
    "lint|check|typecheck|info": when("--fix", writesHere),
    "test|e2e": when((run) => run.step.program === "react-scripts", jest, runsTests),
    "add|install": when("--check", reads, adds),
    "clean|clear": cleans("."),
    "deploy|gh-deploy": publishes,
  },
};

const compiler: Program = {
  valueOptions: "-o",
  optionStyle: "words",
  dryRun: "-fsyntax-only -dumpversion -dumpmachine -###",
  does: when((run) => !hasOperands(run) || (run.has("-E -M -MM") && !run.has("-o")), reads, [
    reads,
    buildsInto("-o", "file"),
  ]),
};

const installsBuild: Behaviour = (run) => run.installs(run.value("--prefix"));

const CMAKE_COMMANDS: Record<string, string> = {
  remove: "rm",
  remove_directory: "rm -r",
  make_directory: "mkdir",
  copy: "cp",
  copy_directory: "cp -r",
  rename: "mv",
};

/** `cmake -E` stands in for the file tools, mostly under their own names. */
function runsPortableCommand(run: Invocation): void {
  const [, name = "", ...args] = run.args;
  const [, command = name] = Object.entries(CMAKE_COMMANDS).find(([own]) => own === name) ?? [];
  run.runs([...command.split(" "), ...args]);
}

const cmake: Program = {
  valueOptions: "-B -S -G -D --build --install --prefix -t --target",
  does(run) {
    if (run.args[0] === "-E") runsPortableCommand(run);
    else if (run.has("-P")) run.unknown();
    else if (run.has("-N")) run.reads();
    else if (run.has("--install") || run.value("-t --target") === "install") installsBuild(run);
    else buildsInto("-B --build")(run);
  },
};

const flutter: Program = {
  subcommands: {
    "pub get|pub upgrade": installs,
    "pub add": adds,
    "pub global activate|upgrade": installsGlobally,
    "pub remove": uninstalls,
    install: when((run) => run.step.program === "flutter", removesApp, installsGlobally),
    "pub publish": publishes,
    "pub outdated": contacts,
    test: [runsTests, when("--update-goldens --coverage", writesHere)],
    "analyze|doctor|devices|pub deps": reads,
    format: when((run) => run.value("-o --output") === "none", reads, writesHere),
    fix: when("--apply", writesHere),
    "build|compile|create|gen-l10n": writesHere,
    clean: cleans("build"),
  },
  valueOptions: "-o --output",
};

const swift: Program = {
  chdir: "--package-path",
  subcommands: {
    test: runsTests,
    "build|package init": writesHere,
    "package resolve|package update": installs,
    "package clean|package reset": cleans(".build"),
    "package describe|package show-dependencies": reads,
  },
};

/** `nx test api`, `nx run api:test` and `nx run-many -t test -p api` are the same. */
const launchesTarget: Behaviour = (run) => {
  const [first = "", second = ""] = run.operands;
  const [project, target = ""] = first === "run" ? second.split(":") : [second, first];
  const isMany = first === "run-many" || first === "affected";
  if (isMany) run.addOptions([{ name: first === "affected" ? "--affected" : "--recursive" }]);
  const targets = isMany ? run.values("-t --target --targets").flatMap((list) => list.split(",")) : [target];
  launches(run, targets, [], project && !isMany ? [project] : run.values("-p --projects"));
  run.unknown();
};

const bazelTest = testsWith({
  name: "bazel test",
  operands: "labels",
  filters: "--test_filter= --test_tag_filters= --test_size_filters= --test_arg=",
  others: "--config= -c= --test_output= --jobs= -j=",
});

const xcodeTest: Behaviour = (run) => {
  run.args = run.args.map((word) => word.replace(/^(-(?:only|skip)-testing):/, "$1="));
  testsInXcode(run);
};

const testsInXcode = testsWith({
  name: "xcodebuild",
  operands: "goals",
  optionStyle: "words",
  filters: "-only-testing=",
  exclusions: "-skip-testing=",
  suites: "-testPlan=",
});

const forgeTest = testsWith({
  ...USUAL_SYNTAX,
  name: "forge test",
  filters: "--match-test= --mt= --match-contract= --mc= --match-path= --mp= --no-match-test= --nmt= --rerun",
});

const nx: Program = {
  valueOptions: "-t --target --targets -p --projects --exclude",
  otherwise: launchesTarget,
  subcommands: {
    "show|graph|list|report|format:check": reads,
    "g|generate|format|format:write|migrate|reset": writesHere,
    add: adds,
    release: when("--skip-publish", writesHere, publishes),
    "release version|release changelog|release plan": writesHere,
  },
};

const nodemon: Program = {
  valueOptions: "-x --exec -w --watch -e --ext -i --ignore",
  optionsEndAt: 0,
  does: (run) =>
    run.runsScript([run.value("-x --exec") ?? "node", quoteWords(run.operands)].join(" "), { hidesStatus: true }),
};

export const buildTools: Table = {
  nx,
  nodemon,
  "tsc|tsgo|vue-tsc": tsc,
  vite: { ...framework, does: when("-v", reads, serves) },
  "next|nuxt|nuxi|astro|remix|svelte-kit|ng|nest|gatsby|docusaurus|vitepress|react-scripts|parcel": framework,
  "storybook|expo|tauri|mkdocs|jekyll|mdbook": framework,
  esbuild: [reads, writesOption("--outfile"), writesOption("--outdir", "within")],
  "webpack|rollup|rolldown|rspack|tsup|tsdown|unbuild|ncc|swc|babel|typedoc|doxygen": {
    dryRun: "-v --version",
    does: writesHere,
  },
  hugo: { ...framework, does: writesHere },
  "tailwindcss|postcss|sass|sphinx-build|protoc|graphql-codegen|openapi-typescript|orval|pyinstaller|node-gyp":
    writesHere,
  "gcc|g++|cc|c++|clang|clang++|gfortran|nvcc|swiftc|ghc|ld|as": compiler,
  cmake,
  ninja: {
    valueOptions: "-j -t",
    chdir: "-C",
    dryRun: "-n",
    subcommands: { install: installsBuild, clean: cleans("."), test: runsTests },
    does: writesHere,
    otherwise: writesHere,
  },
  meson: {
    chdir: "-C",
    subcommands: { "setup|compile|configure": writesHere, test: runsTests, install: installsBuild },
  },
  "bazel|bazelisk|buck2": {
    subcommands: { build: writesHere, "test|coverage": bazelTest, "query|cquery|info": reads, clean: cleans(".") },
  },
  xcodebuild: {
    optionStyle: "words",
    dryRun: "-list -showBuildSettings -showsdks -showdestinations",
    valueOptions: "-scheme -project -workspace -target -destination -configuration -testPlan -sdk",
    does: [
      writesHere,
      when((run) => run.operands.some((action) => /^test(?:-without-building)?$/.test(action)), xcodeTest, []),
    ],
  },
  swift,
  zig: {
    subcommands: {
      "build|build-exe|build-lib|init": writesHere,
      "test|build test": runsTests,
      fmt: formatsUnless("--check"),
      fetch: installs,
    },
  },
  "flutter|dart": flutter,
  "cabal|stack": { subcommands: { build: writesHere, test: runsTests, install: installsGlobally, upload: publishes } },
  "vcpkg|conan|luarocks|opam": {
    subcommands: { "install|upgrade": fillsCache, "list|show": reads, search: contacts, upload: publishes },
  },
  forge: {
    subcommands: {
      install: adds,
      update: installs,
      "build|init": writesHere,
      test: forgeTest,
      script: when("--broadcast", changesRemote, runsProject),
    },
  },
  buf: {
    subcommands: {
      "lint|breaking|ls-files": reads,
      format: fixesWith("-w --write"),
      "generate|build": writesHere,
      push: publishes,
    },
  },
  changeset: {
    does: writesHere,
    subcommands: { "add|init|version|pre": writesHere, status: reads, publish: publishes },
  },
  "semantic-release|release-it|np": {
    dryRun: "-d --dry-run --noop --preview --changelog --release-version -v --version",
    does: [writesHere, publishes, unknown],
  },
  "vsce|ovsx": { subcommands: { package: writesHere, publish: publishes, ls: reads } },
  "gh-pages": publishes,
  fastlane: {
    subcommands: {
      "deliver|supply|pilot upload|upload_to_app_store|upload_to_testflight": publishes,
      "match nuke|match_nuke": destroysRemote,
      "lanes|env": reads,
    },
  },
  ko: {
    subcommands: {
      "build|publish|apply|resolve": when(
        (run) => run.has("-L --local") || run.value("--push") === "false",
        writesHere,
        publishes,
      ),
    },
  },
};
