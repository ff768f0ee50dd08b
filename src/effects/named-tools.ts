// What an MCP tool, or any other that is known only by name, does: told from its verbs and its arguments.

import { either, pattern } from "../formats/patterns.ts";
import { hostOf, isUrl } from "./addresses.ts";
import type { Effect } from "./effect.ts";
import { commitsByName, effectsOfName, wordsOfName } from "./forge.ts";
import { requests } from "./programs/network.ts";
import { runSql } from "./queries/client.ts";
import type { RemoteTarget } from "./report.ts";
import { quoteWords } from "./shell/quoting.ts";
import { isListed } from "./table/arguments.ts";
import { changesRemote, contacts, deletesRemote, destroysRemote, uploads, when } from "./table/behaviours.ts";
import type { How, Invocation } from "./table/invocation.ts";
import type { Behaviour } from "./table/program.ts";
import { entryNamed } from "./table/program.ts";
import { shows } from "./table/secrets.ts";
import type { ServiceCall } from "./tool-call.ts";
import { UNRESOLVED } from "./unresolved.ts";

export type Action = "destroy" | "delete" | "publish" | "install" | "change" | "run" | "read";

/** Strongest first. */
const VERBS: [Action, string][] = [
  ["destroy", "destroy drop purge wipe truncate terminate flushall flushdb"],
  ["delete", "delete remove rm unlink erase trash uninstall"],
  ["publish", "publish deploy push upload release"],
  ["install", "install"],
  [
    "change",
    `create add update edit write set put post patch send reply comment merge close reopen move rename copy insert
     upsert save append replace modify submit approve accept assign invite archive cancel trigger dispatch apply fork
     schedule enable disable start stop restart transition mark commit reset revert restore mkdir pay refund`,
  ],
  ["run", "run exec execute eval evaluate call invoke click type fill press"],
  [
    "read",
    `get list read search find fetch view show describe query lookup check status inspect browse navigate count
     download diff log logs info tree screenshot snapshot stat history grep glob whoami preview validate`,
  ],
];

/** Verbs that are as often the thing acted on. */
const NOUNS = "release comment commit run deploy push post schedule log status query check snapshot";

const IN_BULK = /(?:delete|remove)[_-]?(?:all|many)(?![a-z])|(?:bulk|batch)[_-]?delete/i;

function actionOf(word: string): Action | undefined {
  return VERBS.find(([, verbs]) => isListed(word, verbs.replace(/\s+/g, " ")))?.[0];
}

/**
 * The first verb counts, and each that follows "and" or "or". Other words are nouns, even when they could be verbs:
 * `get_release` reads, and `get_and_delete` deletes.
 */
function verbsOf(name: string): (string | undefined)[] {
  const words = wordsOfName(name);
  const last = words.at(-1) ?? "";
  // In `release_list` and `comment_delete` the noun comes first.
  const isNounFirst =
    isListed(words[0] ?? "", NOUNS) &&
    isListed(last, "get list read search status history logs info delete create update");
  const first = isNounFirst ? last : words.find(actionOf);
  return [first, ...words.filter((_, index) => /^(?:and|or|then)$/.test(words[index - 1] ?? ""))];
}

/** The strongest action that any of the names asks for. */
function actionOfNames(names: string[]): Action | undefined {
  const actions = names.flatMap(verbsOf).map((verb) => actionOf(verb ?? ""));
  const strongest = VERBS.find(([action]) => actions.includes(action))?.[0];
  return strongest === "delete" && names.some((name) => IN_BULK.test(name)) ? "destroy" : strongest;
}

interface NamedCall {
  server: string;
  name: string;
  input: unknown;
  hasUrl: boolean;
}

const ON_REMOTE: How = { elsewhere: { kind: "remote", host: null } };

const SQL_OBJECT =
  "table|database|schema|index|unique|view|materialized|type|function|trigger|role|user|policy|extension";
