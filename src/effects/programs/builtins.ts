// What the shell's own commands do, above all to the state that later commands depend on.

import { ENVIRONMENT, isSecretVariable, secretVariable } from "../credentials.ts";
import { baseName, parentOf, resolvePath } from "../paths.ts";
import { listsProcesses, mayShowEnvironments } from "../processes.ts";
import { exportsEnvFile } from "../queries/project-database.ts";
import { isFailureStatus } from "../shell/endings.ts";
import { settingsIn } from "../table/arguments.ts";
import { reads } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { isResolved, originsOf, SOME_FILE, UNRESOLVED, valueFrom } from "../unresolved.ts";
import { sourcesFile } from "./shells.ts";

const MAX_FOLDER_STACK = 64;

/** A builtin that prints nothing and touches only the shell. */
function quietly(does: Behaviour, program: Program = { optionStyle: "none" }): Program {
  return { ...program, does: [reads, does, (run) => run.prints("")] };
}

function prints(textOf: (run: Invocation) => string): Behaviour[] {
  return [reads, (run) => run.prints(textOf(run))];
}

function movesTo(run: Invocation, word: string): void {
  const { shell } = run.context;
  const folder = word === "-" ? (shell.get("OLDPWD")?.[0] ?? UNRESOLVED) : word;
  shell.set("OLDPWD", [shell.cwd ?? UNRESOLVED]);
  // The shell goes back over `..` by name, even after a link.
  shell.cwd = resolvePath(folder, shell.cwd, { ...run.disk, isLink: () => false });
}

const cd: Behaviour = (run) => movesTo(run, run.operands[0] ?? run.variable("HOME") ?? run.disk.home);

const pushd: Behaviour = (run) => {
  const { shell } = run.context;
  shell.folderStack = [...shell.folderStack.slice(-MAX_FOLDER_STACK), shell.cwd];
  movesTo(run, run.operands[0] ?? UNRESOLVED);
};

const popd: Behaviour = ({ context: { shell } }) => {
  shell.cwd = shell.folderStack.at(-1) ?? null;
  shell.folderStack = shell.folderStack.slice(0, -1);
};

export const printsVariables: Behaviour = (run) => {
  const secrets = run.operands.filter(
    (name) => isSecretVariable(name) && !isResolved(run.variable(name) ?? UNRESOLVED),
  );
  if (run.operands.length === 0) run.printsFrom([{ tag: "secret", resource: ENVIRONMENT }]);
  else for (const name of secrets) run.prints(secretVariable(name));
};

const set: Behaviour = (run) => {
  const {
    args,
    context: { shell },
  } = run;
  if (args.length === 0) printsVariables(run);
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (word === "--" || !/^[-+]/.test(word)) {
      shell.positional = [shell.positional?.[0] ?? UNRESOLVED, ...args.slice(word === "--" ? at + 1 : at)];
      return;
    }
    const name = word.includes("o") ? args[++at] : undefined;
    if (word.includes("e") || name === "errexit") shell.errexit = word.startsWith("-");
    if (word.includes("x") || name === "xtrace") shell.xtrace = word.startsWith("-");
    if (name === "pipefail") shell.pipefail = word.startsWith("-");
  }
};

const declares: Behaviour = (run) => {
  const { shell } = run.context;
  if (run.args.length === 0 || run.has("-p")) printsVariables(run);
  for (const word of run.operands) {
    const [name = "", value] = word.split(/=(.*)/s, 2);
    const isNewLocal = run.step.program === "local" && !shell.shadowed?.has(name);
    if (isNewLocal) shell.shadowed?.set(name, shell.get(name) ?? [UNRESOLVED]);
    if (value !== undefined) shell.set(name, [run.has("-n -i") ? UNRESOLVED : value]);
    else if (!isResolved(word)) exportsEnvFile(run, word);
  }
};

function setsEach(value: string): Behaviour {
  return (run) => {
    for (const name of run.operands) run.context.shell.set(name, [value]);
  };
}

/** A line of a list of files below one folder is some file there. Any other line cannot be told. */
const read: Behaviour = (run) => {
  const line = run.operands.length === 1 && run.stdin?.endsWith(`${SOME_FILE}\n`) ? run.stdin.slice(0, -1) : UNRESOLVED;
  const processes = originsOf(run.stdin, "kill");
  setsEach(line.includes("\n") || processes.length > 0 ? valueFrom(processes) : line)(run);
  // The last name gets the rest of the line, and with it a setting's value.
  const secrets = originsOf(run.stdin, "secret");
  if (secrets.length > 0) run.context.shell.set(run.operands.at(-1) ?? "REPLY", [valueFrom(secrets)]);
};

const shift: Behaviour = ({ args, context: { shell, analysis, isRepeated } }) => {
  const { positional } = shell;
  const isKnown = positional !== undefined && !isRepeated && analysis.affords(positional.length);
  shell.positional = isKnown ? positional.toSpliced(1, Number(args[0] ?? 1)) : undefined;
};

function leaves(what: "loop" | "function" | "shell"): Behaviour {
  return ({ args, context }) => {
    if (what === "loop" || !isFailureStatus(args[0])) context.shell.mayHaveLeft.add(what);
  };
}

const alias: Behaviour = (run) => {
  for (const [name, text] of Object.entries(settingsIn(run.operands))) run.context.shell.defineAlias(name, text);
};

