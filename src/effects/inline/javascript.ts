// The calls of inline JavaScript that change something.
import { UNRESOLVED } from "../unresolved.ts";
import {
  type CallEffect,
  cannotTell,
  changesFolder,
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

const MAX_BINDINGS = 40;

/** The names that the statement binds before the token at `end`: `const { a, b } =` or `import * as c from`. */
function boundNames(tokens: Token[], end: number): { names: string[]; isPicked: boolean } {
  const before = tokens.slice(Math.max(end - MAX_BINDINGS, 0), end);
  const start = before.findLastIndex(({ text }) => /^(?:const|let|var|import|;)$/.test(text));
  const statement = before.slice(start + 1);
  const names = statement.filter(({ kind, text }) => kind === "name" && !/^(?:as|await)$/.test(text));
  return { names: names.map(({ text }) => text), isPicked: statement[0]?.text === "{" };
}

function imports(tokens: Token[], aliases: Map<string, string>): string[] {
  const modules: string[] = [];
  for (const [at, { kind, text }] of tokens.entries()) {
    if (kind !== "name" || !/^(?:require|import|from)$/.test(text) || tokens[at - 1]?.text === ".") continue;
    const isCall = text !== "from" && tokens[at + 1]?.text === "(";
    const source = tokens[at + (isCall ? 2 : 1)];
    if (source?.kind !== "string" && !isCall) continue;
    const module = source?.kind === "string" ? source.text.replace(/^node:|\/promises$|-extra$/g, "") : UNRESOLVED;
    modules.push(module);
    if (text !== "from" && !/^(?:=|await)$/.test(tokens[at - 1]?.text ?? "")) continue;
    const { names, isPicked } = boundNames(tokens, at);
    for (const name of isPicked ? names : names.slice(-1)) aliases.set(name, isPicked ? `${module}.${name}` : module);
  }
  return modules;
}

/** `fs.name`, however `fs` was imported, and `nameSync` on anything at all. */
function fs(names: string): RegExp {
  return new RegExp(`^(?:fs(?:[./]promises)?|Deno)\\.(?:${names})$|(?:^|\\.)(?:${names})Sync$`);
}

const removes: CallEffect = (run, call) =>
  (call.named.get("recursive") === "true" ? destroysFirst : deletesFirst)(run, call);

export function javascript(): Language {
  return {
    lexicon: {
      pattern: /(?<skip>[ \t\r]+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|(?<quote>["'`])|(?<name>[\w$]+)|[=!<>+]=+|=>/y,
      interpolation: (_, quote) => (quote === "`" ? /\$\{[^{}]*\}/g : undefined),
      hasRegexLiterals: true,
    },
    imports,
    plainModules: /^(?:fs|path|os|util|url|crypto|assert|readline|zlib|buffer|events|child_process)$|\.json$/,
    calls: [
      [
        fs("writeFile|writeTextFile|appendFile|createWriteStream|mkdir|mkdtemp|truncate|chmod|chown"),
        writesArgument(0),
      ],
      [fs("copyFile|cp|symlink|link"), writesArgument(1)],
      [fs("rm|rmdir|unlink|remove"), removes],
      [fs("rename"), renames],
      [fs("open"), (run, { args }) => opens(run, pathOf(run, args[0]), args[1])],
      [/^Bun\.write$/, writesArgument(0)],
      [/^rimraf(?:\.\w+)?$/, destroysFirst],
      [/^process\.chdir$/, changesFolder],
      [/^child_process\.(?:exec|spawn)|(?:^|\.)(?:exec|execFile|spawn)Sync$|^Bun\.(?:spawn|\$)$|^\$$/, startsCommand],
      [/^fetch$|^(?:https?|axios)\.(?:get|post|put|patch|delete|request)$/, fetches],
      [/^eval$/, evaluates(javascript)],
      [/^(?:Function|WebSocket|child_process\.fork|process\.kill)$|^(?:Bun|Deno)\.(?!file$|read)/, cannotTell],
    ],
  };
}
