// What the package managers of operating systems, conda and the managers of language versions do.
import {
  adds,
  contacts,
  downloads,
  fillsCache,
  installs,
  installsFiles,
  installsGlobally,
  inTurn,
  publishes,
  reads,
  runsWithEnv,
  uninstalls,
  uninstallsGlobally,
  unknown,
  when,
  wrapper,
  writesElsewhere,
  writesHere,
  writesOption,
} from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { isTestTask, launchesFirst } from "../table/test-runs.ts";
import { hasOperands } from "../table/tools.ts";

/** Fetches the lists of what can be installed, and installs nothing. */
const refreshes = inTurn(contacts, writesElsewhere);

/** The verbs on which most managers agree. */
const USUAL: Table = {
  "install|reinstall|upgrade|update": installsGlobally,
  "remove|uninstall|autoremove|clean": uninstallsGlobally,
  "list|info|show": reads,
  "search|outdated": contacts,
};

const apt: Program = {
  valueOptions: "-o --option -t --target-release -c --config-file",
  dryRun: "-s --simulate --just-print --dry-run --recon --no-act --print-uris",
  subcommands: {
    ...USUAL,
    "install|reinstall|upgrade|full-upgrade|dist-upgrade|safe-upgrade|build-dep|satisfy": when(
      "-d --download-only",
      refreshes,
      installsGlobally,
    ),
    "purge|autopurge|autoclean": uninstallsGlobally,
    "search|policy|depends|rdepends|check|why": reads,
    update: refreshes,
    "download|source": downloads,
  },
};

const dnf: Program = {
  valueOptions: "--enablerepo --disablerepo --repo --releasever --setopt -x --exclude -c",
  dryRun: "--assumeno",
  subcommands: {
    ...USUAL,
    "in|up|downgrade|distro-sync|localinstall|groupinstall|group install|module install|builddep": installsGlobally,
    "erase|rm|groupremove|group remove": uninstallsGlobally,
    "repolist|provides|repoquery|history|group list|module list": reads,
    "history undo|history rollback|swap": [installsGlobally, uninstallsGlobally],
    "check-update": contacts,
    "makecache|config-manager": refreshes,
  },
};

/** A capital letter picks the operation, and small letters turn some operations into queries. */
const pacman: Behaviour = (run) => {
  if (run.has("-R --remove")) uninstallsGlobally(run);
  else if (run.has("-U --upgrade")) installsFiles(run);
  else if (!run.has("-S --sync") || run.has("-s --search -i --info -l --list -g --groups")) run.reads();
  else if (run.has("-c --clean")) uninstallsGlobally(run);
  else if ((hasOperands(run) || run.has("-u --sysupgrade")) && !run.has("-w --downloadonly")) installsGlobally(run);
  else refreshes(run);
};

const rpm: Behaviour = (run) => {
  if (run.has("-q --query -V --verify")) run.reads();
  else if (run.has("-e --erase")) uninstallsGlobally(run);
  else when("-i --install -U --upgrade -F --freshen --reinstall", installsFiles)(run);
};

const brew: Program = {
  dryRun: "-n --dry-run",
  subcommands: {
    ...USUAL,
    "bundle|cask install": installsGlobally,
    "rm|cleanup|untap|bundle cleanup": uninstallsGlobally,
    "ls|deps|uses|leaves|config|doctor|shellenv|desc|cat|bundle check|bundle list|services list|services info": reads,
    "update|fetch": refreshes,
    tap: when(hasOperands, refreshes),
    "link|unlink|pin|unpin|services start|services stop|services restart|services run": writesElsewhere,
    services: reads,
    "bundle dump": writesHere,
  },
  // `brew --prefix NAME` and its kin print a folder.
  otherwise: when("--prefix --cellar --cache --repository --repo", reads, unknown),
};

const nixShell: Program = {
  valueOptions: "--run --command -I",
  does: [when("-p --packages", fillsCache, []), (run) => run.runsScript(run.value("--run --command"))],
};

