// What npm, pnpm, yarn and bun do.
import { NOTHING } from "../loss.ts";
import { childOf } from "../paths.ts";
import { loadsEnvFile } from "../queries/project-database.ts";
import {
  changesRemote,
  contacts,
  destroysRemote,
  downloads,
  fillsCache,
  installsGlobally,
  publishes,
  reads,
  skipsChecks,
  uninstallsGlobally,
  unknown,
  when,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { namesDependencies } from "../table/packages.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { testsWith } from "../table/test-runs.ts";
import {
  FILTERS,
  fetchesAndRuns,
  hasScript,
  runsHooks,
  runsNamedScript,
  runsScriptIn,
  runsScriptOrTool,
  runsTool,
  selectedPackages,
} from "../tasks/package-scripts.ts";
import { resolvedOrNull } from "../unresolved.ts";
import { runsJavaScript, writesSnapshots } from "./interpreters.ts";

const isGlobal = (run: Invocation) => run.has("-g --global") || run.value("--location") === "global";

function projectFolders(run: Invocation): string[] {
  const folders = selectedPackages(run).map((found) => found.folder);
  return folders.length > 0 ? folders : ["."];
}

/** The project's own scripts that a command sets off. They may not all run, so they prove nothing. */
function setsOff(...names: string[]): Behaviour {
  return (run) => {
    if (run.has("--ignore-scripts")) return;
    for (const found of selectedPackages(run)) runsHooks(run, found, names, { hidesStatus: true });
  };
}

const installsHere: Behaviour = (run) => {
  for (const folder of projectFolders(run)) {
    if (run.has("--package-lock-only --lockfile-only") || run.value("--mode") === "update-lockfile")
      run.writes(folder, "within");
    else run.installs(folder);
  }
  if (!run.has("--offline")) run.contacts();
};

const install = when(isGlobal, installsGlobally, [
  installsHere,
  when((run) => run.operands.length === 0, setsOff("preinstall", "install", "postinstall", "prepare"), []),
]);

/** Naming packages saves them in package.json. */
const savesNamed: Behaviour = (run) => {
  if (run.operands.length === 0 || isGlobal(run) || run.has("--no-save")) return;
  const packages = selectedPackages(run);
  const isDeclared = (name: string) => packages.some(({ dependencies }) => Object.hasOwn(dependencies, name));
  namesDependencies(run, run.operands, isDeclared);
  for (const folder of projectFolders(run)) {
    const manifest = childOf(folder, "package.json");
    run.writes(manifest, "file", run.readFile(manifest));
  }
};

const add = [install, savesNamed];

const uninstall = when(isGlobal, uninstallsGlobally, (run) => {
  for (const folder of projectFolders(run)) {
    run.writes(folder, "within");
    run.deletes(childOf(folder, "node_modules"), "within", NOTHING);
  }
});

const publish: Behaviour[] = [
  (run) => {
    run.target.resource = resolvedOrNull(selectedPackages(run)[0]?.name);
  },
  publishes,
  setsOff("prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"),
];

const version = when(
  (run) => run.operands.length > 0 || run.has("--new-version --major --minor --patch"),
  [writesHere, setsOff("preversion", "version", "postversion"), when("--no-commit-hooks", skipsChecks, [])],
);

const scaffolds: Behaviour[] = [installsHere, unknown];

/** A subcommand that stands for `run NAME`. The script gets whatever the manager does not keep for itself. */
function script(name: string): Program {
  return {
    dryRun: "",
    optionStyle: "none",
    does(run) {
      const args = run.args[0] === "--" ? run.args.slice(1) : run.args;
      runsScriptIn(run, selectedPackages(run), name, args);
    },
  };
}

/** npm keeps every option before `--` for itself, and runs the script even with `--dry-run`. */
function npmScript(name: string): Program {
  return { dryRun: "", does: (run) => runsScriptIn(run, selectedPackages(run), name, run.operands) };
}

const FETCH_OPTIONS = {
  valueOptions: "-p --package -c --call",
  optionsEndAt: 0,
  commandAt: 0,
  switches:
    "--yes --no --quiet --silent --bun --offline --prefer-offline --prefer-online --ignore-existing --workspaces",
};
const npx: Program = { ...FETCH_OPTIONS, does: fetchesAndRuns(false) };
const dlx: Program = { ...FETCH_OPTIONS, does: fetchesAndRuns(true) };
const scriptOrTool: Program = { optionsEndAt: 0, does: runsScriptOrTool };

/** What all four managers have in common. */
const SHARED: Table = {
  "install|i|add": add,
  "ci|update|up|upgrade|rebuild|link": install,
  dedupe: when("--check", reads, install),
  "uninstall|remove|rm|un|unlink|prune": uninstall,
  "ls|list|ll|la|why|explain|root|prefix|bin|help|licenses|query|fund|store path|store status|cache dir": reads,
  "view|info|show|search|outdated|whoami|ping|doctor": contacts,
  audit: when((run) => run.operands[0] === "fix" || run.has("--fix"), installsHere, contacts),
  publish,
  unpublish: [destroysRemote, publishes],
  "deprecate|undeprecate": publishes,
  "star|unstar": changesRemote,
  "dist-tag|dist-tags|owner|access|token|team|org": {
    subcommands: { "ls|list|get": contacts },
    does: contacts,
    otherwise: changesRemote,
  },
  "login|adduser|logout": [contacts, writesElsewhere],
  "config|c": { subcommands: { "get|list|ls": reads }, otherwise: writesElsewhere },
  "cache ls|cache list|cache verify|pkg get|get": reads,
  "cache clean|cache clear|cache rm|store prune": uninstallsGlobally,
  "pkg set|pkg delete|pkg fix": (run) => run.writes("package.json"),
  pack: [writesHere, setsOff("prepack", "prepare", "postpack")],
  version,
  init: when(
    (run) => run.operands.length > 0,
    scaffolds,
    (run) => run.writes("package.json"),
  ),
  create: scaffolds,
};

/** npm reads `--dry-run false` as `--dry-run=false`. */
function withJoinedBooleans(words: string[]): string[] {
  const takesNext = (at: number) => /^--[\w-]+$/.test(words[at] ?? "") && /^(?:true|false)$/.test(words[at + 1] ?? "");
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return words.flatMap((word, at) => {
    if (at >= end) return word;
    return takesNext(at) ? `${word}=${words[at + 1]}` : takesNext(at - 1) ? [] : word;
  });
}

const npm: Program = {
  valueOptions: `${FILTERS} -w --tag --access --otp --loglevel --cache --userconfig --omit --include --location`,
  chdir: "--prefix -C",
  hostOption: "--registry",
  // `-ws` is one option, not a workspace named "s".
  optionStyle: "words",
  respell: withJoinedBooleans,
  subcommands: {
    ...SHARED,
    // npm takes any start of a command that no other shares.
    "pub|publ|publi|publis": publish,
    "upd|upda|updat|install-cl|cleanInstall|installClean": install,
    "uni|unin|unins|uninst|uninsta|uninstal": uninstall,
    "in|ins|inst|insta|instal|isnt|isntall": add,
    "clean-install|install-clean|ic|udpate|ddp|rb|ln": install,
    "install-test|it|install-ci-test|cit": [install, (run) => runsScriptIn(run, selectedPackages(run), "test", [])],
    r: uninstall,
    v: contacts,
    set: writesElsewhere,
    "run|run-script|rum|urn": { dryRun: "", does: runsNamedScript },
    "test|t|tst": npmScript("test"),
    start: npmScript("start"),
    stop: npmScript("stop"),
    restart: npmScript("restart"),
    "exec|x": npx,
  },
};

const pnpm: Program = {
  valueOptions: `${FILTERS} --reporter --loglevel --workspace-concurrency --store-dir --virtual-store-dir \
--tag --access`,
  chdir: "-C --dir --prefix",
  hostOption: "--registry",
  subcommands: {
    ...SHARED,
    "recursive|multi|m": { optionStyle: "none", does: (run) => run.continuesAs(pnpm, ["-r", ...run.args]) },
    import: downloads,
    "fetch|deploy|patch|patch-commit|approve-builds": installsHere,
    "env use|env add|self-update|setup": installsGlobally,
    "run|run-script": { optionsEndAt: 0, does: runsNamedScript },
    "test|t": script("test"),
    exec: { optionsEndAt: 0, does: runsTool },
    dlx,
  },
  otherwise: scriptOrTool,
};

/** `yarn workspace NAME …` and `yarn workspaces foreach …` are the same command with a filter. */
function inWorkspaces(filterOf: (run: Invocation) => string[], skip: number): Program {
  return {
    valueOptions: "--include --exclude --from -j --jobs",
    optionsEndAt: 0,
    does: (run) => run.continuesAs(yarn, [...filterOf(run), ...run.operands.slice(skip)]),
  };
}

const yarn: Program = {
  valueOptions: `${FILTERS} --tag --access --new-version --network-timeout --cache-folder --modules-folder \
--mutex --mode`,
  chdir: "--cwd",
  hostOption: "--registry",
  does: when("-v", reads, install),
  subcommands: {
    ...SHARED,
    "global add|global upgrade": installsGlobally,
    "set version|plugin import": fillsCache,
    "global remove": uninstallsGlobally,
    "global list|global bin|workspaces list|workspaces info|check": reads,
    "npm publish": publish,
    "npm info|npm audit|npm whoami": contacts,
    "workspaces focus|upgrade-interactive": installsHere,
    workspace: inWorkspaces((run) => ["--filter", run.operands[0] ?? ""], 1),
    "workspaces foreach|workspaces run": inWorkspaces(
      (run) => ["-r", ...run.values("--include --from").map((name) => `--filter=${name}`)],
      0,
    ),
    run: scriptOrTool,
    ci: script("ci"),
    update: script("update"),
    test: script("test"),
    exec: { optionsEndAt: 0, does: runsTool },
    dlx,
  },
  otherwise: scriptOrTool,
};

const runsScriptOrFile: Behaviour = (run) => {
  const [name = ""] = run.operands;
  const isFile = /\.[cm]?[jt]sx?$|^-$/.test(name) && !selectedPackages(run).some((found) => hasScript(found, name));
  (isFile || run.has("-e --eval -p --print") ? runsJavaScript : runsScriptOrTool)(run);
};

const bunTest = testsWith({
  name: "Bun",
  language: "javascript",
  operands: "patterns",
  variables: "BUN_OPTIONS",
  names: "-t= --test-name-pattern=",
  exclusions: "--path-ignore-patterns=",
  changes: "--changed",
  filters: "--only --shard= --files-from=",
  idle: "--watch",
  others: `--cwd= --config= --timeout= --preload= --rerun-each= --retry= --seed= --reporter= --reporter-outfile=
    --env-file= --coverage-reporter= --coverage-dir= --max-concurrency= --environment= --conditions=`,
});

const bunRun: Program = { optionsEndAt: 0, does: runsScriptOrFile };

const bun: Program = {
  valueOptions: `${FILTERS} -e --eval -p --print --env-file --preload --config`,
  prepare: loadsEnvFile("--env-file"),
  chdir: "--cwd",
  hostOption: "--registry",
  does: when("-e --eval -p --print", runsJavaScript),
  subcommands: {
    ...SHARED,
    a: add,
    upgrade: installsGlobally,
    pm: { subcommands: { "cache rm": uninstallsGlobally, "trust|migrate|pack|version": writesHere }, otherwise: reads },
    run: bunRun,
    test: [bunTest, writesSnapshots],
    build: writesHere,
    exec: (run) => run.runsScript(run.operands.join(" ")),
    x: npx,
  },
  otherwise: bunRun,
};

export const javascriptPackages: Table = {
  npm,
  pnpm,
  "yarn|yarnpkg": yarn,
  bun,
  "npx|bunx": npx,
  pnpx: dlx,
  corepack: {
    optionsEndAt: 0,
    subcommands: {
      "enable|disable": writesElsewhere,
      "prepare|install|use|up": when("-g --global", installsGlobally, fillsCache),
    },
    otherwise: (run) => run.runs(run.operands.map((word, at) => (at === 0 ? word.replace(/@.*/s, "") : word))),
  },
  ni: add,
  "nci|nup": install,
  nun: uninstall,
  nr: { optionsEndAt: 0, does: runsNamedScript },
  nlx: npx,
  jsr: { subcommands: { "add|i|install": add, "remove|r|uninstall": uninstall, publish } },
};