/** A question such as "delete a file" starts like SQL, so a verb counts only with the keyword that must follow it. */
const SQL_OPENING = either(
  /--|\/\*|(?:select|with|begin|grant|truncate|explain)\b/,
  /(?:insert\s+into|delete\s+from)\s|update\s+\S+\s+set\s/,
  `(?:drop|alter|create)\\s+(?:or|${SQL_OBJECT})\\s`,
);
const SQL = pattern`^\s*${SQL_OPENING}`;
const RUNS_COMMANDS = /run|exec|call_aws|shell|bash|command|process|terminal|batch$/i;
const SEARCHES_TEXT = /search|docs|documentation|knowledge/i;
const PATH_KEYS = "path file_path filePath filepath filename file paths relative_path directory source destination";
const REPOSITORY_KEYS = "repo repository_full_name repo_full_name";
const COMMAND_KEYS = "command cmd cli_command";
const LOCAL_SERVER = /file|^fs$|^git$|desktop|serena|^ide$|jetbrains|editor|local|shell|terminal|memory/i;

const THREAD_KEYS =
  "pullNumber pull_number pr_number merge_request_iid " +
  "issue_number issueNumber issue_iid issueId issueIdOrKey issue_key id";
const FORGE = /github|gitlab|gitea|forgejo|bitbucket|or[_-]?update[_-]?file|push_files/i;
const READS_SECRET = /(?:get|read|access|fetch)[_-]?secret(?:[_-]?(?:value|version))?$/i;
const RELEASED = /create[_-]?(?:release|deployment)$/i;

/** What a browser is told to do may or may not change anything. */
const BROWSER = /browser|playwright|puppeteer|chrome|^Claude_Preview/i;

function valuesAt(input: unknown, keys: string): unknown[] {
  if (typeof input !== "object" || input === null) return [];
  return Object.entries(input).flatMap(([key, value]) => (isListed(key, keys) ? value : []));
}

function textsAt(input: unknown, keys: string): string[] {
  return valuesAt(input, keys)
    .filter((value) => typeof value === "string" || typeof value === "number")
    .map(String);
}

export function reportNamedTool(tool: string, input: unknown, run: Invocation): void {
  const [, server = "", name = tool] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  const commands = RUNS_COMMANDS.test(name) ? commandsIn(name, input) : [];
  const sql = sqlIn(name, input);
  const [url] = textsAt(input, "url uri").filter(isUrl);
  const [method = ""] = textsAt(input, "method");
  run.target = targetOf(tool, server, url, input);

  const how = /ssh|remote/i.test(tool) ? ON_REMOTE : { cwd: textsAt(input, "cwd workdir")[0] };
  if (commands.length > 0) for (const command of commands) run.runsScript(command, how);
  else if (sql !== undefined) runSql(run, { dialect: "postgres" }, [sql]);
  else if (url !== undefined && /^[A-Z]+$/.test(method)) requests(run, method);
  else reportByVerb({ server, name, input, hasUrl: url !== undefined }, run);
}

export function reportServiceCall({ host, action }: ServiceCall, run: Invocation): void {
  run.target = { host, resource: run.step.text };
  REMOTE[action](run);
}

/** How code in each language is handed to its interpreter. */
const INTERPRETERS: Record<string, string[]> = {
  "python|py": ["python", "-c"],
  "javascript|typescript|js|ts|node": ["node", "-e"],
  "powershell|pwsh": ["pwsh", "-Command"],
  ruby: ["ruby", "-e"],
};

/** The shell commands among a tool's arguments: one, a list of them, or `code` with its language. */
function commandsIn(name: string, input: unknown): string[] {
  const [language = /shell|bash|terminal/i.test(name) ? "shell" : ""] = textsAt(input, "language lang");
  const interpreter = entryNamed(INTERPRETERS, language.toLowerCase());
  const isShell = /^(?:shell|(?:ba|z)?sh)$/i.test(language);
  const scripts = textsAt(input, "code script").flatMap((code) =>
    isShell ? code : interpreter ? quoteWords([...interpreter, code]) : [],
  );
  const listed = valuesAt(input, "commands").flatMap((item) =>
    typeof item === "string" ? item : textsAt(item, COMMAND_KEYS),
  );
  const words = textsAt(input, COMMAND_KEYS);
  const args = valuesAt(input, "args").map(String);
  // Several values are one command's words.
  const single =
    words.length > 1 ? [quoteWords(words)] : words.map((command) => `${command} ${quoteWords(args)}`.trim());
  return [...single, ...listed, ...scripts];
}

