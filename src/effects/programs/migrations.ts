// What the tools that migrate a project's database do.

import { anyOf, exactly } from "../../formats/patterns.ts";
import { isLoopback } from "../addresses.ts";
import { reportConsoleCode } from "../inline/models.ts";
import { aimAtDatabase, runSql, runsSql } from "../queries/client.ts";
import { aimAtProjectDatabase } from "../queries/project-database.ts";
import { settingsIn } from "../table/arguments.ts";
import { contacts, downloads, installs, matching, publishes, reads, when, writesHere } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { alters, opensSession, overwrites, removes, wipes } from "../table/services.ts";
import { launchesEach, runsTests } from "../table/test-runs.ts";
import { handsTo, runsProject } from "../table/tools.ts";
import { unittest } from "./test-runners.ts";

const URL_OPTIONS = "--url -url --database-url -database -u";

const aimsAtProjectDatabase: Behaviour = (run) =>
  aimAtProjectDatabase(run, run.value(URL_OPTIONS), run.step.operation === "prisma migrate deploy");

/** A framework's console, which runs the code that `codeOf` finds or else what it is fed. */
function runsConsole(codeOf: (run: Invocation) => string | undefined): Behaviour {
  return (run) => {
    const code = codeOf(run) ?? run.stdin;
    run.unknown();
    reportConsoleCode(
      run,
      (code !== undefined && /^\S+\.(?:rb|php|exs)$/.test(code) ? run.readFile(code) : code) ?? "",
    );
  };
}

function migrator(subcommands: Table, program: Program = {}): Program {
  const valueOptions = `${URL_OPTIONS} --env -e --environment -c --config ${program.valueOptions ?? ""}`;
  return { prepare: aimsAtProjectDatabase, subcommands, ...program, valueOptions };
}

/** Packages come from a registry, wherever the database is. */
const fetchesPackages: Program = { prepare: () => {}, does: installs };

/** Undoing one migration drops what it made. Undoing them all leaves nothing. */
const undoesAllWith = (options: string) => when(options, wipes, removes);
const undoesTo = (start: string) => when((run) => run.operands.includes(start), wipes, removes);

const SHADOW = "--shadow-database-url";
const isScratch = ({ target, step }: Invocation) =>
  isLoopback(target.host) || /shadow/i.test(step.text.split(SHADOW)[1] ?? "");

const prisma = migrator(
  {
    "generate|format|init": when("--check", reads, writesHere),
    "validate|version|debug": reads,
    "migrate status": contacts,
    // Prisma empties the shadow database, whichever that is.
    "migrate diff": {
      valueOptions: SHADOW,
      does: when(SHADOW, [(run) => aimAtDatabase(run, run.value(SHADOW)), when(isScratch, contacts, wipes)], contacts),
    },
    "migrate dev": [writesHere, when("--create-only", contacts, alters)],
    "migrate deploy|migrate resolve|db seed": alters,
    "migrate reset": wipes,
    "db push": when("--force-reset --accept-data-loss", wipes, alters),
    "db pull": [contacts, when("--print", reads, writesHere)],
    "db execute": runsSql("postgres", "", "--file"),
    studio: opensSession,
  },
  { valueOptions: "--schema --file -n --name" },
);

const django = migrator(
  {
    test: unittest,
    "check|showmigrations|sqlmigrate|sqlflush|diffsettings|inspectdb|dumpdata": reads,
    makemigrations: when("--check", reads, writesHere),
    "startapp|startproject|collectstatic|makemessages|compilemessages|squashmigrations": writesHere,
    migrate: when(
      "--plan --check",
      reads,
      when((run) => run.operands[1] === "zero", wipes, alters),
    ),
    "loaddata|createsuperuser|changepassword|createcachetable": alters,
    "flush|reset_db|reset_schema": wipes,
    "shell|shell_plus": { valueOptions: "--command", does: runsConsole((run) => run.value("-c --command")) },
    // What follows `--` goes to the database's own client.
    dbshell: (run) => {
      const statements = run.operands.filter((_, at) =>
        /^(?:-[ce]|--command|--execute)$/.test(run.operands[at - 1] ?? ""),
      );
      runSql(run, { dialect: "postgres" }, statements);
    },
  },
  { valueOptions: "--settings --database" },
);

