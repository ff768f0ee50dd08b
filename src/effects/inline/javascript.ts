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
    imports,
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
        /^fs\.(?!promises$|constants)(?:promises\.)?(?!promises|read|exists|l?stat|access|realpath|glob|opendir|createRead)/,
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
    ],
  };
}
