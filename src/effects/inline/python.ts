// The calls of inline Python that change something.
import { fileClient, runSql } from "../queries/client.ts";
import type { Invocation } from "../table/invocation.ts";
import { UNRESOLVED } from "../unresolved.ts";
import type { Call } from "./calls.ts";
import {
  type CallEffect,
  cannotTell,
  changesFolder,
  connects,
  deletesFirst,
  destroysFirst,
  evaluates,
  fetches,
  type Language,
  opens,
  pathOf,
  renames,
  startsCommand,
  writesArgument,
} from "./language.ts";
import type { Token } from "./tokens.ts";
import { textOf } from "./values.ts";

function imports(tokens: Token[], aliases: Map<string, string>): string[] {
  const code = tokens
    .map((token) => (token.kind === "string" ? '""' : token.text))
    .join(" ")
    .replaceAll(" . ", ".");
  const modules: string[] = [];
  for (const [, from, list = ""] of code.matchAll(/(?:\bfrom ([\w. ]{1,99}) )?\bimport (\([^()]*\)|[^\n;]*)/g)) {
    for (const item of list.replace(/[()]/g, "").split(",")) {
      const [name = "", , alias] = item.trim().split(" ");
      if (name === "") continue;
      modules.push(name === "*" ? name : (from ?? name));
      if (from !== undefined || alias !== undefined) aliases.set(alias ?? name, from ? `${from}.${name}` : name);
    }
  }
  return modules;
}

const receiver = (run: Invocation, call: Call) => pathOf(run, call.receiver);

const downloads: CallEffect = (run, call) => {
  fetches(run, call);
  writesArgument(1)(run, call);
};

/** urllib sends by POST when it is given data. */
const opensUrl: CallEffect = (run, call) => {
  if (call.args.length > 1) call.named.set("data", UNRESOLVED);
  fetches(run, call);
};

const requestsByMethod: CallEffect = (run, call) => {
  const [method = UNRESOLVED, ...args] = call.args;
  if (!call.named.has("method")) call.named.set("method", method);
  fetches(run, { ...call, args });
};

/** A session has the same methods as its module, and a whole URL tells it from a dictionary. */
const fetchesIfUrl: CallEffect = (run, call) => {
  if (/^https?:\/\//.test(textOf(call.args[0]))) fetches(run, call);
};

/** The SQLite file that the code opened last, which its statements are taken to act on. */
const databases = new WeakMap<Invocation, string>();

const executesSql: CallEffect = (run, { args }) => {
  const file = databases.get(run);
  if (file !== undefined) runSql(run, fileClient(run, file), [textOf(args[0])]);
};

/** Without a path these return their text. */
const savesTo: CallEffect = (run, { args }) => {
  if (args[0] !== undefined && args[0] !== UNRESOLVED) run.writes(pathOf(run, args[0]));
};

const editsInPlace: CallEffect = (run, call) => {
  if (call.named.get("inplace") === "True") writesArgument(0)(run, call);
};

const opensPath: CallEffect = (run, call) => {
  const mode = textOf(call.args[0] ?? call.named.get("mode"));
  if (/^[rwaxbt+]{1,3}$/.test(mode)) opens(run, receiver(run, call), mode);
};

const renamesPath: CallEffect = (run, call) => {
  // Tables and other objects have a `rename` too, which takes no path.
  if (call.args.length === 1 && [call.receiver, call.args[0]].some((value) => value !== UNRESOLVED))
    renames(run, { ...call, args: [call.receiver, ...call.args] });
};

export const python: Language = {
  lexicon: {
    pattern: /(?<skip>[ \t\r]+|#.*|\\\n)|(?<prefix>[rbfu]{0,2})(?<quote>"""|'''|"|')|(?<name>\w+)|[=!<>+]=/iy,
    interpolation: (prefix) => (/f/i.test(prefix) ? /\{([^{}]*)\}/ : undefined),
  },
  imports,
  plainModules:
    /^(?:sys|json|re|os|shutil|pathlib|subprocess|io|glob|fnmatch|math|time|datetime|collections|itertools|functools|operator|string|textwrap|pprint|csv|yaml|tomllib|base64|binascii|hashlib|struct|random|secrets|uuid|statistics|decimal|difflib|ast|html|unicodedata|platform|typing|dataclasses|urllib|requests)(?:\.|$)/,
  calls: [
    [
      /^(?:io\.|codecs\.)?open$/,
      (run, { args, named }) => opens(run, pathOf(run, args[0]), args[1] ?? named.get("mode")),
    ],
    [/^os\.(?:remove|unlink|rmdir|removedirs)$/, deletesFirst],
    [/(?:^|\.)rmtree$/, destroysFirst],
    [/^os\.(?:rename|renames|replace)$|^shutil\.move$/, renames],
    [/^os\.(?:mkdir|makedirs|chmod|chown|truncate|utime)$/, writesArgument(0)],
    [/^os\.(?:symlink|link)$|^shutil\.copy(?:2|file)?$/, writesArgument(1)],
    [/^shutil\.copytree$/, writesArgument(1, "tree")],
    [/^os\.chdir$/, changesFolder],
    [
      /^os\.(?:system|popen|execvp?)$|^subprocess\.(?:run|call|check_call|check_output|Popen|get\w*output)$/,
      startsCommand,
    ],
    [/^os\.execlp?$/, (run, call) => startsCommand(run, { ...call, args: [call.args.slice(1).map(textOf)] })],
    [/^pip\.main$/, (run, { args }) => run.runs(["pip", ...[args[0] ?? []].flat()], { hidesStatus: true })],
    [/\.urlretrieve$/, downloads],
    [/^(?:requests|httpx)\.(?:get|head|options|post|put|patch|delete)$/, fetches],
    [/^(?:requests|httpx)\.request$/, requestsByMethod],
    [/\.(?:post|put|patch|delete|get)$/, fetchesIfUrl],
    [/^socket\.create_connection$|^http\.client\.HTTPS?Connection$/, connects],
    [/^sqlite3\.connect$/, (run, { args }) => databases.set(run, pathOf(run, args[0]))],
    [/\.(?:execute|executescript|executemany)$/, executesSql],
    [/\.(?:to_csv|to_excel|to_parquet|to_json|to_pickle|savefig)$/, savesTo],
    [/\.extractall$/, (run, { args }) => run.writes(pathOf(run, args[0] ?? "."), "within")],
    [/^fileinput\.(?:input|FileInput)$/, editsInPlace],
    [/\.urlopen$|^urllib\.request\.Request$/, opensUrl],
    [/^os\.(?:open|exec|spawn|kill|fork|posix_)|^shutil\.(?!which|disk_usage)|^requests\./, cannotTell],
    [/^(?:eval|exec)$/, evaluates(() => python)],
    [/^(?:compile|getattr|__import__)$/, cannotTell],
    [/\.(?:write_text|write_bytes|touch|mkdir|chmod|symlink_to)$/, (run, call) => run.writes(receiver(run, call))],
    [/\.(?:unlink|rmdir)$/, (run, call) => run.deletes(receiver(run, call))],
    [/\.open$/, opensPath],
    [/\.rename$/, renamesPath],
  ],
};