/** Tasks of Rails, Laravel and Ecto, which spell the same few things with different marks. */
const TASKS: [RegExp, Behaviour][] = [
  [/^(?:test|spec)(?:$|:)|^db:test:prepare$/, reads],
  [/^(?:db|ecto)[:.](?:drop|reset|purge|wipe|truncate_all|(?:schema|structure):load|seed:replant)\b/, wipes],
  [/^(?:db:)?migrat(?:e|ion)[:/](?:reset|fresh|refresh)$|^(?:db|schema):(?:fresh|truncate)$/, wipes],
  [/^(?:doctrine:(?:database|schema):drop|d:[ds]:d|setup:uninstall)$/, wipes],
  [/^(?:doctrine:fixtures:load|d:f:l|hautelook:fixtures:load)$/, when("--append", alters, wipes)],
  [/^(?:doctrine:schema:update|d:s:u)$/, when("-f --force", alters)],
  [
    /^(?:doctrine:migrations:(?:migrate|execute)|d:m:m)$/,
    when((run) => run.has("--down") || /^(?:first|prev|0)$/.test(run.operands[1] ?? ""), wipes, alters),
  ],
  [/^(?:doctrine:(?:database|schema):create|d:[ds]:c|migration:(?:run|up))$/, alters],
  [/^(?:dbal:run-sql|doctrine:query:sql)$/, (run) => runSql(run, { dialect: "other" }, run.operands.slice(1))],
  [
    /^(?:runner|r|console|c|tinker|repl|run)$/,
    runsConsole((run) => run.value("--execute") ?? run.operands[1] ?? run.value("-e")),
  ],
  [/^(?:queue:(?:clear|flush)|model:prune|migration:(?:rollback|down)|migrate\/down)$/, removes],
  [/^(?:d|destroy)$/, (run) => run.deletes(".", "within")],
  [/^(?:(?:db:)?migrate:status|db:(?:version|show)|ecto\.migrations|routes?(?::list)?|about|list|stats|notes)$/, reads],
  [/^(?:db[:.]|ecto\.|migrate:)rollback$|^db:migrate:(?:down|redo)$/, undoesAllWith("--all")],
  [
    anyOf(
      exactly(
        "g|generate|new|build|compile|db:schema:dump|assets:precompile",
        "(?:vendor|stub|lang|config|livewire):publish",
      ),
      /^make:|\.gen\.|:(?:cache|clear)$/,
    ),
    writesHere,
  ],
  [/^(?:db[:.]|ecto\.)(?:migrate|create|seed|setup|prepare)\b|^migrate$/, alters],
];

const runsTask = (name: string): Behaviour => matching(name, TASKS) ?? runsProject;

/** `rails db:drop db:create RAILS_ENV=test` names several tasks, while `rails g model User` has arguments. */
const runsTasks: Behaviour = (run) => {
  const isSetting = (word: string) => /^\w+=/.test(word);
  for (const [name, value] of Object.entries(settingsIn(run.operands.filter(isSetting)))) run.env.set(name, value);
  aimsAtProjectDatabase(run);
  const [first = "list", ...rest] = run.operands.filter((word) => !isSetting(word));
  for (const name of new Set([first, ...rest.filter((word) => word.startsWith("db:"))])) runsTask(name)(run);
};

const TASK_RUNNER: Program = {
  valueOptions: "--env -e --environment --execute",
  dryRun: "--pretend -T --tasks --dry-run",
  does: runsTasks,
};

const mix: Program = {
  subcommands: {
    "deps.get|deps.update|local.hex|archive.install": installs,
    format: when("--check-formatted", reads, writesHere),
    "credo|dialyzer|deps": reads,
    test: runsTests,
    "hex.publish": publishes,
  },
  otherwise: runsTasks,
};

