// What an MCP tool, or any other that is known only by name, does: told from its verbs and its arguments.
import { hostOf, isUrl } from "./addresses.ts";
import { requests } from "./programs/http.ts";
import type { RemoteTarget } from "./report.ts";
import { isListed } from "./table/arguments.ts";
import type { Invocation } from "./table/invocation.ts";
import { UNRESOLVED } from "./unresolved.ts";

type Action = "destroy" | "delete" | "publish" | "install" | "change" | "run" | "read";

/** Strongest first. */
const VERBS: [Action, string][] = [
  ["destroy", "destroy drop purge wipe truncate terminate"],
  ["delete", "delete remove rm unlink erase trash uninstall"],
  ["publish", "publish deploy push upload release"],
  ["install", "install"],
  [
    "change",
    `create add update edit write set put post patch send reply comment merge close reopen move rename copy insert
     upsert save append replace modify submit approve assign invite archive cancel trigger dispatch apply fork
     schedule enable disable start stop restart transition mark commit reset revert restore mkdir pay refund`,
  ],
  ["run", "run exec execute eval evaluate call invoke click type fill press"],
  [
    "read",
    `get list read search find fetch view show describe query lookup check status inspect browse navigate count
     download diff log logs info tree screenshot snapshot stat grep glob whoami preview validate`,
  ],
];

const PATH_KEYS = "path file_path filePath filepath filename file paths relative_path directory source destination";
const COMMAND_KEYS = "command cmd";
const LOCAL_SERVER = /file|^fs$|^git$|desktop|serena|^ide$|jetbrains|editor|local|shell|terminal|memory/i;

/** What a browser is told to do may or may not change anything. */
const BROWSER = /browser|playwright|puppeteer|chrome/i;

function actionOf(word: string): Action | undefined {
  return VERBS.find(([, verbs]) => isListed(word, verbs.replace(/\s+/g, " ")))?.[0];
}

/**
 * The first verb counts, and each that follows "and" or "or". Other words are nouns, even when they could be verbs:
 * `get_release` reads, and `get_and_delete` deletes.
 */
function actionOfName(name: string): Action | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  const last = words.at(-1) ?? "";
  // In `release_list` and `comment_delete` the noun comes first.
  const isNounFirst = isListed(words[0] ?? "", NOUNS) && isListed(last, "get list read delete create update");
  const first = isNounFirst ? last : words.find(actionOf);
  const verbs = [first, ...words.filter((_, index) => /^(?:and|or|then)$/.test(words[index - 1] ?? ""))];
  const actions = verbs.map((verb) => actionOf(verb ?? ""));
  return VERBS.find(([action]) => actions.includes(action))?.[0];
}

const NOUNS = "release comment commit run deploy post schedule log status query check snapshot";

function textsAt(input: unknown, keys: string): string[] {
  if (typeof input !== "object" || input === null) return [];
  const values = Object.entries(input).flatMap(([key, value]) => (isListed(key, keys) ? value : []));
  return values.filter((value) => typeof value === "string");
}

export function reportNamedTool(tool: string, input: unknown, run: Invocation): void {
  const [, server = "", name = tool] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  const [command] = textsAt(input, COMMAND_KEYS);
  const [sql] = textsAt(input, /sql|query|migration/i.test(name) ? "sql query statement" : "sql");
  const [url] = textsAt(input, "url uri").filter(isUrl);
  const [method] = textsAt(input, "method action operation");
  const action = [name, method ?? ""].map(actionOfName).sort(byStrength)[0];
  const target = targetOf(server, url, input);
  const paths = textsAt(input, PATH_KEYS).map((path) => path.replace(/^~(?=\/)/, () => run.disk.home));
  const hasRemoteSign = url !== undefined || textsAt(input, "owner repo bucket project_id").length > 0;
  const isLocal =
    !hasRemoteSign && (LOCAL_SERVER.test(server) || (paths.length > 0 && /file|director|folder/i.test(name)));

  if (command !== undefined && /run|exec|shell|bash|command|process|terminal/i.test(name)) {
    const [cwd] = textsAt(input, "cwd workdir");
    run.runsScript(command, /ssh|remote/i.test(tool) ? { elsewhere: { kind: "remote", host: null } } : { cwd });
  } else if (sql !== undefined && /^\s*(?:select|with|insert|update|delete|drop|truncate|alter|create)\s/i.test(sql)) {
    run.runs(["psql", "-c", sql]);
  } else if (url !== undefined && method !== undefined && /^[A-Z]+$/.test(method)) requests(run, method, target);
  else if (action === undefined || action === "run" || (action !== "read" && BROWSER.test(tool))) {
    if (url !== undefined) run.contacts(target);
    run.unknown();
  } else if (action === "install") run.installs();
  else if (isLocal && action !== "publish") reportLocal(action, paths, /director|folder/i.test(name), run);
  else REMOTE[action](run, target);
}

function byStrength(a: Action | undefined, b: Action | undefined): number {
  return VERBS.findIndex(([action]) => action === a) - VERBS.findIndex(([action]) => action === b);
}

function targetOf(server: string, url: string | undefined, input: unknown): RemoteTarget {
  const repository = [...textsAt(input, "owner"), ...textsAt(input, "repo")].join("/");
  const [ref] = textsAt(input, "branch");
  const host = url === undefined && /github/i.test(server) ? "github.com" : hostOf(url);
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
const REMOTE: Record<Exclude<Action, "run" | "install">, (run: Invocation, target: RemoteTarget) => void> = {
  read: (run, target) => (target.host === null ? run.reads() : run.contacts(target)),
  change: (run, target) => run.changesRemote(target),
  publish: (run, target) => run.publishes(target),
  delete: (run, target) => run.deletesRemote(target),
  destroy: (run, target) => run.destroysRemote(target),
};
