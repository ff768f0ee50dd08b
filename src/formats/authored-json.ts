// Reads JSON that people write by hand. The package's main file is UMD, which cannot be bundled.
import { parse, printParseErrorCode, visit } from "jsonc-parser/lib/esm/main.js";
import { parseJson } from "./json-text.ts";
import { excerpt } from "./printable.ts";
import { UserError } from "./user-error.ts";

const MAX_DEPTH = 500;
const LENIENT = { allowTrailingComma: true };

/** Plain JSON, with no key repeated. */
export function parseAuthoredJson(text: string, source: string): unknown {
  const document = parseJson(text, source);
  checkSyntax(text, source);
  return document;
}

/** Takes comments and trailing commas too. */
export function parseCommentedJson(text: string, source: string): unknown {
  if (text.trim() === "") return parseJson(text, source);
  checkSyntax(text, source);
  return parse(text, [], LENIENT);
}

/** Also refuses a repeated key: a parser keeps only the last, which would drop rules unseen. */
function checkSyntax(text: string, source: string): void {
  const open: Set<string>[] = [];
  const refuse = (fault: string) => {
    throw new UserError(`${source}: ${fault}`);
  };
  const begin = () => {
    if (open.push(new Set()) > MAX_DEPTH) refuse(`is nested more than ${MAX_DEPTH} levels deep.`);
  };
  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onObjectProperty(key, _offset, _length, line) {
        if (open.at(-1)?.has(key)) refuse(`"${excerpt(key, 60)}" is repeated on line ${line + 1}. Merge the two.`);
        open.at(-1)?.add(key);
      },
      onError(code, offset, _length, line) {
        const isConflict = text.startsWith("<<<<<<<", offset);
        const cause = isConflict ? "a merge conflict" : printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        const hasInnerQuote = /\w:"$/.test(text.slice(0, offset));
        const fix = hasInnerQuote ? ' Inside a string, write single quotes or \\".' : "";
        refuse(`is not valid JSON: ${cause.toLowerCase()} on line ${line + 1}.${fix}`);
      },
    },
    LENIENT,
  );
}