/** All that follows `-c` is a command. */
const entersNixShell: Behaviour = (run) => {
  const at = run.args.findIndex((word) => word === "-c" || word === "--command");
  if (at === -1) run.unknown();
  else run.runs(run.args.slice(at + 1));
};

const nix: Program = {
  valueOptions: "--extra-experimental-features --experimental-features",
  subcommands: {
    "profile install|profile add|profile upgrade": installsGlobally,
    "profile remove|store gc|store delete": uninstallsGlobally,
    "profile list|eval|log|path-info|why-depends|flake show|flake check|flake metadata": reads,
    search: contacts,
    "build|flake update|flake lock": downloads,
    "fmt|flake init": writesHere,
    develop: { optionsEndAt: 0, does: entersNixShell },
    shell: { optionsEndAt: 0, does: [fillsCache, entersNixShell] },
    run: [fillsCache, unknown],
  },
};

const conda: Program = {
  valueOptions: "-n --name -p --prefix -c --channel -f --file -r --root-prefix",
  dryRun: "-d --dry-run",
  subcommands: {
    "install|create|update|upgrade|env create|env update|self-update": installsGlobally,
    "remove|uninstall|clean|env remove": uninstallsGlobally,
    "list|info|activate|deactivate|env list|doctor|compare|shell": reads,
    "env export|export": [reads, writesOption("-f --file")],
    "search|repoquery": contacts,
    config: when("--add --append --prepend --set --remove --remove-key", writesElsewhere),
    init: writesElsewhere,
    run: wrapper({ chdir: "--cwd" }),
  },
};

const VERSION_VERBS: Table = {
  "install|i|upgrade|update": installsGlobally,
  "uninstall|remove|rm": uninstallsGlobally,
  "list|ls|current|which|where|versions|env|root|prefix|init|shell|use|deactivate|info": reads,
  "ls-remote|list-remote|list-all|list all|latest": contacts,
  "global|default|alias": when(hasOperands, writesElsewhere),
  "local|pin|set": when(hasOperands, writesHere),
  "rehash|reshim|unalias": writesElsewhere,
  exec: wrapper(),
};

