// What the package managers and tools of Ruby and PHP do.

import {
  adds,
  changesRemote,
  contacts,
  destroysRemote,
  downloads,
  installs,
  installsGlobally,
  publishes,
  reads,
  uninstalls,
  uninstallsGlobally,
  unknown,
  when,
  wrapper,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import { namesDependencies } from "../table/packages.ts";
import type { Program, Table } from "../table/program.ts";
import { namedBy, signsIn } from "../table/services.ts";
import { launchesFirst, runsTests, testsWith } from "../table/test-runs.ts";
import { fixesWith, formatsUnless } from "../table/tools.ts";

const gem: Program = {
  valueOptions: "-v --version -k --key --otp",
  host: "rubygems.org",
  hostOption: "--host -s --source",
  dryRun: "--explain --dry-run --dryrun",
  subcommands: {
    "install|i|update|pristine": installsGlobally,
    "uninstall|cleanup": uninstallsGlobally,
    "list|info|contents|which|env|environment|specification|dependency|check": when("-r --remote", contacts),
    "search|outdated": contacts,
    "build|unpack": writesHere,
    fetch: downloads,
    "signin|signout": signsIn,
    push: [namedBy(""), publishes],
    yank: [namedBy(""), destroysRemote],
    owner: [namedBy(""), when("-a --add -r --remove", changesRemote, contacts)],
  },
};

const bundle: Program = {
  valueOptions: "--gemfile --path -j --jobs --without --with --retry",
  does: when("-v", reads, installs),
  subcommands: {
    add: { valueOptions: "-v --version -g --group -s --source -r --require --git --branch", does: adds },
    "install|i|update|cache|package|pristine": installs,
    "remove|clean": uninstalls,
    "exec|e": wrapper(),
    "list|show|info|check|platform|doctor|env|config get|config list": reads,
    "outdated|audit": contacts,
    lock: downloads,
    "init|gem|binstubs": writesHere,
    config: when((run) => run.operands.length > 1, writesElsewhere),
  },
};

const composerInstalls = when("--no-install --no-update --lock", downloads, installs);

const COMPOSER: Table = {
  "install|i|update|u|upgrade|reinstall|create-project": composerInstalls,
  "require|r|req": [composerInstalls, namesDependencies],
  "remove|rm|uninstall": uninstalls,
  "show|info|list|validate|licenses|why|depends|why-not|prohibits|status|check-platform-reqs|about": reads,
  "outdated|search|audit|diagnose": contacts,
  "dump-autoload|dumpautoload|init|bump|archive": writesHere,
  config: when((run) => run.operands.length > 1 || run.has("--unset"), writesHere),
  "self-update|selfupdate|global require|global update|global install": installsGlobally,
  "global remove|clear-cache|clearcache|cc": uninstallsGlobally,
  "global show": reads,
  exec: wrapper(),
  "run|run-script": [launchesFirst, unknown],
};

const rspec = testsWith({
  name: "RSpec",
  operands: "paths",
  variables: "SPEC_OPTS",
  names: "-e= --example= -E= --example-matches=",
  exclusions: "--exclude-pattern=",
  filters: "-t= --tag= -P= --pattern= --only-failures -n --next-failure",
  idle: "--dry-run --init -v --version",
  others: "-f= --format= -o= --out= -r= --require= -I= --order= --seed=",
});

const phpunit = testsWith({
  name: "PHPUnit",
  operands: "paths",
  names: "--filter=",
  exclusions: "--exclude-group= --exclude-testsuite= --exclude-filter=",
  filters: "--group= --testsuite=",
  idle: "--list-tests --list-suites --list-groups --generate-configuration --migrate-configuration --version",
  others: "-c= --configuration= --bootstrap= -d= --log-junit= --coverage-html= --coverage-clover= --order-by=",
});

export const rubyAndPhpTools: Table = {
  gem,
  "bundle|bundler": bundle,
  rspec,
  phpunit,
  "cucumber|pest|paratest|behat": runsTests,
  rubocop: fixesWith(
    "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all --fix-layout",
    "-c --config --only --except -f --format -r --require",
  ),
  standardrb: fixesWith("--fix --fix-unsafely", "--format"),
  "brakeman|phpcs": reads,
  pod: {
    subcommands: { "install|update": installs, "trunk push|repo push": publishes, "search|outdated": contacts },
  },
  composer: { chdir: "-d --working-dir", subcommands: COMPOSER, otherwise: [launchesFirst, unknown] },
  pecl: { subcommands: { "install|upgrade": installsGlobally, uninstall: uninstallsGlobally, "list|info": reads } },
  "phpstan|psalm": when("--generate-baseline -b --set-baseline --alter", writesHere),
  "php-cs-fixer": { subcommands: { fix: formatsUnless("", "--config --rules"), "check|describe": reads } },
  "pint|phpcbf": formatsUnless("--test", "--config --preset"),
  rector: { dryRun: "-n --dry-run", does: writesHere },
};
