// The `shell` check: a script that the candidate never sees, run in the sandbox on what it left.

import { parse } from "unbash";
import { excerpt } from "../../formats/printable.ts";
import type { CommandLimits, ProcessResult } from "../../hosts/headless/headless-host.ts";
import { formatSize, MIB } from "../../workspace/user-files.ts";
import { ProcessStopped, TimedOut } from "../isolation/process-group.ts";
import { runSandboxed } from "../isolation/sandbox.ts";
import { type CheckOutcome, type Configuration, failed, passed, unavailable } from "./check-format.ts";
import { findMismatch } from "./patterns.ts";

type Shell = Configuration<"shell">;

// What the script's own shell says, in the words of dash and of bash.
const SYNTAX_ERROR = /^\/bin\/sh: (?:-c: line )?(\d+): syntax error/im;
const NOT_FOUND = /^\/bin\/sh: (?:(?:line )?\d+: )?([^\s/]+): (?:command )?not found$/m;

const PATH_ADVICE = "see PATH in the runtime file";

const OUTPUT_END = 2000;
const MAX_COMPARED = MIB;

export async function gradeShell(shell: Shell, policy: CommandLimits, signal: AbortSignal): Promise<CheckOutcome> {
  const { run, timeoutMs, expectExact, expectRegex, notRegex } = shell;
  let result: ProcessResult;
  try {
    // Much output does not stop the script, so that a loop that prints is a hang like any other.
    result = await runSandboxed(policy, run, { timeoutMs, signal, keepsEnd: true, maxStdoutBytes: 2 * MAX_COMPARED });
  } catch (error) {
    // The script runs the candidate's code, so a hang is the candidate's to answer for.
    if (!(error instanceof ProcessStopped && error.cause instanceof TimedOut)) throw error;
    return { ...failed(error.message), output: endOf(error.output) };
  }
  const badLine = SYNTAX_ERROR.exec(result.stderr)?.[1];
  // The same words come from a shell that the candidate's code starts, such as make's.
  if (badLine && (await runSandboxed(policy, "/bin/sh -n", { timeoutMs, signal, input: run })).exitCode !== 0)
    throw new Error(`the script has a syntax error on line ${badLine}. It runs in sh, not bash.`);
  if ((expectExact ?? expectRegex ?? notRegex) !== undefined && Buffer.byteLength(result.stdout) > MAX_COMPARED)
    throw new Error(`wrote more than the limit of ${formatSize(MAX_COMPARED)}.`);
  const fault = findFault(shell, result);
  if (fault !== undefined) return { ...failed(fault), output: endOf(result) };
  // Without ripgrep, `! rg TODO` succeeds whatever the workspace holds.
  const missing = shell.expectedExitCode !== 127 && NOT_FOUND.exec(result.stderr)?.[1];
  if (missing) return unavailable(`its program "${excerpt(missing, 60)}" was not found, ${PATH_ADVICE}`);
  return passed(`exited with ${result.exitCode}`);
}

function endOf({ stdout, stderr }: ProcessResult): string | undefined {
  const ends = [stdout, stderr].map((text) => text.trimEnd().slice(-OUTPUT_END)).filter(Boolean);
  return ends.join("\n") || undefined;
}

/** The script's commands that start with "!" and whose status nothing reads. `sh -e` does not stop for them. */
export function ignoredNegations(script: string): string[] {
  const statements = parse(script).commands.map(({ command, pos, end }) => ({ command, text: script.slice(pos, end) }));
  return statements.flatMap(({ command, text }, index) => {
    const isUnread = statements[index + 1]?.text.includes("$?") === false;
    return isUnread && command.type !== "AndOr" && /^!\s/.test(text) ? [text] : [];
  });
}

function findFault(shell: Shell, { exitCode, stdout }: ProcessResult): string | undefined {
  const { expectedExitCode } = shell;
  if (exitCode !== expectedExitCode) {
    const hint = exitCode === 127 ? `; a program was not found, ${PATH_ADVICE}` : "";
    return `exited with ${exitCode}, not ${expectedExitCode}${hint}`;
  }
  const mismatch = findMismatch(stdout, shell, stdout.replace(/\n$/, ""));
  return mismatch && `the output ${mismatch}`;
}
