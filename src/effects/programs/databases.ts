// What database clients, and the tools that dump and restore databases, do.
import { isUrl } from "../addresses.ts";
import { aimAtDatabase, fileClient, runSql, runsSql } from "../queries/client.ts";
import { mongoChanges, redisChange } from "../queries/nosql.ts";
import { contacts, reads, when, writesOption } from "../table/behaviours.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { alters, opensSession, overwrites, removes, reportChange, THIS_MACHINE, wipes } from "../table/services.ts";
import { handsTo, hasOperands } from "../table/tools.ts";
import { byVerb } from "../table/verbs.ts";
import { UNRESOLVED } from "../unresolved.ts";

const POSTGRES: Program = {
  valueOptions: "-h --host -p --port -U --username -d --dbname",
  dryRun: "-V --version -?",
  prepare(run) {
    const database = run.value("-d --dbname") ?? run.operands[0] ?? run.variable("PGDATABASE");
    aimAtDatabase(run, database, run.value("-h --host") ?? run.variable("PGHOST"));
  },
};

function postgres(valueOptions: string, does: Behaviour | Behaviour[]): Program {
  return { ...POSTGRES, valueOptions: `${POSTGRES.valueOptions} ${valueOptions}`, does };
}

const psql = postgres("-c --command -f --file -o --output -v --set --variable -F -P --pset -R -L --field-separator", [
  when("-l --list", contacts, runsSql("postgres", "-c --command", "-f --file")),
  writesOption("-o --output -L"),
]);

/** A password is joined to `-p`, and its letters are no options. */
function mysql(does: Behaviour | Behaviour[], valueOptions = ""): Program {
  return {
    respell: (words) => words.filter((word) => !word.startsWith("-p")),
    valueOptions: `-h --host -P --port -u --user -D --database -S --socket ${valueOptions}`,
    dryRun: "-V --version -?",
    prepare(run) {
      const fallback = run.has("--login-path --defaults-file --defaults-extra-file") ? UNRESOLVED : undefined;
      const host = run.value("-h --host") ?? run.variable("MYSQL_HOST") ?? fallback ?? THIS_MACHINE;
      aimAtDatabase(run, run.value("-D --database") ?? run.operands.at(-1), host);
    },
    does,
  };
}

const administersMysql: Behaviour = (run) => {
  const [command = "status"] = run.operands;
  if (command === "drop") wipes(run);
  else (/^(?:ping|status|extended-status|version|variables|proc\w*)$/.test(command) ? contacts : alters)(run);
};

const queriesFile: Behaviour = (run) => {
  const [file = ":memory:", ...statements] = run.operands;
  const client = fileClient(run, file);
  const texts = run.values("-c -s").concat(statements);
  runSql(run, client, texts, run.values("-f"));
  if (run.has("-cmd -init")) runSql(run, client, run.values("-cmd"), run.values("-init"));
};

const sendsToRedis: Behaviour = (run) => {
  const typed = (run.stdin ?? UNRESOLVED).split("\n").filter((line) => line.trim() !== "");
  const commands = hasOperands(run) ? [run.operands] : typed.map((line) => line.trim().split(/\s+/, 2));
  // Keys that xargs hands over come from a search, and may be all there are.
  const isInBulk = run.step.parent?.program === "xargs";
  for (const change of new Set(commands.map(redisChange))) {
    reportChange(run, change === "delete" && isInBulk ? "destroy" : change);
  }
};

const redis: Program = {
  valueOptions:
    "-h -p -a -n -u -s -r -i -d --user --pass --pattern --count --rdb --eval --cacert --cert --key --sni --name",
  dryRun: "-v --version",
  optionsEndAt: 0,
  prepare: (run) => aimAtDatabase(run, run.value("-u") ?? run.value("-n") ?? "0", run.value("-h")),
  does: [
    when(
      "--scan --bigkeys --memkeys --stat --latency --rdb",
      contacts,
      when("--eval --cluster", opensSession, sendsToRedis),
    ),
    writesOption("--rdb"),
  ],
};

const isScript = (word: string) => word.endsWith(".js");

const runsMongoCode: Behaviour = (run) => {
  const files = run.values("-f --file").concat(run.operands.filter(isScript));
  const scripts = [...run.values("--eval"), ...files.map((file) => run.readFile(file))];
  for (const script of scripts.length > 0 ? scripts : [run.stdin]) {
    for (const change of mongoChanges(script ?? UNRESOLVED)) reportChange(run, change);
  }
};

function mongo(does: Behaviour | Behaviour[]): Program {
  return {
    valueOptions: `-h --host --port --uri -d --db -c --collection -u --username -p --password --authenticationDatabase \
--eval -f --file -o --out`,
    dryRun: "--dryRun --version",
    prepare(run) {
      const database = run.value("--uri") ?? run.operands.find(isUrl) ?? run.value("-d --db") ?? run.operands[0];
      // The shell also takes `host:port/database`.
      const isAddress = /^[\w.-]+(?::\d+)?\/\w+$/.test(database ?? "") && /^mongo(?:sh)?$/.test(run.step.program ?? "");
      aimAtDatabase(run, isAddress ? `mongodb://${database}` : database, run.value("-h --host"));
    },
    does,
  };
}