const trap: Behaviour = ({ operands: [code, ...signals], context }) => {
  if (code && code !== "-" && signals.length > 0) context.shell.traps.push(code);
};

const printf: Behaviour = (run) => {
  const [first, name = "", ...rest] = run.args;
  if (first === "-v") run.context.shell.set(name, [formatted(rest)]);
  run.prints(first === "-v" ? "" : formatted(run.args.slice(first === "--" ? 1 : 0)));
};

const exec: Behaviour = (run) => {
  run.runs(run.operands);
  run.context.shell.mayHaveLeft.add("shell");
};

/** Whatever is found has this name, which is all that the catalogue needs to know of it. */
const locates = prints(({ operands }) => (operands.length === 1 ? `${UNRESOLVED}/bin/${operands[0]}\n` : UNRESOLVED));

const ofOperand = (change: (word: string, run: Invocation) => string | null) =>
  prints((run) => {
    const [word = UNRESOLVED] = run.operands;
    return `${(isResolved(word) && change(word, run)) || UNRESOLVED}\n`;
  });

export const builtins: Table = {
  "cd|chdir": quietly(cd, {}),
  pushd: quietly(pushd, {}),
  popd: quietly(popd),
  set: quietly(set),
  "export|declare|typeset|local|readonly": quietly(declares, {}),
  unset: quietly(setsEach(""), {}),
  read: quietly(read, { valueOptions: "-p -d -n -N -t -u" }),
  "mapfile|readarray|getopts": quietly(setsEach(UNRESOLVED), {}),
  shift: quietly(shift),
  exit: quietly(leaves("shell")),
  return: quietly(leaves("function")),
  "break|continue": quietly(leaves("loop")),
  alias: quietly(alias, {}),
  trap: quietly(trap, {}),
  ":|true|false|test|[|wait|sleep|let|shopt|setopt|unsetopt|umask|ulimit|unalias|hash|disown": quietly(reads),

  eval: {
    optionStyle: "none",
    does: (run) => run.runsScript(run.args.join(" ").replace(/^-- /, ""), { sameShell: true }),
  },
  "source|.": { optionStyle: "none", does: sourcesFile },
  exec: { valueOptions: "-a", optionsEndAt: 0, does: exec },
  "command|builtin|noglob|nocorrect": {
    optionsEndAt: 0,
    does: (run) =>
      run.has("-v -V") ? run.continuesAs(locates, run.operands) : run.runs(run.operands, { sameShell: true }),
  },

  echo: { optionStyle: "none", does: prints((run) => echoed(run.args)) },
  printf: { optionStyle: "none", does: [reads, printf] },
  pwd: prints((run) => `${run.cwd ?? UNRESOLVED}\n`),
  printenv: [reads, printsVariables],
  ps: { optionStyle: "none", does: [reads, listsProcesses, mayShowEnvironments] },
  "pgrep|pidof|lsof|netstat|ss|top|pstree|jps": { optionStyle: "none", does: [reads, listsProcesses] },
  which: locates,
  dirname: ofOperand((word) => parentOf(word.replace(/(?<=.)\/$/, "")) || "."),
  basename: ofOperand((word, { operands: [, suffix] }) =>
    suffix && word.endsWith(suffix) ? baseName(word.slice(0, -suffix.length)) : baseName(word),
  ),
  realpath: ofOperand((word, run) => run.path(word)),

  "type|whereis|whence|where|help|man|tldr|info|apropos|history|jobs|dirs|times|compgen|clear|tput|tty|stty": reads,
  "date|cal|seq|expr|bc|yes|uuidgen|locale|getconf|getent|id|whoami|groups|who|w|logname|cygpath|wslpath": reads,
  "uname|hostname|nproc|uptime|free|htop|sw_vers|lsb_release|lscpu": reads,
};

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };
const DIRECTIVE = /%[-+ #\d.]{0,12}[a-zA-Z%]/g;
const MAX_REPEATED = 1 << 16;

function withEscapes(text: string): string {
  return text.replace(/\\(?:x([\da-f]{1,2})|(0?[0-7]{1,3})|([ntr\\]))/gi, (all, hex, octal, letter) => {
    if (letter) return ESCAPES[letter] ?? all;
    return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8));
  });
}

function echoed(words: string[]): string {
  const firstText = words.findIndex((word) => !/^-[neE]+$/.test(word));
  const options = words.slice(0, firstText === -1 ? undefined : firstText).join("");
  const text = firstText === -1 ? "" : words.slice(firstText).join(" ");
  return (options.includes("e") ? withEscapes(text) : text) + (options.includes("n") ? "" : "\n");
}

/** The format is used again until the values run out. */
function formatted([format = "", ...values]: string[]): string {
  if (values.length > 1 && format.length * values.length > MAX_REPEATED) return UNRESOLVED;
  let used = 0;
  const fill = (directive: string) => {
    if (directive === "%%") return "%";
    const value = values[used++] ?? "";
    if (directive === "%b") return withEscapes(value);
    return directive === "%s" || directive === "%d" ? value : UNRESOLVED;
  };
  let text = "";
  do text += withEscapes(format).replace(DIRECTIVE, fill);
  while (used > 0 && used < values.length);
  return text;
}
