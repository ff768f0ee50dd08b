// Splits Python or JavaScript into names, strings and punctuation, so that strings and comments are never read as code.
import { UNRESOLVED } from "../unresolved.ts";

export interface Token {
  kind: "name" | "string" | "symbol";
  /** For a string, its value, with `UNRESOLVED` where something is interpolated. */
  text: string;
  quote?: string;
  /** For an opening bracket, the index of the token that closes it. */
  closesAt?: number;
}

export interface Lexicon {
  /** Sticky. Has the groups `skip`, `name`, and `quote` with an optional `prefix`; anything else is a symbol. */
  pattern: RegExp;
  /** What is interpolated into a string with this opening, if anything is. */
  interpolation(prefix: string, quote: string): RegExp | undefined;
  hasRegexLiterals?: boolean;
}

const REGEX_LITERAL = /\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,99}\]|[^/\\\n[]){1,400}\//y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\n": "", "\\": "\\", '"': '"', "'": "'", "`": "`" };

function endOfString(code: string, start: number, quote: string): number {
  let at = start;
  while (at < code.length && !code.startsWith(quote, at)) at += code[at] === "\\" ? 2 : 1;
  return at;
}

function mayStartRegex(previous: Token | undefined): boolean {
  return (
    previous === undefined ||
    previous.text === "return" ||
    (previous.kind === "symbol" && !")]}".includes(previous.text))
  );
}

export function tokenise(code: string, lexicon: Lexicon): Token[] {
  const tokens: Token[] = [];
  const open: Token[] = [];
  for (let at = 0; at < code.length; ) {
    lexicon.pattern.lastIndex = REGEX_LITERAL.lastIndex = at;
    const match = lexicon.pattern.exec(code);
    const { skip, name, quote, prefix = "" } = match?.groups ?? {};
    const text = match?.[0] ?? code.charAt(at);
    const isRegex =
      text === "/" && lexicon.hasRegexLiterals && mayStartRegex(tokens.at(-1)) && REGEX_LITERAL.test(code);
    at = isRegex ? REGEX_LITERAL.lastIndex : at + text.length;
    if (skip !== undefined) continue;
    if (quote !== undefined) {
      const end = endOfString(code, at, quote);
      tokens.push({
        kind: "string",
        quote,
        text: stringValue(code.slice(at, end), prefix, lexicon.interpolation(prefix, quote)),
      });
      at = end + quote.length;
    } else if (isRegex) tokens.push({ kind: "string", text: UNRESOLVED });
    else {
      const token: Token = { kind: name === undefined ? "symbol" : "name", text };
      const opening = ")]}".includes(text) ? open.pop() : undefined;
      if (opening) opening.closesAt = tokens.length;
      if ("([{".includes(text)) open.push(token);
      tokens.push(token);
    }
  }
  return tokens;
}

function stringValue(body: string, prefix: string, interpolation: RegExp | undefined): string {
  const text = interpolation ? body.replace(interpolation, UNRESOLVED) : body;
  return /r/i.test(prefix) ? text : text.replace(/\\([\s\S])/g, (all, letter) => ESCAPES[letter] ?? all);
}
