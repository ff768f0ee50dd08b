// What PowerShell and cmd do when they are started as programs, and cmd's own commands.

import { parentOf } from "../paths.ts";
import { asBash } from "../shell/cmd-syntax.ts";
import { installsFiles, reads, unknown, when } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { SOME_FILE, UNRESOLVED } from "../unresolved.ts";
import { copies, makesFolders, moves, removePath } from "./files.ts";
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

const cmd: Behaviour = (run) => {
  const start = run.args.findIndex((word) => /^\/{1,2}[ck]$/i.test(word));
  const words = run.args.slice(start + 1);
  const line = words.length === 1 ? words[0] : words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
  run.runsScript(start === -1 ? undefined : asBash(line ?? ""));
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
    for (const word of run.operands) removePath(run, word, options.includes("/s/"));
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
  cipher: when((run) => run.operands.some((word) => /^\/+w:/i.test(word)), wipesDisk, unknown),
  msiexec: when((run) => run.args.some((word) => /^[-/]+(?:i|package)$/i.test(word)), installsFiles, unknown),
  "findstr|tasklist|ver|systeminfo": reads,
};
