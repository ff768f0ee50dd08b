// What Python's package managers do.

import { NOTHING } from "../loss.ts";
import { childOf, foldersUpFrom } from "../paths.ts";
import { loadsEnvFile } from "../queries/project-database.ts";
import {
  contacts,
  downloads,
  fillsCache,
  installs,
  installsGlobally,
  publishes,
  reads,
  uninstalls,
  uninstallsGlobally,
  when,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { namesDependencies, namesGlobalPackages } from "../table/packages.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { launchesFirst, runsTests } from "../table/test-runs.ts";
import { hasOperands } from "../table/tools.ts";
import { UNRESOLVED } from "../unresolved.ts";

/** pip installs beside the interpreter that runs it, which is known when a path names it. */
function environmentOf(run: Invocation): string {
  const launcher = [run.step, run.step.parent].map(
    (step) => /^(.*venv[^/]*)\/(?:bin|Scripts)\//.exec(step?.words[0] ?? "")?.[1],
  );
  return run.value("-t --target --prefix") ?? launcher.find(Boolean) ?? UNRESOLVED;
}

const pipInstalls: Behaviour = (run) => {
  run.installs(environmentOf(run));
  if (!run.has("--no-index")) run.contacts();
  // An environment may be active without any sign of it here, so only a command that says so installs globally.
  const isGlobal = run.has("--user --system --break-system-packages") || run.step.parent?.program === "sudo";
  if (isGlobal) namesGlobalPackages(run);
  else if (run.step.operation?.endsWith("install")) {
    namesDependencies(
      run,
      run.operands.filter((word) => !/^(?:pip|setuptools|wheel)$/.test(word)),
    );
  }
};

const settings: Program = { subcommands: { "list|get|debug": reads }, otherwise: writesElsewhere };
const cache: Program = { subcommands: { "purge|remove|clean|clear|prune": uninstallsGlobally }, otherwise: reads };

const pip: Program = {
  valueOptions: `-r --requirement --requirements -c --constraint -e --editable -f --find-links --extra-index-url \
--trusted-host -t --target --prefix --python -d --dest --proxy --cache-dir --log --build-constraint \
--requirements-from-script --platform --python-version --implementation --abi --root --src --upgrade-strategy \
-C --config-settings --progress-bar --report --group --root-user-action --all-releases --only-final --no-binary \
--only-binary --refresh-package --uploaded-prior-to --retries --keyring-provider --timeout --exists-action --cert \
--client-cert --use-feature --use-deprecated --resume-retries --excludes --output-format`,
  hostOption: "-i --index-url",
  help: "-h",
  subcommands: {
    "install|sync": pipInstalls,
    uninstall: (run) => run.deletes(environmentOf(run), "within", NOTHING),
    "download|wheel|lock": downloads,
    compile: [contacts, when("-o --output-file", writesHere)],
    list: when("-o --outdated -u --uptodate", contacts),
    "show|freeze|check|inspect|debug|hash|tree": reads,
    "index|search": contacts,
    config: settings,
    cache,
  },
};

function hasTool(run: Invocation, name: string): boolean {
  const places = [`.venv/bin/${name}`, `.venv/Scripts/${name}.exe`, `venv/bin/${name}`];
  const folders = run.cwd === null ? [] : foldersUpFrom(run.cwd);
  return folders.some((folder) => places.some((place) => run.disk.kind(childOf(folder, place))));
}

const runsInEnvironment: Behaviour = (run) => {
  const [name = ""] = run.operands;
  if (run.has("-w --with --with-requirements --with-editable")) fillsCache(run);
  if (run.has("-m --module")) run.runs(["python", "-m", ...run.operands]);
  else if (name.endsWith(".py") || name === "-") run.runs(["python", ...run.operands]);
  else if (name === "") run.reads();
  else run.runs(run.operands);
};

const UV_OPTIONS = `-p --python --python-platform --project --package --config-file --color --cache-dir --env-file \
--extra --no-extra --group --no-group --only-group -w --with --with-editable --with-requirements --torch-backend \
--index --default-index -i --index-url --extra-index-url -f --find-links --index-strategy --keyring-provider \
-P --upgrade-package --upgrade-group --resolution --prerelease --prerelease-package --fork-strategy --exclude-newer \
--exclude-newer-package --reinstall-package --refresh-package --link-mode -C --config-setting \
--config-settings-package --no-editable-package --no-sources-package --no-build-isolation-package --no-build-package \
--no-binary-package --allow-insecure-host -c --constraints -b --build-constraints --overrides`;

const UV_SWITCHES =
  "--frozen --locked --isolated --active --offline --quiet --all-extras --all-groups --script --module";

const runCommand: Program = {
  optionsEndAt: 0,
  commandAt: 0,
  switches: UV_SWITCHES,
  prepare: loadsEnvFile("--env-file"),
  does: runsInEnvironment,
};

/** `uv run` first installs what the project declares and its environment lacks. */
const syncsFirst: Behaviour = (run) => {
  const [name] = run.operands;
  if (name === undefined || run.cwd === null || run.has("--no-sync --no-project --active")) return;
  const folders = foldersUpFrom(run.cwd);
  const manifest = folders.map((folder) => run.disk.readFile(childOf(folder, "pyproject.toml"))).find(Boolean);
  if (manifest === undefined || hasTool(run, name)) return;
  const hasEnvironment = folders.some((folder) => run.disk.kind(childOf(folder, ".venv")));
  if (!hasEnvironment || manifest.includes(`"${name}`)) installs(run);
};

/** uvx and `pipx run` fetch a tool that the project lacks. */
const fetchAndRun: Program = {
  valueOptions: `${UV_OPTIONS} --from --spec --pip-args`,
  chdir: "--directory",
  optionsEndAt: 0,
  commandAt: 0,
  switches: UV_SWITCHES,
  does(run) {
    const [specifier = "", ...args] = run.operands;
    const [name = ""] = specifier.split(/[@=<>[]/, 1);
    if (name === "") run.reads();
    else if (name !== specifier || !hasTool(run, name)) fillsCache(run);
    if (name !== "") run.runs([name, ...args]);
  },
};

const uv: Program = {
  valueOptions: UV_OPTIONS,
  chdir: "--directory",
  help: "-h",
  subcommands: {
    add: {
      valueOptions:
        "--optional -r --requirements --tag --branch --rev --script --bounds -m --marker --no-install-package",
      does: [when("--frozen", writesHere, when("--no-sync", downloads, installs)), namesDependencies],
    },
    sync: when("--check", reads, installs),
    remove: uninstalls,
    lock: when("--check --locked", reads, downloads),
    "init|venv|build": writesHere,
    format: when("--check --diff", reads, writesHere),
    version: when((run) => run.operands.length > 0 || run.has("--bump"), writesHere),
    export: when("-o --output-file", writesHere),
    "tree|tool list|tool dir|python list|python find|python dir|self version": reads,
    "tool install|tool upgrade|tool update|python install|python upgrade|self update": installsGlobally,
    "tool uninstall|python uninstall": uninstallsGlobally,
    "python pin": when(hasOperands, (run) => run.writes(".python-version")),
    "tool run": fetchAndRun,
    publish: publishes,
    run: { ...runCommand, does: [syncsFirst, runsInEnvironment] },
    pip,
    cache,
  },
};

/** Poetry, Pipenv, PDM, Hatch, Rye and Flit share their verbs. */
const projectManager: Program = {
  chdir: "-C --directory",
  subcommands: {
    "install|add": {
      valueOptions: "-G --group -E --extras --with --without --only --source --python -r",
      does: [when("--lock --no-sync", downloads, installs), namesDependencies],
    },
    "update|sync|upgrade": when("--lock --no-sync", downloads, installs),
    "remove|uninstall|clean|env remove|env prune": uninstalls,
    "self add|self update|plugin add|python install": installsGlobally,
    lock: when("--check", reads, downloads),
    "source add|source remove|init|new|build|env use|env create|fmt": writesHere,
    test: [runsTests, writesHere],
    version: when((run) => run.operands.length > 0, writesHere),
    export: when("-o --output", writesHere),
    "show|list|check|graph|info|about|requirements|verify|env info|env list|env show": reads,
    "search|outdated": contacts,
    config: when((run) => run.operands.length > 1 || run.has("--unset"), writesElsewhere),
    publish: publishes,
    run: { ...runCommand, does: [launchesFirst, runsInEnvironment] },
    cache,
  },
};

export const pythonPackages: Table = {
  pip,
  uv,
  uvx: fetchAndRun,
  "poetry|pipenv|pdm|hatch|rye|flit": projectManager,
  pipx: {
    subcommands: {
      "install|install-all|inject|upgrade|upgrade-all|reinstall|reinstall-all": installsGlobally,
      "uninstall|uninstall-all|uninject": uninstallsGlobally,
      "list|environment": reads,
      ensurepath: writesElsewhere,
      run: fetchAndRun,
    },
  },
  easy_install: installsGlobally,
  "ensurepip|pip-sync": fillsCache,
  spacy: { subcommands: { download: fillsCache, "info|validate": reads } },
  "pip-compile": downloads,
  anaconda: { subcommands: { upload: publishes, "search|show": contacts } },
  twine: { hostOption: "--repository-url", subcommands: { upload: publishes, check: reads } },
  "venv|virtualenv": {
    valueOptions: "-p --python --prompt",
    does: (run) => run.writes(run.operands[0] ?? ".", "within"),
  },
};
