// What code does to a database through its models or its driver: Django, SQLAlchemy, Rails, Laravel, Ecto, Prisma.

import { anyOf, either } from "../../formats/patterns.ts";
import { readSql } from "../queries/sql.ts";
import { matching } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { type Change, reportChange } from "../table/services.ts";
import { secretsPrinted } from "./secrets.ts";
import { type Lexicon, tokenise } from "./tokens.ts";

/** Enough of each of those languages to tell code from strings and comments. */
const LEXICON: Lexicon = {
  pattern: /(?<skip>[ \t\r]+|#.*|\/\/.*)|(?<quote>"""|'{3}|["'`])|(?<name>\w+)|->|::/y,
  interpolation: () => undefined,
};

const WIPING_METHOD = either(
  "drop_all|drop_table|dropIfExists|dropAllTables|dropDatabase|drop_database|drop_collection",
  "truncate|truncate_tables|flush(?:all|db|All|Db)",
);
const DELETING_METHOD = "(?:destroy|destroy_all|delete_all|deleteMany|deleteOne|delete_many|delete_one|forceDelete)";

/** Matched against code in which every member follows a dot and every string is empty. The first that fits counts. */
const CALLS: [RegExp, Change][] = [
  [anyOf(`\\.${WIPING_METHOD}\\b`, /Schema\.drop/), "destroy"],
  [/\.(?:all|query)(?:\(\w*\))?\.(?:delete|destroy_all|delete_all)\b|\.delete(?:Many|_many)\((?:\{\})?\)/, "destroy"],
  [/\b[A-Z]\w*\.(?:destroy_all|delete_all)\b|DB\.table\(""\)\.delete|\bdb\.delete\(\w+\)$/, "destroy"],
  [anyOf(`\\.${DELETING_METHOD}\\b`, /\.delete\(\)|\b(?:db|session)\.delete\(/), "delete"],
  [/\.(?:save|create|bulk_create|createMany|update|update_all|updateMany|upsert|insert)\b/, "change"],
];

const RUNS_SQL = /^(?:execute|exec|query|statement|unprepared|raw|text|sql|executeRaw(?:Unsafe)?)$/;
const RUNS_COMMAND = /^(?:call|call_command|Task)$/;
const WIPING_COMMAND = /^(?:migrate:(?:fresh|refresh|reset)|db:(?:wipe|drop|reset)|flush)\b/;

/** For code that a framework's console runs. */
export function reportConsoleCode(run: Invocation, code: string): void {
  if (!run.context.analysis.affords(code.length, "code")) return;
  reportModelCalls(run, code);
  run.printsFrom(secretsPrinted(run, tokenise(code, LEXICON)));
}

export function reportModelCalls(run: Invocation, code: string): void {
  const tokens = tokenise(code, LEXICON);
  const changes = new Set<Change>();
  for (const [at, { kind, text }] of tokens.entries()) {
    const callee =
      kind === "string" ? tokens.slice(Math.max(at - 2, 0), at).findLast((token) => token.kind === "name") : undefined;
    if (RUNS_SQL.test(callee?.text ?? "")) for (const change of readSql(text, "other").changes) changes.add(change);
    else if (RUNS_COMMAND.test(callee?.text ?? "") && WIPING_COMMAND.test(text)) changes.add("destroy");
  }
  const spelt = tokens.map(({ kind, text }) => (kind === "string" ? '""' : text.replace(/^(?:->|::)$/, ".")));
  for (const statement of spelt
    .join(" ")
    .replace(/ ?([^\w ]) ?/g, "$1")
    .split(/[;\n]/))
    changes.add(matching(statement, CALLS) ?? "read");
  for (const change of changes) if (change !== "read" && change !== "unknown") reportChange(run, change);
}

const DRIVER = either(
  "django|sqlalchemy|psycopg|asyncpg|pymysql|pymongo|(?:io)?redis$",
  "@prisma/client|pg$|postgres$|mysql2?|mongodb|mongoose|knex|sequelize|@neondatabase",
);
/** Inline code reaches the project's database only through one of these. */
export const DATABASE_MODULE = anyOf(`^${DRIVER}`, /(?:^|[./])(?:models|db|database|prisma)(?:$|\.)/);
