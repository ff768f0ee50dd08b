// What code does to a database through its models or its driver: Django, SQLAlchemy, Rails, Laravel, Ecto, Prisma.

import { readSql } from "../queries/sql.ts";
import { matching } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { type Change, reportChange } from "../table/services.ts";
import { type Lexicon, tokenise } from "./tokens.ts";

/** Enough of each of those languages to tell code from strings and comments. */
const LEXICON: Lexicon = {
  pattern: /(?<skip>[ \t\r]+|#.*|\/\/.*)|(?<quote>"""|'{3}|["'`])|(?<name>\w+)|->|::/y,
  interpolation: () => undefined,
};

/** Matched against code in which every member follows a dot and every string is empty. The first that fits counts. */
const CALLS: [RegExp, Change][] = [
  [
    /\.(?:drop_all|drop_table|dropIfExists|dropAllTables|dropDatabase|truncate|truncate_tables)\b|Schema\.drop/,
    "destroy",
  ],
  [/\.(?:all|query)(?:\(\w*\))?\.(?:delete|destroy_all|delete_all)\b|\.deleteMany\((?:\{\})?\)/, "destroy"],
  [/\b[A-Z]\w*\.(?:destroy_all|delete_all)\b|DB\.table\(""\)\.delete/, "destroy"],
  [/\.(?:destroy|destroy_all|delete_all|deleteMany|deleteOne|forceDelete)\b|\.delete\(\)/, "delete"],
  [/\.(?:save|create|bulk_create|createMany|update|update_all|updateMany|upsert|insert)\b/, "change"],
];

const RUNS_SQL = /^(?:execute|exec|query|statement|unprepared|raw|text|sql|executeRaw(?:Unsafe)?)$/;
const RUNS_COMMAND = /^(?:call|call_command|Task)$/;
const WIPING_COMMAND = /^(?:migrate:(?:fresh|refresh|reset)|db:(?:wipe|drop|reset)|flush)\b/;

export function reportModelCalls(run: Invocation, code: string): void {
  if (!run.context.analysis.affords(code.length, "code")) return;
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

/** Inline code reaches the project's database only through one of these. */
export const DATABASE_MODULE =
  /^(?:django|sqlalchemy|psycopg|asyncpg|pymysql|pymongo|@prisma\/client|pg$|postgres$|mysql2?|mongodb|mongoose|knex|sequelize|@neondatabase)|(?:^|[./])(?:models|db|database|prisma)(?:$|\.)/;
