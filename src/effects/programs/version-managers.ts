// What conda and the managers of language versions do.
import {
  adds,
  contacts,
  installs,
  installsGlobally,
  reads,
  uninstalls,
  uninstallsGlobally,
  when,
  wrapper,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Program, Table } from "../table/program.ts";
import { hasOperands } from "../table/tools.ts";

const conda: Program = {
  valueOptions: "-n --name -p --prefix -c --channel -f --file -r --root-prefix",
  dryRun: "-d --dry-run",
  subcommands: {
    "install|create|update|upgrade|env create|env update|self-update": installsGlobally,
    "remove|uninstall|clean|env remove": uninstallsGlobally,
    "list|info|activate|deactivate|env list|env export|export|doctor|compare|shell": reads,
    "search|repoquery": contacts,
    config: when("--add --append --prepend --set --remove --remove-key", writesElsewhere),
    init: writesElsewhere,
    run: wrapper({ chdir: "--cwd" }),
  },
};

const USUAL: Table = {
  "install|i|upgrade|update": installsGlobally,
  "uninstall|remove|rm": uninstallsGlobally,
  "list|ls|current|which|where|versions|env|root|prefix|init|shell|use|deactivate|info": reads,
  "ls-remote|list-remote|list-all|list all|latest": contacts,
  "global|default|alias": when(hasOperands, writesElsewhere),
  "local|pin|set": when(hasOperands, writesHere),
  "rehash|reshim|unalias": writesElsewhere,
  exec: wrapper(),
};

export const versionManagers: Table = {
  "conda|mamba|micromamba": conda,
  pixi: {
    valueOptions: "-e --environment --manifest-path",
    subcommands: {
      "install|i|update|upgrade": installs,
      add: adds,
      "global install|global update|self-update": installsGlobally,
      "remove|rm|clean": uninstalls,
      "list|info|tree|task list": reads,
      init: writesHere,
      run: wrapper(),
    },
  },
  "pyenv|rbenv|nodenv|goenv|jenv|tfenv": {
    subcommands: { ...USUAL, install: when("-l --list -L --list-all", reads, installsGlobally) },
  },
  nvm: { subcommands: { ...USUAL, "install-latest-npm": installsGlobally, exec: wrapper({ after: 1 }) } },
  fnm: { valueOptions: "--using", subcommands: { ...USUAL, use: when("--install-if-missing", installsGlobally) } },
  volta: { subcommands: { ...USUAL, "pin|fetch": installsGlobally, run: wrapper({ valueOptions: "--node --npm" }) } },
  asdf: {
    subcommands: {
      ...USUAL,
      "plugin add|plugin-add|plugin update": installsGlobally,
      "plugin remove": uninstallsGlobally,
      "plugin list": reads,
    },
  },
  "sdk|rvm|ghcup|juliaup": { subcommands: USUAL },
};
