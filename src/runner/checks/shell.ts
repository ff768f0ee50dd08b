// The `shell` check: a script that the candidate never sees, run in the sandbox on what it left.
import { parse } from "unbash";
import { excerpt } from "../../formats/printable.ts";
import { sha256 } from "../../formats/sha256.ts";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import type { ProcessResult } from "../isolation/process-group.ts";
import { runSandboxed } from "../isolation/sandbox.ts";
import { type CheckOutcome, type Configuration, failed, passed, unavailable } from "./check-format.ts";
import { matches, showPattern } from "./patterns.ts";

type Shell = Configuration<"shell">;

// What the script's own shell says, in the words of dash and of bash.
const SYNTAX_ERROR = /^\/bin\/sh: (?:-c: line )?(\d+): syntax error/im;
const NOT_FOUND = /^\/bin\/sh: (?:(?:line )?\d+: )?([^\s/]+): (?:command )?not found$/m;

const PATH_ADVICE = "see PATH in the runtime file";

export async function gradeShell(shell: Shell, policy: CommandLimits, signal: AbortSignal): Promise<CheckOutcome> {
  const result = await runSandboxed(policy, shell.run, { timeoutMs: shell.timeoutMs, signal });
  const badLine = SYNTAX_ERROR.exec(result.stderr)?.[1];
  if (badLine) throw new Error(`the script has a syntax error on line ${badLine}. It runs in sh, not bash.`);
  const fault = findFault(shell, result);
  // Without ripgrep, `! rg TODO` succeeds whatever the workspace holds.
  const missing = fault === undefined && shell.expectedExitCode !== 127 && NOT_FOUND.exec(result.stderr)?.[1];
  if (missing) return unavailable(`its program "${excerpt(missing, 60)}" was not found, ${PATH_ADVICE}`);
  // The output may quote a hidden check, so only its size and hash are kept.
  const output = `stdout: ${Buffer.byteLength(result.stdout)} bytes, sha256 ${sha256(result.stdout)}`;
  return fault === undefined ? passed(`exited with ${result.exitCode} (${output})`) : failed(`${fault} (${output})`);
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
  const { expectedExitCode, expectExact, expectRegex, notRegex, flags } = shell;
  if (exitCode !== expectedExitCode) {
    const hint = exitCode === 127 ? `; a program was not found, ${PATH_ADVICE}` : "";
    return `exited with ${exitCode}, not ${expectedExitCode}${hint}`;
  }
  if (expectExact !== undefined && stdout.replace(/\n$/, "") !== expectExact) {
    return `the output is not ${excerpt(JSON.stringify(expectExact), 80)}`;
  }
  if (expectRegex !== undefined && !matches(stdout, expectRegex, flags)) {
    return `the output does not match ${showPattern(expectRegex)}`;
  }
  if (notRegex !== undefined && matches(stdout, notRegex, flags)) {
    return `the output matches ${showPattern(notRegex)}, and must not`;
  }
  return undefined;
}
