// Whether inline code prints a credential. To read one and use it, as a client of an API does, reveals nothing.

import { anyOf, exactly } from "../../formats/patterns.ts";
import { ENVIRONMENT, isSecretVariable, secretsIn } from "../credentials.ts";
import type { Effect } from "../effect.ts";
import type { Invocation } from "../table/invocation.ts";
import { pathOf } from "./call-effects.ts";
import type { Token } from "./tokens.ts";

const PRINTS = /^(?:p?print(?:ln|f|_r)?|log|dir|table|puts|pp?|echo|say|var_dump|dd)$/;

/** Calls whose result still holds the text that they were given. */
const KEEPS_TEXT = exactly(
  "open|(?:read|load|safe_load|parse|decode|dump|split|b64)\\w*|require|Path|file|text",
  "get|getenv|env|fetch|dotenv_values|config|file_get_contents",
  "items|values|dict|str|strip|trim|toString|stringify|join|expanduser|for|if|in|of",
);

const SENDS = /\b(?:requests|httpx|axios|await(?! (?:Bun|Deno|fs|readFile)\b)|client|session)\b/;

/** With one of these, what is printed is a test, a size, a list of names or a short prefix. */
const HIDES_VALUE = anyOf(
  /\b(?:len|length|bool|Boolean|keys|exists\w*|isfile|is_file|slice|substring|None|typeof|includes)\b/,
  /! !|\? "|\[ (?:0 |: \d+ )\]|" in |[=!]==?/,
);

function statementsOf(tokens: Token[]): Token[][] {
  const statements: Token[][] = [[]];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (token.kind === "symbol") depth += "([".includes(token.text) ? 1 : ")]".includes(token.text) ? -1 : 0;
    // The brace of Perl's `$ENV{NAME}` opens no block.
    const isSubscript = token.text === "{" && /^\$?ENV$/.test(tokens[at - 1]?.text ?? "");
    if (token.kind === "symbol" && depth <= 0 && !isSubscript && ";\n{}".includes(token.text)) statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements;
}

/** `process.env.NAME`, `os.environ["NAME"]`, `getenv("NAME")`, `ENV["NAME"]`, or the environment as a whole. */
function variablesIn(text: string): Effect[] {
  const named = [...text.matchAll(/(?:env|environ|settings)\W{1,9}(?:(?:get|fetch)\W{1,9})?([A-Z][A-Z\d_]+)\b/gi)];
  const secrets = named.filter(([, name = ""]) => isSecretVariable(name)).map(([, name]) => `$${name}`);
  if (/(?:(?:process|Bun|import \. meta) \. env|os \. environ)(?: \)| \. items|$)/.test(text))
    secrets.push(ENVIRONMENT);
  return secrets.map((resource) => ({ tag: "secret", resource }));
}

/** Follows a secret from statement to statement through the names that it is given. */
export function secretsPrinted(run: Invocation, tokens: Token[]): Effect[] {
  const printsResult = /^(?:node|bun)/.test(run.step.program ?? "") && run.has("-p --print -pe");
  const holders = new Map<string, Effect[]>();
  const printed: Effect[] = [];
  for (const statement of statementsOf(tokens)) {
    const pieces = statement.flatMap(({ pieces = [] }) => pieces.filter((_, at) => at % 2 === 1));
    const spelt = statement.map(({ kind, text }) => (kind === "string" ? `"${text.replace(/\W.*/s, "")}"` : text));
    const text = [...spelt, ...pieces].join(" ");
    const names = statement.filter(({ kind }) => kind === "name").map((token) => token.text);
    const opensFile = names.some((name) =>
      /^(?:open|read|Path|Bun|file_get_contents|dotenv_values|require)/.test(name),
    );
    const files = opensFile
      ? statement.filter(({ kind }) => kind === "string").map((token) => pathOf(run, token.text))
      : [];
    const held = [...names, ...pieces].flatMap((name) => holders.get(name) ?? []);
    if (/\bdotenv_values \( \)|"dotenv" \) \. config \(/.test(text)) files.push(".env");
    const secrets = [...new Set([...secretsIn(run, files), ...variablesIn(text), ...held])];
    const calls = [...text.matchAll(/(\w+) \(/g)].map(([, name = ""]) => name);
    const keepsText = calls.every((name) => KEEPS_TEXT.test(name) || PRINTS.test(name) || name === "write");
    if (secrets.length === 0 || !keepsText || SENDS.test(text) || HIDES_VALUE.test(text)) continue;
    if (printsResult || names.some((name, at) => isPrinter(name, at, calls, text))) printed.push(...secrets);
    for (const [, bound, assigned] of text.matchAll(/\b(?:as|for(?: \( \w+)?(?: \w+ ,)?) (\w+)|(\w+) = /g)) {
      holders.set(bound ?? assigned ?? "", secrets.slice(0, 1));
    }
  }
  return printed;
}

function isPrinter(name: string, at: number, calls: string[], statement: string): boolean {
  // Ruby's `p` needs no brackets, and is also a common name for a variable.
  if (name.length <= 2 && !calls.includes(name)) return at === 0 && /^pp? \w/.test(statement);
  return name === "stdout" || (PRINTS.test(name) && (calls.includes(name) || at === 0));
}