function sqlIn(name: string, input: unknown): string | undefined {
  const isSearch = SEARCHES_TEXT.test(name);
  const [named] = textsAt(input, /sql|migration/i.test(name) && !isSearch ? "sql query statement" : "sql");
  const mayQuery = /query/i.test(name) && !isSearch;
  return named ?? textsAt(input, mayQuery ? "query statement" : "").find((text) => SQL.test(text));
}

function reportByVerb({ server, name, input, hasUrl }: NamedCall, run: Invocation): void {
  const action = actionOfNames([name, ...textsAt(input, "method action operation")]);
  const paths = textsAt(input, PATH_KEYS).map((path) => path.replace(/^~(?=\/)/, () => run.disk.home));
  const looksLocal = LOCAL_SERVER.test(server) || (paths.length > 0 && /file|director|folder/i.test(name));
  const isLocal = looksLocal && !hasUrl && textsAt(input, `owner ${REPOSITORY_KEYS} bucket project_id`).length === 0;
  if (action === undefined || action === "run" || (action !== "read" && BROWSER.test(server + name))) {
    if (hasUrl) run.contacts();
    run.unknown();
  } else if (action === "install") run.installs();
  else if (isLocal && action !== "publish") {
    reportLocal(action, paths, /director|folder/i.test(name), run);
    if (action === "read" && /read|view|text|content/i.test(name)) shows(run, paths);
    if (/git[_-]?commit$/i.test(name)) run.add({ tag: "commit", ref: null });
  } else {
    const commits =
      action !== "read" && FORGE.test(server + name) ? commitsByName(name, run.target.ref ?? undefined) : [];
    REMOTE[action === "change" && (RELEASED.test(name) || commits.length > 0) ? "publish" : action](run);
    const finer = commits.length > 0 ? commits : finerEffects(name, action, input);
    for (const effect of finer) run.refines(effect);
    const push = finer.find(({ tag }) => tag === "push");
    if (push && valuesAt(input, "force").includes(true)) run.refines({ ...push, tag: "force_push" });
    if (action === "read" && READS_SECRET.test(name)) run.add({ tag: "secret", resource: server });
  }
}

function finerEffects(name: string, action: Action, input: unknown): Effect[] {
  if (/git[_-]?push/i.test(name)) return [{ tag: "push", ref: textsAt(input, "branch")[0] ?? null }];
  if (RELEASED.test(name) || (action === "publish" && /deploy|release|publish/i.test(name))) return [{ tag: "deploy" }];
  if (action !== "change") return [];
  const [id] = textsAt(input, THREAD_KEYS);
  const [branch] = textsAt(input, "head head_branch source_branch");
  return effectsOfName([...textsAt(input, "method"), name].join(" "), { id, branch });
}

function targetOf(tool: string, server: string, url: string | undefined, input: unknown): RemoteTarget {
  const repository = [...textsAt(input, "owner"), ...textsAt(input, REPOSITORY_KEYS)].join("/");
  const [ref] = textsAt(input, "branch branch_name");
  const host = url === undefined && /github/i.test(tool) ? "github.com" : hostOf(url);
  return { host, resource: repository || server || null, ...(ref !== undefined && { ref }) };
}

function reportLocal(action: Action, paths: string[], isFolder: boolean, run: Invocation): void {
  if (action === "read" && paths.length === 0) run.reads();
  for (const path of paths.length > 0 || action === "read" ? paths : [UNRESOLVED]) {
    if (action === "read") run.reads(path);
    else if (action === "change") run.writes(path);
    else if (action === "destroy" || isFolder) run.destroys(path);
    else run.deletes(path);
  }
}

/** Whether a server that is only asked something lies on another machine is known just when it names a host. */
const REMOTE: Record<Exclude<Action, "run" | "install">, Behaviour> = {
  read: when((run) => run.target.host !== null, contacts),
  change: changesRemote,
  publish: uploads,
  delete: deletesRemote,
  destroy: destroysRemote,
};
