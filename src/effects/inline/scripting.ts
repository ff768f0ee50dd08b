// The few calls of one-liners in Perl, Ruby, PHP, Lua, R and Julia that plainly change something.
import { installsGlobally } from "../table/behaviours.ts";
import {
  type CallEffect,
  cannotTell,
  deletesFirst,
  destroysFirst,
  type Language,
  opens,
  pathOf,
  startsCommand,
  writesArgument,
} from "./language.ts";
import { textOf } from "./values.ts";

/** R's `unlink` takes a folder when it is told to. */
const unlinks: CallEffect = (run, call) =>
  (/^true$/i.test(textOf(call.named.get("recursive"))) ? destroysFirst : deletesFirst)(run, call);

/** Perl's `open` takes a handle, a mode and a path. */
const opensHandle: CallEffect = (run, { args }) => {
  if (/^>>?$/.test(textOf(args[1]))) run.writes(pathOf(run, args[2]));
};

const CALLS: Language["calls"] = [
  [/^(?:Kernel\.)?(?:system|exec|spawn|shell_exec|passthru)$|^(?:IO\.|io\.)?popen$|^os\.execute$/, startsCommand],
  [/^(?:rmtree|remove_tree|FileUtils\.(?:rm_rf?|rmtree|remove_dir|remove_entry(?:_secure)?))$/, destroysFirst],
  [/^(?:unlink|rmdir|(?:File|Dir)\.(?:delete|unlink|rmdir)|FileUtils\.rm(?:_f)?|(?:os|file)\.remove)$/, unlinks],
  [/^(?:(?:File|IO)\.write|file_put_contents)$/, writesArgument(0)],
  [/^(?:File\.open|io\.open|fopen)$/, (run, { args }) => opens(run, pathOf(run, args[0]), args[1])],
  [/^open$/, opensHandle],
  [/^(?:install\.packages|install_(?:github|version)|Pkg\.(?:add|instantiate|update))$/, installsGlobally],
];

/** `isFilter` says that the code only rewrites the lines that it is given, as `perl -pe 's/a/b/'` does. */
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
    calls: isFilter ? [[/^(?:system|exec|unlink|open)$/, cannotTell]] : CALLS,
  };
}
