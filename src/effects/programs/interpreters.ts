// What interpreters do. Code is read when the agent wrote it for the occasion; a project's own programs are `unknown`.

import { type Language, reportCode } from "../inline/call-effects.ts";
import { javascript, python, scripting } from "../inline/languages.ts";
import { baseName, isInside } from "../paths.ts";
import { loadsEnvFile } from "../queries/project-database.ts";
import {
  adds,
  fillsCache,
  installs,
  installsGlobally,
  publishes,
  reads,
  when,
  writesHere,
  writesOperands,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { showsOperands } from "../table/secrets.ts";
import { launchesFirst, testsWith } from "../table/test-runs.ts";
import { runsProject } from "../table/tools.ts";
import { mayRunOwnTests } from "./test-scripts.ts";

function runsFile(run: Invocation, language: Language): void {
  const [file = "-"] = run.operands;
  const path = run.path(file);
  const isInProject = path !== null && run.step.cwd !== null && isInside(path, run.step.cwd);
  const isScratch = path !== null && (run.disk.wasWritten(path) || (isInside(path, run.disk.temp) && !isInProject));
  if (file === "-" || file === "/dev/stdin") reportCode(run, run.stdin, language);
  else reportCode(run, isScratch ? run.readFile(file) : undefined, language);
}

const PACKAGE_FILE = /node_modules\/(?:\.bin\/|@[^/]+\/)?([^/]+)/;
const MANAGER_FILE = /(?:\/bin\/|\.yarn\/releases\/)(npm|npx|pnpm|yarn)(?:-[\w.]+)?$/;

export const runsJavaScript: Behaviour = (run) => {
  const [file = "", ...args] = run.operands;
  const tool = baseName(file) === "efg.mjs" ? "efg" : (PACKAGE_FILE.exec(file) ?? MANAGER_FILE.exec(file))?.[1];
  const code = run.value("-e --eval -pe -p --print") ?? file;
  // The project's own code runs before whatever can be read.
  if (run.values("-r --require --import").some((preloaded) => /^[./]/.test(preloaded))) run.unknown();
  if (run.has("-e --eval -pe -p --print")) reportCode(run, code, javascript());
  else if (/^(?:\.\/)?ace(?:\.js)?$/.test(file)) run.runs(["ace", ...args]);
  else if (tool !== undefined) run.runs([tool, ...args]);
  else runsFile(run, javascript());
};

export const writesSnapshots = when("-u --update --update-snapshots --test-update-snapshots", writesHere);

const nodeTest = testsWith({
  name: "node:test",
  language: "javascript",
  operands: "paths",
  variables: "NODE_OPTIONS",
  names: "--test-name-pattern=",
  exclusions: "--test-skip-pattern=",
  filters: "--test-shard= --test-only --test-rerun-failures=",
  idle: "--watch --version",
  others: `--import= --require= -r= --loader= --experimental-loader= --env-file= --conditions= -C= --tsconfig=
    --test-reporter= --test-reporter-destination= --test-concurrency= --test-timeout= --test-isolation=
    --test-coverage-include= --test-coverage-exclude= --test-global-setup= --disable-warning=`,
});

const denoTest = testsWith({
  name: "Deno",
  language: "javascript",
  operands: "paths",
  names: "--filter=",
  exclusions: "--ignore=",
  idle: "--no-run --watch",
  suites: "--config= -c=",
  others: "--import-map= --reporter= --junit-path= --seed=",
});

const node: Program = {
  valueOptions: [
    "-e --eval -pe -r --require --import --loader --experimental-loader --env-file --input-type -C --conditions",
    "--run --tsconfig --project --test-reporter --test-reporter-destination --test-name-pattern",
  ].join(" "),
  dryRun: "-v -c --check",
  prepare: loadsEnvFile("--env-file"),
  optionsEndAt: 0,
  does(run) {
    const script = run.value("--run");
    if (script !== undefined) run.runs(["npm", "run", "--ignore-scripts", script, "--", ...run.operands]);
    else when("--test", [nodeTest, writesSnapshots], runsJavaScript)(run);
  },
};

/** The module or the code may follow its option without a space: `-mpip`. */
function withSeparateCode(words: string[]): string[] {
  const [, option, value = ""] = /^(-[A-Zbqsu]*[mc])(.+)/s.exec(words[0] ?? "") ?? [];
  return option === undefined ? words : [option, value, ...words.slice(1)];
}

const runsPython: Behaviour = (run) => {
  const [first = "", ...args] = run.operands;
  if (run.has("-c")) reportCode(run, first, python);
  else if (run.has("-m") && /\.test_\w+$/.test(first)) {
    run.unknown();
    mayRunOwnTests(run, `${first.replaceAll(".", "/")}.py`, args);
  } else if (run.has("-m")) run.runs(run.operands);
  else if (baseName(first) === "get-pip.py") installsGlobally(run);
  else if (first.endsWith("setup.py")) run.continuesAs(setupPy, args);
  else if (first.endsWith("manage.py")) run.runs(["django-admin", ...args]);
  else {
    runsFile(run, python);
    mayRunOwnTests(run, first, args);
  }
};

const setupPy: Program = {
  subcommands: {
    "install|develop": fillsCache,
    "build|build_ext|sdist|bdist_wheel|test": writesHere,
    upload: publishes,
  },
};

/**
 * Perl and Ruby edit their operands in place with `-i`, which may carry a suffix and end a cluster such as `-pi.bak`.
 */
const oneLiner: Behaviour = (run) => {
  const code = run.values("-e -E").join("\n");
  const editsInPlace = run.has("-i");
  if (editsInPlace) for (const word of run.operands.slice(code === "" ? 1 : 0)) run.writes(word);
  if (!editsInPlace && run.has("-p -n") && !code.includes("s/")) showsOperands(run);
  if (code === "") runsFile(run, scripting(false));
  else reportCode(run, code, scripting(run.has("-p -n") && !/\/[a-z]*e[a-z]*\s*(?:;|$)/.test(code)));
};

const runsCodeOption: Behaviour = (run) => {
  if (run.has("-e -E")) reportCode(run, run.values("-e -E").join("\n"), scripting(false));
  else runsFile(run, scripting(false));
};

const perlOrRuby: Program = {
  respell: (words) => words.map((word) => word.replace(/^(-[\dlnpaw]*i)\W.*/, "$1")),
  valueOptions: "-e -E -I -M -r",
  dryRun: "-c -v",
  optionsEndAt: 0,
  does: oneLiner,
};

const php: Program = {
  valueOptions: "-r -d -c -S -t",
  dryRun: "-v -l -m -i",
  optionsEndAt: 0,
  does(run) {
    const [file = "", ...args] = run.operands;
    if (run.has("-r")) reportCode(run, run.value("-r"), scripting(false));
    else if (/(?:^|\/)(?:artisan|spark|yii|composer\.phar|bin\/(?:[\w-]+|cake\.php))$/.test(file)) {
      run.runs([baseName(file).replace(/\.php$/, ""), ...args]);
    } else run.unknown();
  },
};

const deno: Program = {
  valueOptions: "-c --config --import-map",
  subcommands: {
    run: { optionsEndAt: 0, does: runsJavaScript },
    eval: (run) => reportCode(run, run.operands[0], javascript()),
    test: [denoTest, writesSnapshots],
    task: { chdir: "--cwd", optionsEndAt: 0, does: [launchesFirst, runsProject] },
    "compile|init|coverage": writesHere,
    "check|info|doc|types|bench": reads,
    fmt: when("--check", reads, writesOperands()),
    lint: when("--fix", writesOperands()),
    "add|install|i": when("-g --global", installsGlobally, adds),
    "cache|update": installs,
    upgrade: installsGlobally,
    "publish|deploy": publishes,
  },
};

export const interpreters: Table = {
  "node|nodejs|tsx|ts-node|vite-node|esno": node,
  "python|py|pypy|ipython": {
    respell: withSeparateCode,
    valueOptions: "-W -X",
    dryRun: "-V",
    optionsEndAt: 0,
    does: runsPython,
  },
  "json.tool": [reads, showsOperands],
  "site|platform|sysconfig|pydoc|timeit|tokenize": reads,
  "py_compile|compileall": writesHere,
  "perl|ruby": perlOrRuby,
  "lua|luajit|rscript|julia": { valueOptions: "-e -E", optionsEndAt: 0, does: runsCodeOption },
  r: { valueOptions: "-e", subcommands: { "CMD INSTALL": installsGlobally }, does: runsCodeOption },
  deno,
  php,
};
