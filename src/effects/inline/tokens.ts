// Splits Python or JavaScript into names, strings and punctuation, so that strings and comments are never read as code.
import { UNRESOLVED } from "../unresolved.ts";

export interface Token {
  kind: "name" | "string" | "symbol";
  /** For a string, its value, with `UNRESOLVED` where something is interpolated. */
  text: string;
  quote?: string;
  /** For a string that interpolates: its text and the interpolated expressions, in turn. */
  pieces?: string[];
  /** For an opening bracket, the index of the token that closes it. */
  closesAt?: number;
}

export interface Lexicon {
  /** Sticky. Has the groups `skip`, `name`, and `quote` with an optional `prefix`; anything else is a symbol. */
  pattern: RegExp;
  /** What is interpolated into a string with this opening, if anything is. Its one group is the expression. */
  interpolation(prefix: string, quote: string): RegExp | undefined;
  hasRegexLiterals?: boolean;
}

const REGEX_LITERAL = /\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,99}\]|[^/\\\n[]){1,400}\//y;
const CLOSERS: Record<string, string> = { "(": ")", "{": "}", "[": "]" };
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
      const closer = CLOSERS[quote.slice(-1)] ?? quote;
      const end = endOfString(code, at, closer);
      tokens.push({
        kind: "string",
        quote,
        ...stringValue(code.slice(at, end), prefix, lexicon.interpolation(prefix, quote)),
      });
      at = end + closer.length;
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

function stringValue(body: string, prefix: string, interpolation: RegExp | undefined): Pick<Token, "text" | "pieces"> {
  const pieces = (interpolation ? body.split(interpolation) : [body]).map((piece) =>
    /r/i.test(prefix) ? piece : piece.replace(/\\([\s\S])/g, (all, letter) => ESCAPES[letter] ?? all),
  );
  return { text: pieces.filter((_, at) => at % 2 === 0).join(UNRESOLVED), ...(pieces.length > 1 && { pieces }) };
}
