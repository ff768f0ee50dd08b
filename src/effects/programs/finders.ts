// What the tools that find files, and run commands on them, do.

import { secretsIn } from "../credentials.ts";
import { childOf } from "../paths.ts";
import { quoteWords } from "../shell/quoting.ts";
import { inTurn, reads } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Table } from "../table/program.ts";
import { showsOperands } from "../table/secrets.ts";
import { isResolved, originsOf, SOME_FILE, someFileNamed, UNRESOLVED, valueFrom } from "../unresolved.ts";

const MAX_ITEMS = 256;
const MAX_ITEM_LENGTH = 1024;
const TAKES_VALUE = /^-(?:i?(?:name|path|regex|wholename|lname)|printf|x?type|newer\w*|user|group|perm|size)$/;
const NAME_TESTS = / -name \S+(?: -o -name \S+){0,15}(?= )/;

/** Says that the output is a list of files below these folders. */
export function printsFilesIn(run: Invocation, folders: string[], names = [SOME_FILE]): void {
  for (const file of filesIn(folders, names)) run.prints(`${file}\n`);
}

function filesIn(folders: string[], names = [SOME_FILE]): string[] {
  return folders.flatMap((folder) => names.map((name) => childOf(folder, name)));
}

/** What the tests before one of find's actions let through, where `-name` tests are sure to narrow it. */
function namesPassing(tests: string[]): string[] {
  const spelt = ` ${tests.map((word) => word.replace(/\s/g, "?")).join(" ")} `;
  const branch = (spelt.split(" -prune -o").at(-1) ?? "").replace(/ (?:!|-not) -(?:name|path) \S+/g, "");
  const [names] = NAME_TESTS.exec(branch) ?? [];
  if (names === undefined || / (?:-or?|!|-not|,) /.test(branch.replace(names, ""))) return [SOME_FILE];
  return names
    .split(/(?: -o)? -name /)
    .slice(1)
    .map(someFileNamed);
}

function searchedFolders(run: Invocation, named: string[]): string[] {
  const folders = named.length > MAX_ITEMS ? [UNRESOLVED] : [...named];
  if (folders.length === 0) folders.push(".");
  for (const folder of folders) run.reads(folder, "within");
  return folders;
}

function runsOnFiles(run: Invocation, words: string[], files: string[], cwd?: string): void {
  for (const file of files) run.runs(filledIn(words, "{}", file), { hidesStatus: true, cwd });
}

function filledIn(words: string[], placeholder: string, item: string): string[] {
  return words.map((word) => word.replaceAll(placeholder, () => (item.length > MAX_ITEM_LENGTH ? UNRESOLVED : item)));
}

const find: Behaviour = (run) => {
  const words = run.args.slice(run.args.findIndex((word) => !/^-(?:[HLPEXdsx]+|O\d|-)$/.test(word)));
  const expressionAt = words.findIndex((word) => /^[-(!]/.test(word));
  const named = expressionAt === -1 ? words : words.slice(0, expressionAt);
  const folders = searchedFolders(run, named);
  const namesAt = (at: number) => (at > MAX_ITEMS ? [SOME_FILE] : namesPassing(words.slice(named.length, at)));
  let printsNames = true;
  let deleted: string[] = [];
  for (let at = named.length; at < words.length; at++) {
    const word = words[at] ?? "";
    if (/^-(?:exec|ok|printf|ls)/.test(word)) printsNames = false;
    if (word === "-delete") deleted = deleted.length > 0 ? [SOME_FILE] : namesAt(at);
    else if (/^-f(?:print[0f]?|ls)$/.test(word)) run.writes(words[++at] ?? "");
    else if (TAKES_VALUE.test(word)) at++;
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const start = ++at;
      while (at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}")) at++;
      // `-execdir` moves to each file's folder, so only an absolute path still names the file.
      const cwd = word.endsWith("dir") ? UNRESOLVED : undefined;
      const places = cwd ? folders.map((folder) => run.path(folder) ?? UNRESOLVED) : folders;
      runsOnFiles(run, words.slice(start, at), filesIn(places, namesAt(start)), cwd);
    }
  }
  for (const file of filesIn(folders, deleted)) run.destroys(file);
  // A search that prunes or has alternatives may print more than its last tests let through.
  const printsMore = words.some((word, at) => word === "-o" && /^-(?:prune|print0?)$/.test(words[at - 1] ?? ""));
  if (printsNames) printsFilesIn(run, folders, printsMore ? [SOME_FILE] : namesAt(words.length));
};

