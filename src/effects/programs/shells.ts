// What shells do: run code that is given as an argument, fed to them, or kept in a file.

import { pathEndingIn } from "../../formats/patterns.ts";
import { secretsIn } from "../credentials.ts";
import { baseName } from "../paths.ts";
import type { How, Invocation } from "../table/invocation.ts";
import type { Behaviour, Program, Table } from "../table/program.ts";
import { launches } from "../table/test-runs.ts";
import { displayed, UNRESOLVED } from "../unresolved.ts";

/** Files that people source only to set up the shell. Following them would report a version manager's every branch. */
const SETS_UP_SHELL = pathEndingIn(
  /activate|nvm\.sh|asdf\.sh|conda\.sh|sdkman-init\.sh|\.cargo\/env/,
  /\.(?:bash|zsh)rc|\.(?:bash_|z)?profile|\.zshenv/,
);

/** How to run a script file: by which route, and only once at a time. */
export function fromFile(run: Invocation, word: string): How {
  return { via: `the script ${displayed(word)}`, once: run.path(word) ?? word };
}

function textOf(run: Invocation, word: string): string | undefined {
  return word === "/dev/stdin" ? run.stdin : run.readFile(word);
}

/** A script such as `scripts/test.sh` is a task. One elsewhere on the machine is the agent's own scratch work. */
function launchesScript(run: Invocation, file: string, args: string[]): void {
  if (/^(?!\/|\.\.|[A-Za-z]:)(?:.*\/)?(?:run[-_]?)?tests?\.sh$/.test(file)) launches(run, ["test"], args);
}

export const sourcesFile: Behaviour = (run) => {
  const [file = "", ...args] = run.args;
  const { shell } = run.context;
  const { positional } = shell;
  run.reads(file);
  if (SETS_UP_SHELL.test(file) && !run.disk.wasWritten(run.path(file) ?? "")) return;
  const outerSource = shell.get("BASH_SOURCE") ?? [UNRESOLVED];
  shell.set("BASH_SOURCE", [file]);
  if (args.length > 0) shell.positional = [positional?.[0] ?? UNRESOLVED, ...args];
  const firstStep = run.context.analysis.stepCount;
  run.runsScript(textOf(run, file), { ...fromFile(run, file), sameShell: true });
  const secrets = secretsIn(run, [file]);
  if (shell.xtrace && run.context.stderr !== "lost") for (const secret of secrets) run.add(secret);
  if (secrets.length > 0) {
    // A step's text is shown in messages.
    for (const step of run.context.analysis.stepsFrom(firstStep)) step.text = step.text.replace(/=.*/s, "=…");
  }
  shell.set("BASH_SOURCE", outerSource);
  shell.positional = positional;
  shell.mayHaveLeft.delete("function");
};

/** Runs a file that is named as a command, by the interpreter on its first line. */
export function runExecutable(run: Invocation, file: string, args: string[]): void {
  const code = run.readFile(file);
  const [interpreter = "sh", ...options] =
    /^\uFEFF?#!(.*)/
      .exec(code ?? "")?.[1]
      ?.trim()
      .split(/\s+/) ?? [];
  const words = [baseName(interpreter), ...options].filter((word) => word !== "env" && word !== "-S");
  launchesScript(run, file, args);
  if (!run.canRead(code)) return;
  if (code.includes("\0")) run.unknown();
  else if (/\.ps1$/i.test(file)) run.runs(["pwsh", "-File", file, ...args]);
  else if (/^(?:ba|z|da|k)?sh$/.test(words[0] ?? "")) run.continuesAs(shell, [...words.slice(1), file, ...args]);
  else run.runs([...words, file, ...args]);
}

const runsShellCode: Behaviour = (run) => {
  const [first, ...rest] = run.operands;
  const named = run.values("-o");
  const options = {
    errexit: run.has("-e") || named.includes("errexit"),
    pipefail: named.includes("pipefail"),
    xtrace: run.has("-x") || named.includes("xtrace"),
  };
  if (run.has("-c --command")) {
    run.runsScript(run.value("--command") ?? first, { ...options, positional: rest.length > 0 ? rest : ["sh"] });
  } else if (first === undefined || first === "-" || run.has("-s")) {
    run.runsScript(run.stdin, { ...options, positional: ["sh", ...run.operands], stdin: null });
  } else if (/(?:^|\/)(?:gradlew|mvnw)$/.test(first)) run.runs(run.operands);
  else {
    launchesScript(run, first, rest);
    const how = { ...options, ...fromFile(run, first), positional: run.operands, env: { BASH_SOURCE: first } };
    run.runsScript(textOf(run, first), how);
  }
};

const shell: Program = {
  // Options that are switched off, such as `+x`, change nothing that matters here.
  respell: (words) => words.filter((word, at) => !/^\+[a-zA-Z]+$/.test(word) && !/^\+[oO]$/.test(words[at - 1] ?? "")),
  valueOptions: "-o -O --rcfile --init-file --command",
  dryRun: "-n",
  optionsEndAt: 0,
  does: runsShellCode,
};

export const shells: Table = { "sh|bash|zsh|dash|ash|ksh|mksh|rbash|yash|fish|csh|tcsh|nu|xonsh": shell };