/** goose takes a driver and a connection string before its command. */
const goose: Behaviour = (run) => {
  const [first = "", address, ...rest] = run.operands;
  const hasDriver = /^(?:postgres|mysql|sqlite3?|mssql|clickhouse)$/.test(first);
  aimAtDatabase(run, hasDriver ? address : run.variable("GOOSE_DBSTRING"));
  run.continuesAs({ subcommands: UP_AND_DOWN }, hasDriver ? rest : run.operands);
};

const UP_AND_DOWN: Table = {
  "up|up-to|up-by-one|migrate|goto|force": alters,
  "down|down-to|rollback|redo": removes,
  "drop|reset": wipes,
  "status|version|validate": contacts,
  "new|create|dump|fix": writesHere,
};

export const migrations: Table = {
  prisma,
  "drizzle-kit": migrator({
    "generate|up|drop": writesHere,
    "check|export": reads,
    "pull|introspect": downloads,
    migrate: alters,
    push: when("--force", wipes, alters),
    studio: opensSession,
  }),
  knex: migrator({
    "migrate:latest|migrate:up|seed:run": alters,
    "migrate:rollback|migrate:down": undoesAllWith("--all"),
    "migrate:make|seed:make|init": writesHere,
    "migrate:list|migrate:status|migrate:currentVersion": contacts,
  }),
  "sequelize|sequelize-cli": migrator({
    "db:migrate|db:create|db:seed|db:seed:all": alters,
    "db:migrate:undo|db:seed:undo": removes,
    "db:drop|db:migrate:undo:all|db:seed:undo:all": wipes,
    "db:migrate:status": contacts,
    "init|migration:generate|model:generate|seed:generate": writesHere,
  }),
  "typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm": migrator(
    {
      "migration:run|schema:sync": alters,
      "migration:revert": removes,
      "schema:drop": wipes,
      "migration:show|schema:log": contacts,
      "migration:create|migration:generate": writesHere,
      query: (run) => runSql(run, { dialect: "postgres" }, run.operands),
    },
    { valueOptions: "-d --dataSource" },
  ),
  alembic: migrator(
    {
      "upgrade|stamp": alters,
      downgrade: undoesTo("base"),
      "revision|init|merge": writesHere,
      "current|history|heads|branches|show|check": reads,
    },
    { valueOptions: "-n --name -x", dryRun: "--sql" },
  ),
  "django-admin": django,
  flask: migrator(
    {
      "db upgrade|db stamp": alters,
      "db downgrade": undoesTo("base"),
      "db migrate|db revision|db init|db merge": writesHere,
      "db current|db history|db heads|db show|routes": reads,
      shell: runsConsole(() => undefined),
    },
    { valueOptions: "-A --app" },
  ),
  airflow: migrator({ "db reset": wipes, "db clean|dags delete": removes, "db migrate|db init": alters }),
  "aerich|yoyo|phinx": migrator(
    {
      "upgrade|apply|migrate|seed:run": alters,
      "downgrade|rollback": when(
        (run) => run.has("--all") || run.value("-v --version -t --target") === "0",
        wipes,
        removes,
      ),
      "history|heads|list|status": contacts,
    },
    { valueOptions: "-v --version -t --target" },
  ),
  cake: migrator(
    {
      "migrations migrate|migrations seed|migrations mark_migrated|seeds run": alters,
      "migrations rollback": when((run) => run.value("-t --target") === "0", wipes, removes),
      "migrations status|routes": contacts,
      "bake|migrations create|migrations dump|cache|schema_cache": writesHere,
    },
    { valueOptions: "-t --target --connection -p --plugin", dryRun: "-x --dry-run" },
  ),
  piccolo: migrator(
    {
      "migrations forwards|fixtures load|user create": alters,
      "migrations backwards": undoesTo("all"),
      "migrations check": contacts,
      "migrations new|app new|project new|asgi new": writesHere,
    },
    { dryRun: "--preview" },
  ),
  "sea-orm-cli": migrator(
    {
      "migrate up": alters,
      "migrate down": removes,
      "migrate fresh|migrate refresh|migrate reset": wipes,
      "migrate status": contacts,
      "migrate init|migrate generate|generate": writesHere,
    },
    { valueOptions: "-d --migration-dir" },
  ),
  // Symfony, AdonisJS, CodeIgniter, Yii, MikroORM and Payload name their tasks much as Laravel does.
  "console|ace|spark|yii|mikro-orm|payload|magento|craft": TASK_RUNNER,
  symfony: {
    optionsEndAt: 0,
    subcommands: { console: handsTo("console"), php: handsTo("php"), composer: handsTo("composer") },
  },
  "rails|artisan": { ...TASK_RUNNER, subcommands: { test: runsTests }, otherwise: runsTasks },
  // With no task, rake runs the project's default. `release` is the task that Bundler gives every gem.
  rake: {
    ...TASK_RUNNER,
    does: runsProject,
    subcommands: { release: publishes },
    otherwise: [launchesEach, runsTasks],
  },
  mix,
  flyway: migrator(
    { "migrate|baseline|repair": alters, undo: removes, clean: wipes, "info|validate": contacts },
    { optionStyle: "words" },
  ),
  liquibase: migrator({
    "update|tag|changelog-sync": alters,
    "rollback|rollback-count|rollbackCount": removes,
    "drop-all|dropAll": wipes,
    "status|validate|history|diff|update-sql|updateSQL": contacts,
  }),
  "dotnet-ef": migrator(
    {
      "database update": when((run) => run.operands[0] === "0", wipes, alters),
      "database drop": wipes,
      "migrations add|migrations remove|dbcontext scaffold": writesHere,
      "migrations list|migrations script|dbcontext info": reads,
    },
    { valueOptions: "-p --project -s --startup-project --context" },
  ),
  "diesel|sqlx": migrator({
    "setup|migration run|migrate run|database setup|database create|db create": alters,
    "migration revert|migration redo|migrate revert": undoesAllWith("-a --all"),
    "database reset|database drop|db reset|db drop": wipes,
    "migration generate|migrate add|prepare": writesHere,
    "migration list|migration pending|migrate info|print-schema": contacts,
  }),
  dbt: migrator({
    "run|build|seed|snapshot": when("--full-refresh -f", overwrites, alters),
    "compile|parse|docs generate": writesHere,
    "test|debug|ls|list": contacts,
    deps: fetchesPackages,
  }),
  celery: migrator({ purge: wipes, "inspect|status": contacts }, { valueOptions: "-A --app -b --broker" }),
  wp: migrator({
    "db reset|db drop|db clean|site empty": wipes,
    "db import|search-replace": overwrites,
    "post delete|user delete|comment delete|option delete|term delete": removes,
    "db query": (run) => runSql(run, { dialect: "mysql" }, run.operands),
    "plugin install|plugin update|theme install|theme update|core download|core update": fetchesPackages,
  }),
  bench: migrator({ "drop-site|reinstall|restore": wipes, migrate: alters }, { valueOptions: "--site" }),
  drush: migrator({
    "sql-drop|sql:drop|site-install|site:install|si": wipes,
    "updb|updatedb|cr|cache:rebuild": alters,
  }),
  goose: { valueOptions: "-dir -table", optionStyle: "words", does: goose },
  dbmate: migrator({ ...UP_AND_DOWN, create: alters }, { valueOptions: "-d --migrations-dir" }),
  migrate: migrator(
    { ...UP_AND_DOWN, down: when((run) => run.operands.length === 0, wipes, removes) },
    { valueOptions: "-path -source -ext -dir", optionStyle: "words" },
  ),
  atlas: migrator({
    "migrate apply|schema apply": alters,
    "migrate down": removes,
    "schema clean": wipes,
    "migrate diff|migrate new|migrate hash": writesHere,
    "migrate status|migrate lint|schema inspect|schema diff": contacts,
  }),
};
