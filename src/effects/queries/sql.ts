// Tells what SQL statements do, by their keywords. Strings, quoted names and comments are data.
import type { Change } from "../table/services.ts";

export type Dialect = "postgres" | "mysql" | "sqlite" | "other";

/** A line that the client handles itself, such as `\i seed.sql` or `.tables`. */
export interface ClientCommand {
  name: string;
  argument: string;
}

interface SqlScript {
  changes: Change[];
  commands: ClientCommand[];
}

// An unclosed quote or comment runs to the end, so that the text is scanned once.
const COMMENT = String.raw`--[^\n]*|/\*(?!!)[^]*?(?:\*/|$)`;
const PLAIN_QUOTES = "'[^']*'?|\"[^\"]*\"?|`[^`]*`?";
const ESCAPING_QUOTES = String.raw`'(?:[^'\\]|\\[^])*'?`;
const ESCAPING_DOUBLE_QUOTES = String.raw`"(?:[^"\\]|\\[^])*"?`;
const DOLLAR_QUOTES = String.raw`(?<tag>\$\w{0,63}\$)(?<body>[^]*?)(?:\k<tag>|$)`;
const MYSQL_COMMAND = String.raw`(?<![^\n;])(?:source|system|\\[.!]) [^\n;]*`;

const NOT_SQL: Record<Dialect, string> = {
  postgres: String.raw`(?<command>\\[a-zA-Z!?][^\n]*)|\b[eE]${ESCAPING_QUOTES}|${DOLLAR_QUOTES}`,
  mysql: String.raw`(?<command>${MYSQL_COMMAND})|#[^\n]*|${ESCAPING_QUOTES}|${ESCAPING_DOUBLE_QUOTES}`,
  sqlite: String.raw`(?<command>(?<![^\n])\.[a-z][^\n]*)`,
  other: String.raw`(?<command>(?<![^\n]):r [^\n]*)|(?<break>(?<![^\n])(?:GO|go)(?![^\n]))`,
};

export function readSql(text: string, dialect: Dialect): SqlScript {
  const { code, commands } = withoutData(text.replace(/\r\n?/g, "\n"), dialect);
  const changes = new Set<Change>();
  let uncommitted: Change[] | undefined;
  for (const words of statementsOf(code)) {
    // MySQL commits before it changes a table's definition, so a rollback there proves nothing.
    if (/^(?:begin|start transaction)\b/.test(words) && dialect !== "mysql") uncommitted ??= [];
    else if (/^rollback(?: work| transaction)?$/.test(words)) uncommitted = undefined;
    else if (/^(?:commit|end)\b/.test(words)) {
      for (const change of uncommitted ?? []) changes.add(change);
      uncommitted = undefined;
    } else if (uncommitted) uncommitted.push(changeOf(words));
    else changes.add(changeOf(words));
  }
  return { changes: [...new Set([...changes, ...(uncommitted ?? [])])], commands };
}

/** Each statement in lower case, less those in the body of a trigger or procedure, which do not run now. */
function statementsOf(code: string): string[] {
  const statements: string[] = [];
  let isInBody = false;
  for (const statement of code.split(";")) {
    const words = statement.toLowerCase().replace(/\s+/g, " ").trim();
    if (!isInBody && words !== "") statements.push(words);
    isInBody ||= /\bcreate (?:\S{1,64} ){0,3}(?:trigger|procedure|function)\b/.test(words) && /\bbegin\b/.test(words);
    if (/(?:^| )end(?: ?(?:\/\/|\$\$).*)?$/.test(words)) isInBody = false;
  }
  return statements;
}

