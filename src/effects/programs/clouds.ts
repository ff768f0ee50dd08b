// What the command lines of AWS, Google Cloud, Azure and smaller clouds do.

import { hostOf } from "../addresses.ts";
import { runSql, runsSql } from "../queries/client.ts";
import {
  contacts,
  installsGlobally,
  reads,
  uninstallsGlobally,
  when,
  wrapper,
  writesElsewhere,
  writesHere,
} from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import {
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
import { runsProject } from "../table/tools.ts";
import { deletesStored, inBucket, onServer, transfers } from "../table/transfers.ts";
import { byVerb } from "../table/verbs.ts";
import { isResolved } from "../unresolved.ts";
import { requests } from "./network.ts";

const RECURSIVE = "-r -R --recursive";

/** `aws s3`, `gcloud storage` and gsutil share their verbs. `mirrors` lists the options with which a sync deletes. */
function objectStore(mirrors: string): Table {
  return {
    cp: transfers({ locate: inBucket, recurses: RECURSIVE }),
    mv: transfers({ locate: inBucket, recurses: RECURSIVE, moves: true }),
    "sync|rsync": transfers({ locate: inBucket, recurses: true, mirrors }),
    rm: deletesStored(RECURSIVE),
    rb: deletesStored(true),
    "mb|website|setmeta|compose": [namedBy(""), alters],
    "ls|du|cat|stat|hash": contacts,
    "presign|signurl|sign-url": reads,
  };
}

const settings: Program = {
  subcommands: { "get|get-value|list|list-profiles|configurations list|export-credentials": reads },
  does: writesElsewhere,
  otherwise: writesElsewhere,
};

/** These clouds name all that only reads by a few verbs. So a whole command with any other verb changes something. */
function changesWith(words: number): Behaviour {
  return when(
    (run) => run.operands.length >= words && run.operands.slice(0, words).every(isResolved),
    alters,
    opensSession,
  );
}

const AWS_SCOPE = "--profile --region";
const AWS_SQL = "--sql --statement --query-string";

const aws: Program = {
  valueOptions: `${AWS_SCOPE} --output --query --color --endpoint-url --ca-bundle \
--cli-read-timeout --cli-connect-timeout ${AWS_SQL}`,
  // `aws s3 rm help` shows a manual page.
  respell: (words) => (words.at(-1) === "help" ? ["--help"] : words),
  host: "amazonaws.com",
  prepare(run) {
    const endpoint = run.value("--endpoint-url") ?? run.variable("AWS_ENDPOINT_URL");
    if (endpoint !== undefined) run.target.host = hostOf(endpoint);
  },
  dryRun: "--dry-run --dryrun --generate-cli-skeleton",
  subcommands: {
    s3: {
      valueOptions: `--exclude --include --acl --content-type --cache-control --storage-class --metadata --sse \
--content-encoding --page-size --request-payer --source-region --sse-c-key --checksum-mode --case-conflict`,
      subcommands: objectStore("--delete"),
    },
    configure: settings,
    login: signsIn,
  },
  otherwise: byVerb({
    groups: 1,
    scope: AWS_SCOPE,
    otherwise: changesWith(2),
    verbs: {
      "verify|sign-up|test-failover|test-invoke-method|export-image|export-table-to-point-in-time": alters,
      "run|restore|release|purchase|accept|reject|complete|publish|initiate|confirm": alters,
      "receive|start-query|start-live-tail|decode|sign": contacts,
      "put-object|put-image|update-function-code|create-deployment|publish-version|create-stack|update-stack": deploys,
      "get-object": [contacts, (run) => run.writes(run.operands.at(-1) ?? "")],
      "schedule-key-deletion|close-account": wipes,
      "deregister-image|release-address": removes,
      "update-kubeconfig": signsIn,
      "start-session|execute-command": opensSession,
      "execute-statement|start-query-execution": runsSql("postgres", AWS_SQL),
    },
  }),
};

const GCLOUD_SCOPE = "--project --account --configuration --region --zone --location";
const gcloudVerbs = byVerb({
  groups: 1,
  scope: GCLOUD_SCOPE,
  otherwise: changesWith(3),
  verbs: {
    "get-credentials": signsIn,
    "publish|run|simulate-maintenance-event": alters,
    export: when((run) => run.args.some((word) => word.includes("gs://")), alters, contacts),
    pull: when("--auto-ack", alters, contacts),
    "start-iap-tunnel|logs": contacts,
  },
});

const GCLOUD: Table = {
  storage: {
    valueOptions: "-x --exclude --content-type --cache-control",
    subcommands: objectStore("--delete-unmatched-destination-objects"),
    otherwise: byVerb({ scope: GCLOUD_SCOPE }),
  },
  config: settings,
  "info|version|help|topic|auth list|components list|config configurations describe": reads,
  emulators: runsProject,
  "auth application-default set-quota-project|auth application-default login": signsIn,
  "init|auth login|auth revoke|auth activate-service-account|auth configure-docker": signsIn,
  "components install|components update": installsGlobally,
  "components remove": uninstallsGlobally,
  "compute ssh": {
    valueOptions: "--command",
    prepare: namedBy(GCLOUD_SCOPE, 1),
    does: (run) => runRemotely(run, run.value("--command") ?? run.operands.slice(1).join(" ")),
  },
  "compute scp": transfers({ locate: onServer, recurses: "--recurse" }),
};

const gcloud: Program = {
  valueOptions: `${GCLOUD_SCOPE} --format --filter --verbosity --impersonate-service-account --billing-project`,
  host: "googleapis.com",
  dryRun: "--dry-run -h",
  subcommands: { ...GCLOUD, "alpha|beta": { subcommands: GCLOUD, otherwise: gcloudVerbs } },
  otherwise: gcloudVerbs,
};

const gsutil: Program = {
  valueOptions: "-h -o -u -x -z",
  host: "storage.googleapis.com",
  subcommands: {
    ...objectStore(""),
    rsync: { dryRun: "-n", does: transfers({ locate: inBucket, recurses: true, mirrors: "-d" }) },
  },
  otherwise: byVerb({ verbs: { ch: alters } }),
};

const queriesBigQuery: Behaviour = (run) =>
  runSql(run, { dialect: "mysql" }, run.operands.length > 0 ? [run.operands.join(" ")] : []);

const bq: Program = {
  valueOptions: "--project_id --location --format --dataset_id",
  host: "bigquery.googleapis.com",
  dryRun: "--dry_run",
  prepare: namedBy("--project_id --dataset_id", 0),
  subcommands: {
    "ls|show|head": contacts,
    "mk|cp|update|insert|extract|load": when("--replace", wipes, alters),
    "rm|truncate": wipes,
    query: [queriesBigQuery, when("--replace", wipes, when("--destination_table", alters, []))],
  },
};

const AZURE_SCOPE = "--subscription -g --resource-group";

const az: Program = {
  valueOptions: `${AZURE_SCOPE} -o --output --query`,
  host: "management.azure.com",
  dryRun: "-h --what-if --dryrun --dry-run",
  subcommands: {
    "account set|account clear|cloud set|configure|config set": writesElsewhere,
    "extension add|extension update|upgrade|bicep install|bicep upgrade|aks install-cli": installsGlobally,
    "extension remove|bicep uninstall": uninstallsGlobally,
    "bicep build|bicep format|bicep decompile": writesHere,
    "sql db export": alters,
    rest: {
      valueOptions: "-m --method",
      does: (run) => requests(run, run.value("-m --method") ?? "GET", { resource: null }),
    },
  },
  otherwise: byVerb({
    verbIsLast: true,
    otherwise: changesWith(2),
    scope: AZURE_SCOPE,
    verbs: { "get-credentials": signsIn, "config-zip|build|sync": deploys, "run|open-port": alters, logs: contacts },
  }),
};

export const clouds: Table = {
  aws,
  awslocal: { ...aws, host: THIS_MACHINE },
  "aws-vault": {
    subcommands: { exec: wrapper({ after: 1, valueOptions: "-d --duration --region" }), "list|ls": reads },
  },
  gcloud,
  gsutil,
  bq,
  az,
  azcopy: {
    subcommands: {
      "copy|cp": transfers({ locate: onServer, recurses: RECURSIVE }),
      sync: transfers({ locate: onServer, recurses: true, mirrors: "--delete-destination" }),
      "remove|rm": deletesStored(RECURSIVE),
      list: contacts,
    },
  },
  // MinIO's client names a server by an alias, which looks like a folder.
  "mc|mcli": {
    subcommands: {
      rm: when(`${RECURSIVE} --versions`, wipes, removes),
      rb: wipes,
      mb: alters,
      "ls|du|cat|stat": contacts,
    },
  },
  s3cmd: {
    subcommands: {
      ...objectStore("--delete-removed"),
      "put|get": transfers({ locate: inBucket }),
      del: deletesStored(RECURSIVE),
    },
  },
  // Machines that are rented by the hour, most of them for their GPUs.
  "vastai|vast|runpodctl|sky|dstack|brev|tnr|pspace|gradient|lambda|replicate|together|anyscale": byVerb({
    verbs: { "launch|run|exec|rent|autostop": alters, down: wipes, "logs|queue|ps|offer": contacts },
  }),
  "doctl|hcloud|linode-cli|scw|oci|openstack|azd": byVerb({ verbs: { down: wipes, logs: contacts } }),
};
