// What the tools that find files, and run commands on them, do.
import { childOf } from "../paths.ts";
import { quoteWords } from "../shell/quoting.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Table } from "../table/program.ts";
import { isResolved, SOME_FILE, UNRESOLVED } from "../unresolved.ts";

const MAX_ITEMS = 256;
const TAKES_VALUE = /^-(?:i?(?:name|path|regex|wholename|lname)|printf|x?type|newer\w*|user|group|perm|size)$/;

/** Says that the output is a list of files below these folders. */
export function printsFilesIn(run: Invocation, folders: string[]): void {
  for (const folder of folders) run.prints(`${childOf(folder, SOME_FILE)}\n`);
}

function runsOnFiles(run: Invocation, words: string[], folders: string[], cwd?: string): void {
  for (const folder of folders) {
    const file = childOf(folder, SOME_FILE);
    run.runs(
      words.map((word) =>
        word.replaceAll("{}", () => (cwd && run.path(folder) ? childOf(run.path(folder) ?? "", SOME_FILE) : file)),
      ),
      { hidesStatus: true, cwd },
    );
  }
}

const find: Behaviour = (run) => {
  const words = run.args.slice(run.args.findIndex((word) => !/^-(?:[HLPEXdsx]+|O\d|-)$/.test(word)));
  const expressionAt = words.findIndex((word) => /^[-(!]/.test(word));
  const named = expressionAt === -1 ? words : words.slice(0, expressionAt);
  const folders = named.length > 0 ? named : ["."];
  for (const folder of folders) run.reads(folder, "within");
  let printsNames = true;
  let deletes = false;
  for (let at = named.length; at < words.length; at++) {
    const word = words[at] ?? "";
    if (/^-(?:exec|ok|printf|ls)/.test(word)) printsNames = false;
    if (word === "-delete") deletes = true;
    else if (/^-f(?:print[0f]?|ls)$/.test(word)) run.writes(words[++at] ?? "");
    else if (TAKES_VALUE.test(word)) at++;
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const start = ++at;
      while (at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}")) at++;
      runsOnFiles(run, words.slice(start, at), folders, word.endsWith("dir") ? UNRESOLVED : undefined);
    }
  }
  if (deletes) for (const folder of folders) run.destroys(folder, "within");
  if (printsNames) printsFilesIn(run, folders);
};

const fd: Behaviour = (run) => {
  const execAt = run.args.findIndex((word) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(word));
  const command = execAt === -1 ? [] : run.args.slice(execAt + 1).filter((word) => word !== ";");
  const named = run.operands.slice(1).filter((word) => !command.includes(word));
  const folders = named.length > 0 ? named : ["."];
  for (const folder of folders) run.reads(folder, "within");
  if (command.length === 0) printsFilesIn(run, folders);
  else runsOnFiles(run, command.some((word) => word.includes("{}")) ? command : [...command, "{}"], folders);
};

function itemsOf(text: string | undefined, separator: RegExp): string[] {
  const items = (text ?? UNRESOLVED).split(separator).filter((item) => item.trim() !== "");
  return items.length === 0 || items.length > MAX_ITEMS || /['"\\]/.test(text ?? "") ? [UNRESOLVED] : items;
}

const xargs: Behaviour = (run) => {
  const placeholder = run.value("-I -J --replace") ?? (run.has("-i --replace") ? "{}" : undefined);
  const input = run.has("-a --arg-file -d --delimiter") ? undefined : run.stdin;
  const items = itemsOf(input, placeholder === undefined ? /[\s\0]+/ : /[\n\0]/);
  const how = { hidesStatus: !items.every(isResolved), stdin: null };
  if (run.operands.length === 0) run.reads();
  else if (!placeholder) run.runs([...run.operands, ...items], how);
  else
    for (const item of items)
      run.runs(
        run.operands.map((word) => word.replaceAll(placeholder, () => item)),
        how,
      );
};

const parallel: Behaviour = (run) => {
  const listAt = run.operands.findIndex((word) => word.startsWith(":::"));
  const command = (listAt === -1 ? run.operands : run.operands.slice(0, listAt)).join(" ");
  const listed =
    run.operands[listAt] === ":::" ? run.operands.slice(listAt + 1).filter((word) => word !== ":::") : [UNRESOLVED];
  for (const item of listAt === -1 ? itemsOf(run.stdin, /\n/) : listed) {
    const filled = command.replace(/\{(?:\d*|(\d*[./#%]{1,2}))\}/g, (_, changed) =>
      changed ? UNRESOLVED : quoteWords([item]),
    );
    const code = command === "" ? item : filled === command ? `${command} ${quoteWords([item])}` : filled;
    run.runsScript(code, { hidesStatus: true, stdin: null });
  }
};

export const finders: Table = {
  "find|gfind|bfs": { optionStyle: "none", does: find },
  "fd|fdfind": { valueOptions: "-e --extension -t --type -d --max-depth -E --exclude -S --size", does: fd },
  "xargs|gxargs": {
    valueOptions: "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S",
    optionsEndAt: 0,
    does: xargs,
  },
  parallel: {
    valueOptions: "-j --jobs -P -n -N -L -a --arg-file --colsep --delay --timeout --halt --joblog --results --retries",
    optionsEndAt: 0,
    does: parallel,
  },
};