function withoutData(text: string, dialect: Dialect, isBlock = false): { code: string; commands: ClientCommand[] } {
  const commands: ClientCommand[] = [];
  const pieces: string[] = [];
  let end = 0;
  for (const match of text.matchAll(new RegExp(`${NOT_SQL[dialect]}|${COMMENT}|${PLAIN_QUOTES}`, "g"))) {
    const before = text.slice(end, match.index);
    const { command, body, break: batchEnd } = match.groups ?? {};
    pieces.push(before);
    end = match.index + match[0].length;
    if (command !== undefined) commands.push(clientCommand(command));
    if (command !== undefined || batchEnd !== undefined) pieces.push(";");
    else if (body !== undefined && !isBlock && /\bdo$/i.test(before.trimEnd())) pieces.push(blockCode(body));
    else pieces.push(/^[-/#]/.test(match[0]) ? " " : " _ ");
  }
  pieces.push(text.slice(end));
  // MySQL runs what stands in `/*! … */`.
  return { code: pieces.join("").replace(/\/\*!\d*|\*\//g, " "), commands };
}

/** The statements of a `DO` block, which runs at once, unlike a function's body. */
function blockCode(body: string): string {
  return `;${withoutData(body, "postgres", true).code.replace(/\b(?:begin|then|else|loop|end)\b/gi, ";")};`;
}

function clientCommand(line: string): ClientCommand {
  const [name = ""] = line.split(/\s/, 1);
  return { name, argument: line.slice(name.length).trim() };
}

const HOLDS_NO_DATA = "(?:constraint|default|not null|index|key|primary|foreign|check|identity|expression)";
const HOLDS_DATA =
  "(?:database|schema|table|keyspace|tablespace|owned|partition|collection|catalog|warehouse|namespace)";

/** The first pattern that a statement matches says what it does. */
const STATEMENTS: [RegExp, Change | ((words: string) => Change)][] = [
  [/^explain \(?[^()]{0,40}\banaly[sz]e\b/, (words) => changeWithin(words)],
  [/^with\b/, (words) => changeWithin(words)],
  [/^select\b.*\b(?:into|setval|nextval|pg_(?:terminate|cancel)_backend|pg_drop_\w{1,30}|lo_unlink)\b/, "change"],
  [/^copy [^ (]+ ?(?:\([^)]*\) ?)?from\b/, "change"],
  [/^pragma (?:\w{1,64}\.)?(?:(?:user_version|journal_mode|writable_schema) ?=|wal_checkpoint|optimize)/, "change"],
  // A temporary table is gone when the client ends.
  [/^create (?:temp|temporary) (?:table|view)\b/, (words) => changeWithin(words)],
  [/^match\b.*\bdelete\b/, (words) => (/\bwhere\b|\{/.test(words) ? "delete" : "destroy")],
  [/^set (?:global|persist|password)\b/, "change"],
  [/^[( ]*(?:select|show|explain|describe|desc|values|table|from|summarize|copy|pragma|set|reset|use)\b/, "read"],
  [/^(?:begin|start|savepoint|release|rollback|declare|fetch|close|prepare|listen|attach|detach)\b/, "read"],
  [/^(?:help|status|print|exit|quit)\b|^do$|^language \w+$/, "read"],
  [/^delete\b/, (words) => (isNarrowed(words) ? "delete" : "destroy")],
  [/^update\b/, (words) => (isNarrowed(words) ? "change" : "overwrite")],
  [new RegExp(`^truncate\\b|^(?:drop|remove) ${HOLDS_DATA}\\b|^drop\\b.*\\bcascade\\b`), "destroy"],
  [/^drop\b/, "delete"],
  [new RegExp(`^alter table\\b.*\\b(?:truncate|drop (?!${HOLDS_NO_DATA}\\b))`), "destroy"],
  [/^alter table\b.*\bdelete where\b/, (words) => (isNarrowed(words) ? "delete" : "destroy")],
  [new RegExp(`^create or replace ${HOLDS_DATA}\\b|^insert overwrite\\b|^restore\\b`), "overwrite"],
  [/^(?:insert|replace|upsert|merge|create|alter|rename|comment|grant|revoke|load|import|refresh|lock)\b/, "change"],
  [/^(?:vacuum|analy[sz]e|reindex|cluster|optimize|repair|checkpoint|flush|kill|notify|shutdown|backup)\b/, "change"],
];

function changeOf(words: string): Change {
  const [, change = "unknown"] = STATEMENTS.find(([pattern]) => pattern.test(words)) ?? [];
  return typeof change === "function" ? change(words) : change;
}

/** A `WITH` clause or `EXPLAIN ANALYZE` reads, unless it holds a statement that does more. */
function changeWithin(words: string): Change {
  const start = words.search(/\b(?:delete from|insert into|merge into|create table)\b|(?<!for |key )\bupdate /);
  return start === -1 ? "read" : changeOf(words.slice(start));
}

const ALWAYS_TRUE = /^where \(?(?:true|1|(\d) ?= ?\1)(?:$|\)$| returning)/;

/** Whether a `WHERE` or `LIMIT` of the statement itself, not of a subquery, may spare some rows. */
function isNarrowed(words: string): boolean {
  let depth = 0;
  for (const { 0: token, index } of words.matchAll(/[()]|\b(?:where|limit|top)\b/g)) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (depth === 0) return !ALWAYS_TRUE.test(words.slice(index));
    if (depth < 0) break;
  }
  return false;
}
