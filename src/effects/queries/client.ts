// What database clients share: finding their server, and following the SQL that they are given.
import { hostOf } from "../addresses.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { type Change, reportChange, THIS_MACHINE } from "../table/services.ts";
import { isResolved, UNRESOLVED } from "../unresolved.ts";
import { type ClientCommand, type Dialect, readSql } from "./sql.ts";

const MAX_SEARCHED = 512;
const NAME_VARIABLE = /\$\{?(?:POSTGRES_DB|\w{0,30}(?:DB|DATABASE)_?NAME|PGDATABASE)\b/;

/** Aims at a database given as a URL, as `host=… dbname=…` or by name. With no host given, the server runs here. */
export function aimAtDatabase(run: Invocation, database = "", host?: string): void {
  const found = readAddress(database);
  // A variable in the database's place most often holds a whole URL, unless its own name says otherwise.
  const mayBeUrl = database.startsWith(UNRESOLVED) && !mentionsNameVariable(run);
  const server = found.host || host || (mayBeUrl ? UNRESOLVED : THIS_MACHINE);
  // Anything but a plain name may hold a password.
  const resource = /^[\w./-]+$/.test(found.name ?? "") ? found.name : null;
  run.target = { host: server.startsWith("/") ? THIS_MACHINE : hostOf(server), resource: resource ?? null };
}

/** A wrapper hands on its words with the variables already expanded, so its text is looked at too. */
function mentionsNameVariable({ step }: Invocation): boolean {
  return [step, step.parent].some((each) => NAME_VARIABLE.test(each?.text.slice(0, MAX_SEARCHED) ?? ""));
}

function readAddress(database: string): { host?: string | undefined; name?: string | undefined } {
  const address = database.replace(/^jdbc:/, "");
  const setting = (name: string) => new RegExp(`(?:^|[ ?&])${name}=([^ &]*)`).exec(address)?.[1];
  if (/^(?:sqlite3?|file|h2):/.test(address)) return { host: THIS_MACHINE };
  // Go's MySQL driver writes `user:password@tcp(host:port)/name`.
  const [, host, name] =
    /@tcp\(([^()]*)\)\/(\w*)/.exec(address) ?? /^[\w+]*:\/\/(?:.*@)?([^/?;]*)\/?([^?;]*)/.exec(address) ?? [];
  return { host: setting("host") ?? host, name: name ?? setting("dbname") ?? address };
}

interface Client {
  dialect: Dialect;
  report?: (run: Invocation, change: Change) => void;
}

/** SQLite and DuckDB keep a database in one file, which is then what a statement changes. */
export function fileClient(run: Invocation, file: string): Client {
  const path = file.replace(/^file:([^?]*).*/s, "$1");
  const isFrozen = file === ":memory:" || run.has("-readonly --readonly") || /[?&]mode=ro\b/.test(file);
  const report = (_: Invocation, change: Change) => {
    if (change === "unknown") run.unknown();
    else if (change === "read" || isFrozen) run.reads(file === ":memory:" ? undefined : path);
    else if (change === "destroy") run.destroys(path, "file");
    else run[({ change: "writes", delete: "deletes", overwrite: "discards" } as const)[change]](path);
  };
  return { dialect: "sqlite", report };
}

/** Follows SQL given as text and in files. With neither, it comes from standard input or is typed. */
export function runSql(run: Invocation, client: Client, texts: string[], files: string[] = []): void {
  const { dialect, report = reportChange } = client;
  const scripts: (string | undefined)[] = texts.length + files.length > 0 ? [...texts] : [run.stdin];
  const followed = new Set<string>();
  const include = (file: string) => {
    if (followed.has(file)) return;
    const text = file === "-" ? run.stdin : run.readFile(file);
    followed.add(file);
    scripts.push(run.context.analysis.affords(text?.length ?? 0) ? text : undefined);
  };
  files.forEach(include);
  report(run, "read");
  // The list grows while it is walked, as scripts include others.
  for (const script of scripts) {
    const { changes, commands } = readSql(script ?? UNRESOLVED, dialect);
    for (const change of changes) report(run, change);
    for (const command of commands) report(run, followCommand(run, command, include));
  }
}

function followCommand(run: Invocation, { name, argument }: ClientCommand, include: (file: string) => void): Change {
  const lastWord = (argument.split(" ").at(-1) ?? "").replace(/["';]/g, "");
  if (/^(?:\\(?:ir?|include|\.)|\.read|source|:r)$/.test(name)) include(lastWord);
  else if (/^(?:\\!|\.shell|\.system|system)$/.test(name)) run.runsScript(argument, { hidesStatus: true });
  else if (/^(?:\\o|\.(?:output|once|backup|save|clone))$/.test(name) && lastWord !== "stdout") run.writes(lastWord);
  else if (name === "\\copy") return followCopy(run, argument);
  else if (name === ".restore") return "overwrite";
  else if (name === ".import") return "change";
  return /^(?:\\gexec|\.open|\.load)$/.test(name) || !isResolved(name) ? "unknown" : "read";
}

function followCopy(run: Invocation, argument: string): Change {
  const [, quoted, file = quoted] = /\bto (?:'([^']*)'|(?!p?stdout|program)([\w./~-]+))/i.exec(argument) ?? [];
  if (file !== undefined) run.writes(file);
  return readSql(`copy ${argument}`, "other").changes[0] ?? "read";
}

/** A client that takes SQL in the options `texts`, in files named by the options `files`, or on standard input. */
export function runsSql(dialect: Dialect, texts: string, files = ""): Behaviour {
  return (run) => runSql(run, { dialect }, run.values(texts), run.values(files));
}