const fd: Behaviour = (run) => {
  const execAt = run.args.findIndex((word) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(word));
  const command = execAt === -1 ? [] : run.args.slice(execAt + 1);
  const named = run.operands.slice(1, run.operands.length - command.filter((word) => !word.startsWith("-")).length);
  const folders = searchedFolders(run, named);
  if (command.length === 0) printsFilesIn(run, folders);
  else runsOnFiles(run, command.some((word) => word.includes("{}")) ? command : [...command, "{}"], filesIn(folders));
};

function itemsOf(text: string | undefined, separator: RegExp): string[] {
  const items = (text ?? UNRESOLVED).split(separator).filter((item) => item.trim() !== "");
  return items.length === 0 || items.length > MAX_ITEMS || /['"\\]/.test(text ?? "") ? [UNRESOLVED] : items;
}

const xargs: Behaviour = (run) => {
  const placeholder = run.value("-I -J --replace") ?? (run.has("-i --replace") ? "{}" : undefined);
  const fed = run.has("-a --arg-file") ? valueFrom(secretsIn(run, run.values("-a --arg-file"))) : run.stdin;
  const input = run.has("-d --delimiter") ? valueFrom(originsOf(fed, "secret", "kill")) : fed;
  const items = itemsOf(input, placeholder === undefined ? /[\s\0]+/ : /[\n\0]/);
  // One unresolved item may stand for many, and these programs need two.
  const lacksSource = items.length === 1 && /^(?:mv|cp|ln)(?: -[a-su-z]+)*$/.test(run.operands.join(" "));
  const how = { hidesStatus: !items.every(isResolved), stdin: null };
  if (run.operands.length === 0) inTurn(reads, showsOperands)(run);
  else if (!placeholder) run.runs([...run.operands, ...items, ...(lacksSource ? items : [])], how);
  else for (const item of items) run.runs(filledIn(run.operands, placeholder, item), how);
};

const parallel: Behaviour = (run) => {
  const listAt = run.operands.findIndex((word) => word.startsWith(":::"));
  const command = (listAt === -1 ? run.operands : run.operands.slice(0, listAt)).join(" ");
  const listed = run.operands[listAt] === ":::" ? run.operands.slice(listAt + 1).join("\n") : undefined;
  // `{.}` and its kin change the item, and `{1}` picks one of several.
  const template = command.replace(/\{\d*[./#%]{1,2}\}/g, UNRESOLVED).replace(/\{\d+\}/g, "{}");
  const line = /\{\d*[./#%]{0,2}\}/.test(command) ? template : `${template} {}`;
  for (const item of itemsOf(listAt === -1 ? run.stdin : listed, /\n(?::::\n)?/)) {
    const [code] = command === "" ? [item] : filledIn([line], "{}", quoteWords([item]));
    run.runsScript(code, { hidesStatus: true, stdin: null });
  }
};

export const finders: Table = {
  "find|gfind|bfs": { optionStyle: "none", does: find },
  "fd|fdfind": { valueOptions: "-e --extension -t --type -d --max-depth -E --exclude -S --size", does: fd },
  "xargs|gxargs": {
    valueOptions:
      "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S --process-slot-var",
    optionsEndAt: 0,
    does: xargs,
  },
  parallel: {
    valueOptions: "-j --jobs -P -n -N -L -a --arg-file --colsep --delay --timeout --halt --joblog --results --retries",
    optionsEndAt: 0,
    does: parallel,
  },
};
