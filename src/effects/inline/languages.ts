// The calls that change something, for each language of inline code.
import { either, inOrder } from "../../formats/patterns.ts";
import { fileClient, runSql } from "../queries/client.ts";
import { installsGlobally } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { UNRESOLVED } from "../unresolved.ts";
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
} from "./call-effects.ts";
import { type Call, textOf } from "./calls.ts";
import type { Token } from "./tokens.ts";

function pythonImports(tokens: Token[], aliases: Map<string, string>): string[] {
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

const opensDatabase: CallEffect = (run, { args }) => databases.set(run, pathOf(run, args[0]));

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

const PLAIN_PYTHON_MODULE = either(
  "sys|json|re|os|shutil|pathlib|subprocess|io|glob|fnmatch|math|time|datetime|collections|itertools|functools",
  "operator|string|textwrap|pprint|csv|yaml|tomllib|base64|binascii|hashlib|struct|random|secrets|uuid|statistics",
  "decimal|difflib|ast|html|unicodedata|platform|typing|dataclasses|urllib|requests",
);

export const python: Language = {
  lexicon: {
    pattern: /(?<skip>[ \t\r]+|#.*|\\\n)|(?<prefix>[rbfu]{0,2})(?<quote>"""|'''|"|')|(?<name>\w+)|[=!<>+]=/iy,
    interpolation: (prefix) => (/f/i.test(prefix) ? /\{([^{}]*)\}/ : undefined),
  },
  imports: pythonImports,
  plainModules: new RegExp(`^${PLAIN_PYTHON_MODULE}(?:\\.|$)`),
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
    [/^sqlite3\.connect$/, opensDatabase],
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

const MAX_BINDINGS = 40;

/** Records what the statement binds before the token at `end`: `const { a, b: c } =` or `import * as d from`. */
function noteBindings(tokens: Token[], end: number, module: string, aliases: Map<string, string>): void {
  const before = tokens.slice(Math.max(end - MAX_BINDINGS, 0), end).map(({ text }) => text);
  const statement = before
    .slice(before.findLastIndex((text) => /^(?:const|let|var|import|;)$/.test(text)) + 1)
    .join(" ");
  const [, whole, picked] = /(?:([\w$]+)|\{([^{}]*)\})$/.exec(statement.replace(/ =(?: await)?$/, "")) ?? [];
  if (whole !== undefined) aliases.set(whole, module);
  for (const [, name = "", alias = name] of picked?.matchAll(/([\w$]+)(?: (?:as|:) ([\w$]+))?/g) ?? []) {
    aliases.set(alias, `${module}.${name}`);
  }
}

function javascriptImports(tokens: Token[], aliases: Map<string, string>): string[] {
  const modules: string[] = [];
  for (const [at, { kind, text }] of tokens.entries()) {
    if (kind !== "name" || !/^(?:require|import|from)$/.test(text) || tokens[at - 1]?.text === ".") continue;
    const isCall = text !== "from" && tokens[at + 1]?.text === "(";
    const source = tokens[at + (isCall ? 2 : 1)];
    if (source?.kind !== "string" && !isCall) continue;
    const module = source?.kind === "string" ? source.text.replace(/^node:|\/promises$|-extra$/g, "") : UNRESOLVED;
    modules.push(module);
    if (text !== "from" && !/^(?:=|await)$/.test(tokens[at - 1]?.text ?? "")) continue;
    noteBindings(tokens, at, module, aliases);
  }
  return modules;
}

/** `fs.name`, however `fs` was imported, and `nameSync` on anything at all. */
function fs(names: string): RegExp {
  return new RegExp(`^(?:fs(?:[./]promises)?|Deno)\\.(?:${names})$|(?:^|\\.)(?:${names})Sync$`);
}

const removes: CallEffect = (run, call) =>
  ((call.named.get("recursive") ?? "false") !== "false" ? destroysFirst : deletesFirst)(run, call);

export function javascript(): Language {
  return {
    lexicon: {
      pattern: /(?<skip>[ \t\r]+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|(?<quote>["'`])|(?<name>[\w$]+)|[=!<>+]=+|=>/y,
      interpolation: (_, quote) => (quote === "`" ? /\$\{([^{}]*)\}/ : undefined),
      hasRegexLiterals: true,
    },
    imports: javascriptImports,
    plainModules: /^(?:fs|path|os|util|url|crypto|assert|readline|zlib|buffer|events|child_process)$|\.json$/,
    calls: [
      [
        fs("writeFile|writeTextFile|appendFile|createWriteStream|mkdir|mkdtemp|truncate|chmod|chown"),
        writesArgument(0),
      ],
      [fs("copyFile|cp|symlink|link"), writesArgument(1)],
      // In fs-extra these take a whole folder.
      [/^(?:fs|fs-extra)\.(?:remove|emptyDir)(?:Sync)?$/, destroysFirst],
      [fs("rm|rmdir|unlink|remove"), removes],
      [fs("rename"), renames],
      [fs("open"), (run, { args }) => opens(run, pathOf(run, args[0]), args[1])],
      [
        // Any other function of `fs`, unless it only reads.
        inOrder(
          /^fs\.(?!promises$|constants)(?:promises\.)?/,
          /(?!promises|read|exists|l?stat|access|realpath|glob|opendir|createRead)/,
        ),
        cannotTell,
      ],
      [/^Bun\.write$/, writesArgument(0)],
      [/^rimraf(?:\.\w+)?$/, destroysFirst],
      [/^process\.chdir$/, changesFolder],
      [/^child_process\.(?:exec|spawn)|(?:^|\.)(?:exec|execFile|spawn)Sync$|^Bun\.(?:spawn|\$)$|^\$$/, startsCommand],
      [/^bun\.(?:spawn|\$)$|^Deno\.Command$|^(?:execa\.)?execa(?:Sync|Command)?$|^shelljs\.exec$/, startsCommand],
      [/^fetch$|^(?:https?|axios)\.(?:get|post|put|patch|delete|request)$/, fetches],
      [/^eval$/, evaluates(javascript)],
      [/^(?:Function|WebSocket|child_process\.fork|process\.kill)$|^(?:Bun|Deno)\.(?!file$|read)/, cannotTell],
      [/^(?:bun:sqlite(?:\.Database)?|sqlite\.DatabaseSync|better-sqlite3)$/, opensDatabase],
      [/\.(?:run|exec|query|prepare)$/, executesSql],
    ],
  };
}

/** R's `unlink` takes a folder when it is told to. */
const unlinks: CallEffect = (run, call) =>
  (/^true$/i.test(textOf(call.named.get("recursive"))) ? destroysFirst : deletesFirst)(run, call);

/** Perl's `open` takes a handle, a mode and a path. */
const opensHandle: CallEffect = (run, { args }) => {
  if (/^>>?$/.test(textOf(args[1]))) run.writes(pathOf(run, args[2]));
};

const SCRIPTING_CALLS: Language["calls"] = [
  [/^(?:Kernel\.)?(?:system|exec|spawn|shell_exec|passthru)$|^(?:IO\.|io\.)?popen$|^os\.execute$/, startsCommand],
  [/^(?:rmtree|remove_tree|FileUtils\.(?:rm_rf?|rmtree|remove_dir|remove_entry(?:_secure)?))$/, destroysFirst],
  [/^(?:unlink|rmdir|(?:File|Dir)\.(?:delete|unlink|rmdir)|FileUtils\.rm(?:_f)?|(?:os|file)\.remove)$/, unlinks],
  [/^(?:(?:File|IO)\.write|file_put_contents)$/, writesArgument(0)],
  [/^(?:File\.open|io\.open|fopen)$/, (run, { args }) => opens(run, pathOf(run, args[0]), args[1])],
  [/^open$/, opensHandle],
  [/^(?:install\.packages|install_(?:github|version)|Pkg\.(?:add|instantiate|update))$/, installsGlobally],
];

/** Perl, Ruby, PHP, Lua, R and Julia. `isFilter` says that the code only rewrites lines, as `perl -pe` does. */
export function scripting(isFilter: boolean): Language {
  return {
    lexicon: {
      pattern: /(?<skip>[ \t\r]+|#.*)|(?<quote>["'`]|(?<![$@%])q[qx]?[({[]|%x[({[])|(?<name>\w+)/y,
      interpolation: (_, quote) => (quote !== "'" ? /(#\{[^{}]*\}|\$\w+)/ : undefined),
      hasRegexLiterals: true,
    },
    imports: () => (isFilter ? [] : ["anything"]),
    ...(!isFilter && { commandQuote: /^(?:`|qx|%x)/ }),
    plainModules: /^$/,
    calls: isFilter ? [[/^(?:system|exec|unlink|open)$/, cannotTell]] : SCRIPTING_CALLS,
  };
}