/** A client of another SQL server. `host` and `texts` list the options that give the server and the statements. */
function sqlClient(host: string, texts: string, files: string): Program {
  return {
    valueOptions: `${host} ${texts} ${files} -d --database -u -U --user -p -P --password --port`,
    prepare: (run) => aimAtDatabase(run, run.value("-d --database"), run.value(host)?.replace(/^tcp:|,\d+$/g, "")),
    does: runsSql("other", texts, files),
  };
}

export const databases: Table = {
  "psql|pgcli": psql,
  "pg_dump|pg_dumpall": postgres("-f --file -F --format -t --table -n --schema -j", [
    contacts,
    writesOption("-f --file"),
  ]),
  pg_restore: postgres("-f --file -F --format -t --table -n --schema -j", [
    when("-d --dbname", when("-c --clean", wipes, alters)),
    writesOption("-f --file"),
  ]),
  "createdb|createuser|dropuser|vacuumdb|reindexdb": postgres("-O --owner -T --template -E", alters),
  dropdb: postgres("", wipes),
  pg_isready: postgres("-t", contacts),
  "mysql|mariadb|mycli": mysql(runsSql("mysql", "-e --execute"), "-e --execute"),
  "mysqldump|mariadb-dump|mysqlshow": mysql([contacts, writesOption("-r --result-file")], "-r --result-file"),
  "mysqladmin|mariadb-admin": mysql(administersMysql),
  "sqlite3|sqlite|duckdb": {
    valueOptions: "-cmd -init -separator -newline -nullvalue -c -s -f",
    optionStyle: "words",
    does: queriesFile,
  },
  "redis-cli|valkey-cli|keydb-cli": redis,
  "mongosh|mongo": mongo(runsMongoCode),
  mongodump: mongo([contacts, (run) => run.writes(run.value("-o --out --archive") ?? "dump", "within")]),
  mongoexport: mongo([contacts, writesOption("-o --out")]),
  "mongorestore|mongoimport": mongo(when("--drop", wipes, alters)),
  sqlcmd: sqlClient("-S", "-Q -q", "-i"),
  "clickhouse-client": sqlClient("-h --host", "-q --query", "--queries-file"),
  clickhouse: { subcommands: { client: handsTo("clickhouse-client") } },
  cockroach: {
    valueOptions: "--url --host -d --database -e --execute -f --file",
    prepare: (run) => aimAtDatabase(run, run.value("--url -d --database"), run.value("--host")),
    subcommands: { sql: runsSql("postgres", "-e --execute", "-f --file") },
  },
  "cypher-shell": {
    valueOptions: "-a --address -u --username -p --password -d --database -f --file --format",
    prepare: (run) => aimAtDatabase(run, run.value("-d --database"), run.value("-a --address")),
    does: (run) => runSql(run, { dialect: "other" }, run.operands, run.values("-f --file")),
  },
  surreal: {
    valueOptions: "-e --endpoint -u --username --user -p --password --pass -t --token --namespace --ns --database --db",
    prepare: (run) => aimAtDatabase(run, run.value("--database --db"), run.value("-e --endpoint")),
    subcommands: { sql: (run) => runSql(run, { dialect: "other" }, [], []), import: alters },
  },
  snow: { subcommands: { sql: handsTo("snowsql") } },
  influx: { host: THIS_MACHINE, hostOption: "--host", does: byVerb() },
  rabbitmqctl: {
    host: THIS_MACHINE,
    valueOptions: "-p --vhost",
    subcommands: {
      "status|cluster_status|list_queues|list_exchanges|list_users|list_vhosts|list_connections": contacts,
      "purge_queue|delete_queue|delete_vhost|reset|force_reset": wipes,
    },
  },
  cqlsh: {
    ...sqlClient("", "-e --execute", "-f --file"),
    prepare: (run) => aimAtDatabase(run, undefined, run.operands[0]),
  },
  snowsql: { valueOptions: "-q --query -f --filename", does: runsSql("other", "-q --query", "-f --filename") },
  etcdctl: {
    host: THIS_MACHINE,
    hostOption: "--endpoints",
    subcommands: {
      "get|watch|member list|endpoint": contacts,
      put: alters,
      del: (run) => reportChange(run, run.has("--prefix --from-key") ? "destroy" : "delete"),
      "snapshot restore": overwrites,
      version: reads,
    },
  },
  "kafka-delete-records|kafka-delete-records.sh": { hostOption: "--bootstrap-server", does: wipes },
  "kafka-consumer-groups|kafka-consumer-groups.sh": {
    hostOption: "--bootstrap-server",
    does: when("--delete --delete-offsets", removes, when("--execute", overwrites, contacts)),
  },
  "kafka-topics|kafka-topics.sh": {
    hostOption: "--bootstrap-server",
    resourceOption: "--topic",
    does: when("--delete", wipes, when("--create --alter", alters, contacts)),
  },
};
