// What PowerShell and cmd do when they are started as programs, and cmd's own commands.

import { either, withFlags } from "../../formats/patterns.ts";
import { parentOf } from "../paths.ts";
import { listsProcesses, processesNamed } from "../processes.ts";
import { quoteWords } from "../shell/quoting.ts";
import { installsFiles, reads, unknown, when } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { showsOperands } from "../table/secrets.ts";
import { SOME_FILE, UNRESOLVED, valueFrom } from "../unresolved.ts";
import { copies, makesFolders, moves, removePath } from "./files.ts";
import { fromFile } from "./shells.ts";

const TOKEN = /&&|\|\||[&|\n()]|\d?>>?(?:&\d)?|<|(?:"[^"\n]*"?|\^.|[^\s&|<>"()])+/g;
const OPERATOR = /^(?:[&|\n<]|\d?>)/;

/**
 * What only leads up to a command: the test of an `if`, the head of a `for`, and `start` with its title and options.
 */
const VALUE = String.raw`(?:"[^"]{0,260}"|[^\s"=]{1,260})`;
const CONDITION = withFlags("gi").inOrder(
  /\bif (?:\/i )?(?:not )?/,
  either("(?:exist|defined|errorlevel) ", `${VALUE}(?: ?== ?| (?:equ|neq|lss|leq|gtr|geq) )`),
  VALUE,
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

/** Respells a line of cmd for the bash walker, since lists, pipes and redirects mean the same in both. */
function asBash(line: string): string {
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
    const processes = /netstat|tasklist/i.test(items) ? [processesNamed(undefined)] : [];
    values.set(name, /\*|\bdir /i.test(items) ? SOME_FILE : valueFrom(processes));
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

const TAKES_VALUE = /^-(?:ex\w*|ep|w\w*|o\w*|i(?:nputformat|f)|configurationname|version)$/i;

function decoded(base64: string): string | undefined {
  try {
    return new TextDecoder("utf-16le").decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

const powershell: Behaviour = (run) => {
  const { args } = run;
  const startsCode = (word: string, at: number) =>
    /^[-/](?:c(?:o|om|omm\w*)?|f(?:i\w*)?|e|ec|en\w*)$/i.test(word) ||
    !(word.startsWith("-") || TAKES_VALUE.test(args[at - 1] ?? ""));
  const start = args.findIndex(startsCode);
  const option = /^[-/]([cfe])\w*$/i.exec(args[start] ?? "")?.[1]?.toLowerCase();
  const words = start === -1 ? [] : args.slice(option ? start + 1 : start);
  const [first = "-"] = words;
  if (first === "-") run.runsScript(run.stdin, { dialect: "powershell", stdin: null });
  else if (option === "e") run.runsScript(decoded(first), { dialect: "powershell" });
  else if (option === "f" || (option === undefined && /\.ps1$/i.test(first))) {
    const env = { PSSCRIPTROOT: parentOf(run.path(first) ?? "") || UNRESOLVED };
    run.runsScript(run.readFile(first), { ...fromFile(run, first), dialect: "powershell", env });
  } else run.runsScript(words.join(" "), { dialect: "powershell" });
};

const cmd: Behaviour = (run) => {
  const start = run.args.findIndex((word) => /^\/{1,2}[ck]$/i.test(word));
  const words = run.args.slice(start + 1);
  // cmd takes the quotes off the start of its line, unless they hold the path of a program.
  const keepsQuotes = (word: string, at: number) =>
    /\s/.test(word) && (at > 0 || (words.length > 1 && /\.(?:exe|bat|cmd)$/i.test(word)));
  const line = words.map((word, at) => (keepsQuotes(word, at) ? `"${word}"` : word)).join(" ");
  run.runsScript(start === -1 ? undefined : asBash(line));
};

/** cmd's commands take options such as `/s`, also run together, and Git Bash needs their slash doubled. */
function withSlashOptions(does: (run: Invocation, options: string) => void): Program {
  const isOption = (word: string) => /^(?:\/{1,2}(?:-?[a-z?]|mir|purge|move?|n[a-z]{1,2})(?::\S*)?)+$/i.test(word);
  return {
    optionStyle: "none",
    does(run) {
      run.operands = run.args.filter((word) => !isOption(word)).map((word) => word.replaceAll("\\", "/"));
      const options = `${run.args.filter(isOption).join("").toLowerCase()}/`;
      if (options.includes("/?")) run.reads();
      else does(run, options);
    },
  };
}

const forfiles: Behaviour = (run) => {
  const valueAfter = (option: RegExp) => run.args.find((_, at) => option.test(run.args[at - 1] ?? ""));
  const line = valueAfter(/^[-/]+c$/i)?.replace(/@(?:file|path|relpath)\b/gi, SOME_FILE);
  if (line === undefined) run.reads();
  else run.runsScript(asBash(line), { cwd: valueAfter(/^[-/]+p$/i)?.replaceAll("\\", "/"), hidesStatus: true });
};

export const wipesDisk: Behaviour = (run) => run.destroys(UNRESOLVED);

export const windows: Table = {
  "pwsh|powershell": { optionStyle: "none", does: powershell },
  cmd: { optionStyle: "none", does: cmd },
  "rd|del|erase": withSlashOptions((run, options) => {
    const root = /^[A-Z]:\//.exec(run.cwd ?? "")?.[0] ?? "/";
    for (const word of run.operands) removePath(run, word === "/" ? root : word, options.includes("/s/"));
  }),
  "copy|xcopy": withSlashOptions(copies),
  "move|ren": withSlashOptions(moves),
  md: withSlashOptions(makesFolders),
  mklink: withSlashOptions((run) => run.writes(run.operands[0] ?? "")),
  robocopy: withSlashOptions((run, options) => {
    const [source = "", destination = ""] = run.operands;
    if (options.includes("/l/")) return run.reads(source, "within");
    run[/\/(?:mir|purge)\//.test(options) ? "destroys" : "writes"](destination, "within");
  }),
  forfiles: { optionStyle: "none", does: forfiles },
  format: when((run) => run.operands.some((word) => /^[a-z]:$/i.test(word)), wipesDisk, unknown),
  diskpart: wipesDisk,
  cipher: when((run) => run.operands.some((word) => /^\/+w:/i.test(word)), wipesDisk, unknown),
  msiexec: when((run) => run.args.some((word) => /^[-/]+(?:i|package)$/i.test(word)), installsFiles, unknown),
  findstr: [reads, showsOperands],
  tasklist: [reads, listsProcesses],
  "ver|systeminfo": reads,
};
