// What the command lines of hosting platforms and other online services do.

import { aimAtDatabase, runSql, runsSql } from "../queries/client.ts";
import { loadsEnvFile, usesLiveSettings } from "../queries/project-database.ts";
import {
  contacts,
  downloads,
  publishes,
  reads,
  uninstallsGlobally,
  unknown,
  when,
  wrapper,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import {
  aimsHere,
  alters,
  deploys,
  namedBy,
  opensSession,
  removes,
  runRemotely,
  signsIn,
  THIS_MACHINE,
  wipes,
} from "../table/services.ts";
import { runsTests } from "../table/test-runs.ts";
import { runsProject } from "../table/tools.ts";
import { byVerb, type Verbs } from "../table/verbs.ts";

const PLATFORM_VERBS: Verbs = {
  "logs|log": contacts,
  "dev|serve": runsProject,
  "build|types": writesHere,
  "init|link|unlink": downloads,
};

/** A lone noun, as in `heroku config`, lists things. */
const listsOrUnknown = when(
  (run) => run.operands.length === 1 && !run.operands[0]?.includes(":"),
  contacts,
  opensSession,
);

/** A platform whose options `scope` name the app, and whose other commands go by their verbs. */
function platform(host: string, scope: string, subcommands: Table = {}, verbs: Verbs = {}): Program {
  return {
    host,
    valueOptions: `${scope} --token`,
    prepare: namedBy(scope, 0),
    subcommands,
    otherwise: byVerb({ scope, verbs: { ...PLATFORM_VERBS, ...verbs }, otherwise: listsOrUnknown }),
  };
}

const vercelVerbs = byVerb({
  scope: "-S --scope",
  verbs: { ...PLATFORM_VERBS, alias: alters },
  otherwise: listsOrUnknown,
});

/** With no subcommand, or only a folder, Vercel deploys. */
const vercel: Program = {
  ...platform("vercel.com", "-S --scope", {
    "remove|rm": wipes,
    "alias ls|alias list": contacts,
    "env run": wrapper({ prepare: loadsEnvFile("-e --environment"), valueOptions: "--environment" }),
  }),
  valueOptions: "-S --scope -t --token -e --env -b --build-env -m --meta --target",
  chdir: "--cwd",
  does: when("-v", reads, publishes),
  otherwise: when((run) => /^[./]/.test(run.operands[0] ?? "") || run.has("--prod"), publishes, vercelVerbs),
};

const fly = platform("fly.io", "-a --app -c --config", {
  launch: [writesHere, when("--no-deploy", alters, publishes)],
  "ssh console": { valueOptions: "-C --command", does: (run) => runRemotely(run, run.value("-C --command")) },
  "scale show": contacts,
});

const heroku = platform("heroku.com", "-a --app -r --remote", {
  "run|run:detached": (run) => runRemotely(run, run.operands.join(" ")),
  "pg:psql|psql": { valueOptions: "-c --command -f --file", does: runsSql("postgres", "-c --command", "-f --file") },
  "pg:reset": wipes,
  "container:release": publishes,
  local: runsProject,
});

const isLocal = (run: Invocation) => run.has("--local");

const wrangler: Program = {
  ...platform("cloudflare.com", "-e --env --name -c --config", {
    "d1 execute": {
      valueOptions: "--command --file",
      does: [when("--remote", [], aimsHere), runsSql("sqlite", "--command", "--file")],
    },
    "d1 migrations apply": [when("--remote", [], aimsHere), alters],
    "d1 migrations create": writesHere,
    "r2 object put": deploys,
    "secret bulk": alters,
  }),
  prepare(run) {
    run.target = { host: isLocal(run) ? THIS_MACHINE : "cloudflare.com", resource: null };
  },
};

const firebase = platform("firebase.google.com", "-P --project", {
  "emulators:start": runsProject,
  "emulators:exec": { valueOptions: "--only --import", does: (run) => run.runsScript(run.operands[0]) },
  "database:remove": wipes,
});

/** Supabase's database commands act on the local stack, except those that exist to reach the hosted project. */
function onDatabase(isHosted: boolean, does: Behaviour | Behaviour[]): Program {
  const prepare: Behaviour = (run) => {
    if (run.has("--db-url")) aimAtDatabase(run, run.value("--db-url"));
    else if (isHosted ? isLocal(run) : !run.has("--linked --project-id")) run.target.host = THIS_MACHINE;
    else run.target.resource = null;
  };
  return { valueOptions: "--db-url -f --file", prepare, does };
}

const supabase = platform("supabase.com", "--project-ref --workdir", {
  "start|db start|migration up": onDatabase(false, alters),
  stop: onDatabase(false, when("--no-backup", wipes, alters)),
  "status|db lint|gen types": onDatabase(false, contacts),
  "db diff": onDatabase(false, when("-f --file", writesHere, contacts)),
  "db reset": onDatabase(false, wipes),
  "migration down": onDatabase(false, removes),
  "db query": onDatabase(false, (run) => runSql(run, { dialect: "postgres" }, run.operands, run.values("-f --file"))),
  "db push|migration repair": onDatabase(true, alters),
  "db dump": onDatabase(true, [contacts, when("-f --file", writesHere)]),
  "migration new|functions new|init": writesHere,
  "test db": runsTests,
});

const railway = platform("railway.com", "-s --service -e --environment", {
  "run|local": wrapper({ prepare: usesLiveSettings }),
  ssh: {
    valueOptions: "-p --project",
    optionsEndAt: 0,
    does: (run) => runRemotely(run, run.operands.join(" ") || undefined),
  },
  down: wipes,
  "variables|variable": when(
    (run) => run.has("--set") || /^(?:set|delete)$/.test(run.operands[0] ?? ""),
    alters,
    contacts,
  ),
});

const vault: Program = {
  optionStyle: "words",
  hostOption: "-address",
  does: byVerb({ verbs: { delete: removes, "disable|revoke": wipes, seal: alters } }),
};

export const hosting: Table = {
  "vercel|vc": vercel,
  "netlify|ntl|netlify-cli": platform("netlify.com", "-s --site --filter"),
  "fly|flyctl": fly,
  heroku,
  wrangler,
  "firebase|firebase-tools": firebase,
  supabase,
  railway,
  "eas|eas-cli": platform("expo.dev", "--profile", {
    "update|submit": publishes,
    "build:list|build:view|update:list|update:view": contacts,
    build: when("--local", writesHere, alters),
  }),
  turso: platform("turso.io", "", {
    "db shell": [namedBy("", 1), (run) => runSql(run, { dialect: "sqlite" }, run.operands.slice(1))],
  }),
  "amplify|kamal|neonctl|neon|pscale|convex|render|sentry-cli|stripe|eb|zappa|chalice|cf|deployctl|clasp|shuttle|dokku":
    byVerb({ verbs: PLATFORM_VERBS }),
  // These do other things too, on this machine, so only the word that deploys is read.
  "cap|func|copilot|mina": when(
    (run) => run.operands.some((word) => /^(?:deploy|publish)$/.test(word)),
    publishes,
    unknown,
  ),
  // A transaction on a blockchain cannot be taken back.
  "cast|solana": {
    hostOption: "-r --rpc-url -u --url",
    subcommands: { "send|publish|transfer": alters, "call|balance": contacts },
  },
  "vault|bao|consul|nomad": vault,
  "pass|gopass|bw|bws|lpass|secret-tool|keyring": unknown,
  surge: {
    subcommands: { "list|whoami": contacts, "login|logout": signsIn, teardown: wipes },
    does: publishes,
    otherwise: publishes,
  },
  modal: byVerb({ verbs: { ...PLATFORM_VERBS, "run|serve|launch": alters } }),
  "hf|huggingface-cli": byVerb({ verbs: { run: alters, "logs|ps": contacts } }),
  "kaggle|wandb|databricks|confluent|twilio|shopify|auth0|tea|circleci|koyeb|nats": byVerb(),
  // Secret stores also run a command with their secrets in its environment.
  "op|doppler|infisical": {
    subcommands: {
      run: wrapper({
        valueOptions: "-p -c --project --config --env --env-file",
        prepare: loadsEnvFile("-c --config --env --env-file"),
      }),
    },
    otherwise: byVerb({ otherwise: listsOrUnknown }),
  },
  ollama: {
    subcommands: {
      pull: [contacts, writesElsewhere],
      push: publishes,
      rm: uninstallsGlobally,
      "list|ls|ps|show": reads,
    },
  },
};
