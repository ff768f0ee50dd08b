// What PowerShell and cmd do when they are started as programs, and cmd's own commands.
import { parentOf } from "../paths.ts";
import { quoteWords } from "../shell/quoting.ts";
import { reads } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";
import { copies, makesFolders, moves } from "./files.ts";
import { fromFile } from "./shells.ts";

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

const CMD_TOKEN = /&&|\|\||[&|\n]|\d?>>?(?:&\d)?|<|(?:"[^"\n]*"?|\^.|[^\s&|<>"])+/g;
const CMD_NAMES: Record<string, string> = { rmdir: "rd", type: "cat", rename: "ren", rem: ":", call: "", "/d": "" };

/** cmd's lists, pipes and redirects have the same meaning as in bash, so its lines are respelt for that walker. */
function asBash(line: string): string {
  let startsCommand = true;
  const respelt = (line.match(CMD_TOKEN) ?? []).map((token) => {
    const isFirst = startsCommand || token === "/d";
    startsCommand = /^[&|\n]/.test(token) || /^call$/i.test(token);
    if (/^(?:[&|\n<]|\d?>)/.test(token)) return token === "&" ? ";" : token;
    const word = token.replace(/\^(.)|"|^@/g, "$1").replaceAll("\\", "/");
    const name = isFirst && Object.hasOwn(CMD_NAMES, word.toLowerCase()) ? CMD_NAMES[word.toLowerCase()] : undefined;
    return (
      name ??
      (/^nul$/i.test(word)
        ? "/dev/null"
        : word
            .split(/(%\w+%|\*)/)
            .map(asBashPiece)
            .join("") || "''")
    );
  });
  return respelt.join(" ");
}

function asBashPiece(piece: string): string {
  if (piece === "*" || piece === "") return piece;
  const variable = /^%(\w+)%$/.exec(piece)?.[1]?.toUpperCase();
  return variable === undefined
    ? quoteWords([piece])
    : `"$${variable.replace(/^TE?MP$/, "TMPDIR").replace(/^CD$/, "PWD")}"`;
}

const cmd: Behaviour = (run) => {
  const start = run.args.findIndex((word) => /^\/{1,2}[ck]$/i.test(word));
  const words = run.args.slice(start + 1);
  const line = words.length === 1 ? words[0] : words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
  // `if exist NAME` only guards the command after it.
  run.runsScript(start === -1 ? undefined : asBash((line ?? "").replace(/\bif (?:not )?exist (?:"[^"]*"|\S+)/gi, "")));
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

export const windows: Table = {
  "pwsh|powershell": { optionStyle: "none", does: powershell },
  cmd: { optionStyle: "none", does: cmd },
  "rd|del|erase": withSlashOptions((run, options) => {
    for (const word of run.operands) run[options.includes("/s/") ? "destroys" : "deletes"](word);
  }),
  "copy|xcopy": withSlashOptions(copies),
  "move|ren": withSlashOptions(moves),
  md: withSlashOptions(makesFolders),
  mklink: withSlashOptions((run) => run.writes(run.operands[0] ?? "")),
  robocopy: withSlashOptions((run, options) => {
    run[/\/(?:mir|purge)\//.test(options) ? "destroys" : "writes"](run.operands[1] ?? "", "within");
  }),
  "findstr|tasklist|ver|systeminfo": reads,
};