export const systemPackages: Table = {
  "apt|apt-get|aptitude|nala": apt,
  "apt-cache|dpkg-query|apt-file": reads,
  "apt-mark": { subcommands: { "hold|unhold|auto|manual": writesElsewhere }, otherwise: reads },
  "add-apt-repository|apt-add-repository": when("-L --list", reads, refreshes),
  dpkg: {
    dryRun: "--dry-run --no-act --simulate",
    does: when("-r --remove -P --purge", uninstallsGlobally, when("-i --install --unpack --configure", installsFiles)),
  },
  "dnf|yum|microdnf|tdnf": dnf,
  rpm: { dryRun: "--test", does: rpm },
  apk: {
    valueOptions: "-X --repository -t --virtual",
    dryRun: "-s --simulate",
    subcommands: { ...USUAL, "add|fix": installsGlobally, del: uninstallsGlobally, update: refreshes, policy: reads },
  },
  "pacman|yay|paru": { dryRun: "-p --print", does: pacman },
  zypper: {
    dryRun: "-D --dry-run",
    subcommands: {
      ...USUAL,
      "in|up|dup|dist-upgrade|patch": installsGlobally,
      rm: uninstallsGlobally,
      "refresh|ref|addrepo|ar": refreshes,
      "se|if|lr|repos|lu|list-updates": reads,
    },
  },
  brew,
  "port|pkg|mas": { subcommands: { ...USUAL, "installed|contents": reads, delete: uninstallsGlobally } },
  snap: { subcommands: { ...USUAL, refresh: when("--list", contacts, installsGlobally), find: contacts } },
  flatpak: { subcommands: { ...USUAL, "remote-add": refreshes, remotes: reads } },
  nix,
  "nix-shell": nixShell,
  "nix-env": when("-e --uninstall", uninstallsGlobally, when("-i --install -u --upgrade", installsGlobally)),
  "nix-collect-garbage": uninstallsGlobally,
  winget: {
    subcommands: {
      ...USUAL,
      "add|import": installsGlobally,
      // With nothing to upgrade named, it lists what could be.
      "upgrade|update": when((run) => hasOperands(run) || run.has("--all -r --id"), installsGlobally, contacts),
      rm: uninstallsGlobally,
      show: contacts,
    },
  },
  choco: { dryRun: "--noop --whatif --what-if", subcommands: { ...USUAL, push: publishes, pack: writesHere } },
  scoop: {
    subcommands: {
      ...USUAL,
      "bucket add": refreshes,
      update: when((run) => hasOperands(run) || run.has("-a --all"), installsGlobally, refreshes),
      "which|status|prefix|bucket list": reads,
    },
  },
  "code|code-insiders|cursor|codium": when(
    "--install-extension --update-extensions",
    installsGlobally,
    when("--uninstall-extension", uninstallsGlobally),
  ),
  "cpan|cpanm": when("--info --showdeps -D", contacts, when(hasOperands, installsGlobally)),
  "tlmgr|nimble|shards|haxelib|elm|spack|guix|eopkg|pkgin|opkg|pamac": {
    subcommands: { ...USUAL, add: installsGlobally },
  },
  raco: { subcommands: { pkg: { subcommands: USUAL } } },
  "xbps-install|emerge|pkg_add|urpmi|gdebi|installpkg": {
    dryRun: "-n --dry-run -p --pretend",
    does: when("--search", reads, when(hasOperands, installsGlobally)),
  },
  installer: { optionStyle: "words", does: when("-pkg -package", installsFiles) },
  sdkmanager: when(
    "--list --list_installed --licenses",
    reads,
    when(
      "--uninstall",
      uninstallsGlobally,
      when((run) => hasOperands(run) || run.has("--update"), installsGlobally),
    ),
  ),
  "xcode-select": when("--install", installsGlobally, when("-s --switch -r --reset", writesElsewhere)),
  softwareupdate: when("-i --install --install-rosetta", installsGlobally, contacts),

  "conda|mamba|micromamba": conda,
  pixi: {
    valueOptions: "-e --environment -m --manifest-path -w --workspace",
    subcommands: {
      "install|i|update|upgrade": installs,
      add: adds,
      "global install|global update|self-update": installsGlobally,
      "remove|rm|clean": uninstalls,
      "list|info|tree|task list": reads,
      init: writesHere,
      run: {
        ...wrapper(),
        does: when(
          (run) => isTestTask(run.operands[0] ?? ""),
          [launchesFirst, unknown],
          (run) => runsWithEnv(run, run.operands),
        ),
      },
    },
  },
  "pyenv|rbenv|nodenv|goenv|jenv|tfenv": {
    subcommands: { ...VERSION_VERBS, install: when("-l --list -L --list-all", reads, installsGlobally) },
  },
  nvm: { subcommands: { ...VERSION_VERBS, "install-latest-npm": installsGlobally, exec: wrapper({ after: 1 }) } },
  fnm: {
    valueOptions: "--using",
    subcommands: { ...VERSION_VERBS, use: when("--install-if-missing", installsGlobally) },
  },
  volta: {
    subcommands: { ...VERSION_VERBS, "pin|fetch": installsGlobally, run: wrapper({ valueOptions: "--node --npm" }) },
  },
  asdf: {
    subcommands: {
      ...VERSION_VERBS,
      "plugin add|plugin-add|plugin update": installsGlobally,
      "plugin remove": uninstallsGlobally,
      "plugin list": reads,
    },
  },
  "sdk|rvm|ghcup|juliaup": { subcommands: VERSION_VERBS },
};
