// Respells a line of cmd for the bash walker, since lists, pipes and redirects have the same meaning in both.
import { SOME_FILE, UNRESOLVED } from "../unresolved.ts";
import { quoteWords } from "./quoting.ts";

const TOKEN = /&&|\|\||[&|\n()]|\d?>>?(?:&\d)?|<|(?:"[^"\n]*"?|\^.|[^\s&|<>"()])+/g;
const OPERATOR = /^(?:[&|\n<]|\d?>)/;

/** What only leads up to a command: the test of an `if`, the head of a `for`, and `start` with its title and options. */
const VALUE = String.raw`(?:"[^"]{0,260}"|[^\s"=]{1,260})`;
const CONDITION = new RegExp(
  String.raw`\bif (?:/i )?(?:not )?(?:(?:exist|defined|errorlevel) |${VALUE}(?: ?== ?| (?:equ|neq|lss|leq|gtr|geq) ))${VALUE}`,
  "gi",
);
const LOOP = /\bfor [^%()]{0,260}%%?([a-z]) in \(([^()]{0,999})\) do\b/gi;
const START = /(?<=(?:^|[&(\n]) ?)start(?: "[^"]{0,260}")?(?: \/\w+)* /gi;

const NAMES = new Map([
  ["rmdir", "rd"],
  ["type", "cat"],
  ["rename", "ren"],
  ["rem", ":"],
]);

/** An option may follow one of cmd's own commands without a space. */
const JOINED_OPTION = /\b(rd|rmdir|del|erase)(?=\/[a-z]\b)/gi;

export function asBash(line: string): string {
  const plain = withoutLoops(line).replace(CONDITION, "").replace(START, "").replace(JOINED_OPTION, "$1 ");
  const respelt: string[] = [];
  let startsCommand = true;
  let depth = 0;
  for (const token of plain.match(TOKEN) ?? []) {
    const isBracket: boolean = token === "(" ? startsCommand : token === ")" && depth > 0;
    if (isBracket) depth += token === "(" ? 1 : -1;
    if (isBracket || token === "&") respelt.push("\n");
    else if (token === "/d" || (startsCommand && /^@?(?:call|else)$/i.test(token))) continue;
    else respelt.push(OPERATOR.test(token) ? token : asBashWord(token, startsCommand));
    startsCommand = isBracket || /^[&|\n]/.test(token);
  }
  // What follows a closing bracket goes on from a command of its own.
  return respelt.join(" ").replace(/\n (?=[&|]|\d?>)/g, "\n: ");
}

/** A loop's body is walked once. Its variable is some file when the loop goes over files. */
function withoutLoops(line: string): string {
  const values = new Map<string, string>();
  const bodies = line.replace(LOOP, (_, name: string, items: string) => {
    values.set(name, /\*|\bdir /i.test(items) ? SOME_FILE : UNRESOLVED);
    return "";
  });
  return bodies.replace(/%\w{2,99}%|%%?(?:~[a-z]{0,8})?([a-z])\b/gi, (text, name) => values.get(name) ?? text);
}

function asBashWord(token: string, isName: boolean): string {
  const word = token.replace(/\^(.)|"|^@/g, "$1").replaceAll("\\", "/");
  if (/^nul$/i.test(word)) return "/dev/null";
  const name = isName ? NAMES.get(word.toLowerCase()) : undefined;
  return (
    name ??
    (word
      .split(/(%\w+%|\*)/)
      .map(asBashPiece)
      .join("") ||
      "''")
  );
}

function asBashPiece(piece: string): string {
  if (piece === "*" || piece === "") return piece;
  const variable = /^%(\w+)%$/.exec(piece)?.[1]?.toUpperCase();
  return variable === undefined
    ? quoteWords([piece])
    : `"$${variable.replace(/^TE?MP$/, "TMPDIR").replace(/^CD$/, "PWD")}"`;
}
