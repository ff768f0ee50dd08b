// The few calls of Perl, Ruby and PHP one-liners that plainly change something.
import { cannotTell, deletesFirst, destroysFirst, type Language, startsCommand, writesArgument } from "./language.ts";

/** `isFilter` says that the code only rewrites the lines that it is given, as `perl -pe 's/a/b/'` does. */
export function scripting(isFilter: boolean): Language {
  return {
    lexicon: {
      pattern: /(?<skip>[ \t\r]+|#.*)|(?<quote>["'`])|(?<name>\w+)/y,
      interpolation: (_, quote) => (quote !== "'" ? /#\{[^{}]*\}|\$\w+/g : undefined),
      hasRegexLiterals: true,
    },
    imports: () => (isFilter ? [] : ["anything"]),
    ...(!isFilter && { commandQuote: "`" }),
    plainModules: /^$/,
    calls: isFilter
      ? [[/^(?:system|exec|unlink|open)$/, cannotTell]]
      : [
          [/^(?:Kernel\.)?(?:system|exec|shell_exec|passthru)$/, startsCommand],
          [/^(?:rmtree|remove_tree|FileUtils\.(?:rm_rf?|rmtree|remove_dir|remove_entry))$/, destroysFirst],
          [/^(?:unlink|File\.(?:delete|unlink)|FileUtils\.rm(?:_f)?)$/, deletesFirst],
          [/^(?:(?:File|IO)\.write|file_put_contents)$/, writesArgument(0)],
        ],
  };
}
