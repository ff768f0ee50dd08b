// Which database a project's own tools reach: a developer's, one for tests, or a live one.
import { exactly } from "../../formats/patterns.ts";
import { isLoopback } from "../addresses.ts";
import type { Step } from "../effect.ts";
import { baseName } from "../paths.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { FOR_TESTS } from "../table/services.ts";
import { isResolved, originsOf, UNRESOLVED } from "../unresolved.ts";
import { aimAtDatabase } from "./client.ts";

const ADDRESS_VARIABLES =
  `DATABASE_URL DATABASE_URI DB_URL POSTGRES_URL POSTGRES_PRISMA_URL DIRECT_URL SUPABASE_DB_URL MYSQL_URL \
TURSO_DATABASE_URL SQLALCHEMY_DATABASE_URI SPRING_DATASOURCE_URL MONGODB_URI MONGODB_URL MONGO_URI MONGO_URL \
DB_HOST DATABASE_HOST POSTGRES_HOST PGHOST MYSQL_HOST`.split(" ");

const STAGE_VARIABLES = [
  ..."RAILS RACK MIX APP NODE FLASK DJANGO".split(" ").map((framework) => `${framework}_ENV`),
  "DJANGO_SETTINGS_MODULE",
  "ASPNETCORE_ENVIRONMENT",
];
const STAGE_OPTIONS = "--env -e --environment --settings -c --config --database";
const LIVE = /(?:^|[\W_])(?:prod|prd|production|staging|stg|live)(?:$|[\W_])/i;

/** No variable can have this name. It hands the file or stage that a wrapper has loaded on to the command. */
const LOADED = "loaded settings";

/** For a wrapper that loads the env file, or the stage of a secret store, which these options name. */
export function loadsEnvFile(options: string): Behaviour {
  return (run) => {
    const file = run.value(options);
    if (file !== undefined) run.env.set(LOADED, file);
  };
}

/** For a wrapper that runs a command here with the variables of a deployed service. */
export const usesLiveSettings: Behaviour = (run) => {
  run.env.set(LOADED, "live");
  run.env.set("PGHOST", UNRESOLVED);
};

/** For `export $(cat .env)`. */
export function exportsEnvFile(run: Invocation, word: string): void {
  const file = originsOf(word, "secret")[0]?.path?.path;
  if (file !== undefined) run.context.shell.set(LOADED, [file]);
}

function addressIn(lookUp: (name: string) => string | undefined): string | undefined {
  const name = ADDRESS_VARIABLES.find((each) => lookUp(each));
  const value = name && lookUp(name);
  return name?.endsWith("HOST")
    ? `db://${value}/${["DB_DATABASE", "DB_NAME", "POSTGRES_DB", "PGDATABASE"].map(lookUp).find(Boolean) ?? ""}`
    : value;
}

function addressInFile(run: Invocation, file: string): string | undefined {
  const text = run.readFile(file);
  if (text === undefined) return undefined;
  const setting = (name: string) => new RegExp(`^[ \t\uFEFF]{0,9}(?:export )?${name} ?= ?["']?([^\\s"']{0,999})`, "gm");
  const address = addressIn((name) => [...text.matchAll(setting(name))].at(-1)?.[1]);
  // A host with no dot in its name is a service of the project's own containers.
  const isOwn = /^\$|:\/\/(?:.*@)?(?:[\w${}-]*|host\.docker\.internal)(?:[:/]|$)(?!.*@)/.test(address ?? "");
  return isOwn ? "" : address;
}

/** `$PROD_DATABASE_URL` and `$TEST_DATABASE_URL` say by their names what they hold. */
const nameOfVariable = (address: string | undefined) => originsOf(address, "secret")[0]?.resource ?? "";

/** Unless the command or the settings that it loads show otherwise, the database is taken to be a developer's own. */
export function aimAtProjectDatabase(run: Invocation, url: string | undefined, isLive = false): void {
  const loaded = run.variable(LOADED);
  const stages = [...run.values(STAGE_OPTIONS), ...STAGE_VARIABLES.flatMap((name) => run.variable(name) ?? [])];
  const given = url ?? addressIn((name) => run.variable(name)) ?? (loaded && addressInFile(run, loaded));
  const isNamedLive = [...stages, baseName(loaded ?? "")].some((stage) => LIVE.test(stage));
  // Laravel falls back to .env, and wipes what that names, when the project has no file for tests.
  const lacksTestFile = run.step.program === "artisan" && run.readFile(".env.testing") === undefined;
  const isForTests = !lacksTestFile && [...stages, nameOfVariable(given)].some((stage) => FOR_TESTS.test(stage));

  if (isForTests && !isNamedLive && (given === undefined || nameOfVariable(given) !== "")) aimAtDatabase(run, "test");
  else if (given !== undefined) aimAtDatabase(run, given);
  else if (isNamedLive) aimAtDatabase(run, UNRESOLVED);
  else aimAtDatabase(run, addressInFile(run, ".env.local") ?? addressInFile(run, ".env") ?? (isLive ? UNRESOLVED : ""));
}

/** Whether the settings that a step runs with are named for a live system. Builds and tests often set NODE_ENV so. */
function hasLiveSettings(run: Invocation): boolean {
  const stages = run.step.tests
    ? STAGE_VARIABLES.filter((name) => name !== "NODE_ENV").map((name) => run.variable(name))
    : [];
  const option = run.step.tests && run.args.find((word) => /^--(?:ds|settings)=/.test(word));
  return [baseName(run.variable(LOADED) ?? ""), option, ...stages].some((stage) => LIVE.test(stage ?? ""));
}

/** Work of this kind needs the settings, but leaves the database alone. */
const LEAVES_DATA = exactly(
  /(?:build|lint|typecheck|check|dev|start|serve|generate)(?::[\w:-]+)?/,
  /(?:run)?server|(?:uv|g?un)icorn|(?:.*\/)?server\.\w+/,
);

/** A script called `dev` speaks for the programs that it runs. */
function leavesData({ words, parent, tests }: Step): boolean {
  if (tests) return false;
  return words.slice(0, 5).some((word) => LEAVES_DATA.test(word ?? "")) || (parent !== undefined && leavesData(parent));
}

/** Tests empty and fill their database, and a project's own program may do anything to it. */
export function mayChangeGivenDatabase(run: Invocation): void {
  const loaded = run.variable(LOADED);
  const isLive = hasLiveSettings(run);
  const inFile = loaded && (isLive || run.step.tests) ? addressInFile(run, loaded) : undefined;
  const address = addressIn((name) => run.variable(name)) ?? inFile ?? (isLive ? UNRESOLVED : "");
  // An address whose password was left out came from a file, and is what the developer works with every day.
  if (address === "" || (!isResolved(address) && !isLive && !LIVE.test(nameOfVariable(address)))) return;
  if (leavesData(run.step)) return;
  aimAtDatabase(run, address);
  const { host, resource } = run.target;
  if ((host === null || host?.includes(".")) && !isLoopback(host) && !FOR_TESTS.test(resource ?? ""))
    run.changesRemote();
}
