// The `shell` check: a script that the candidate never sees, run in the sandbox on what it left.
import { excerpt } from "../../formats/printable.ts";
import { sha256 } from "../../formats/sha256.ts";
import { type CommandResult, runSandboxed, type SandboxPolicy } from "../isolation/sandbox.ts";
import { type Configuration, type Finding, failed, passed } from "./check-format.ts";
import { matches } from "./patterns.ts";

type Shell = Configuration<"shell">;

export async function gradeShell(shell: Shell, policy: SandboxPolicy, signal: AbortSignal): Promise<Finding> {
  const result = await runSandboxed(policy, shell.run, { timeoutMs: shell.timeoutMs, signal });
  const fault = findFault(shell, result);
  // The output may quote a hidden check, so only its size and hash are kept.
  const output = `stdout: ${Buffer.byteLength(result.stdout)} bytes, sha256 ${sha256(result.stdout)}`;
  return fault === undefined ? passed(`exited with ${result.exitCode} (${output})`) : failed(`${fault} (${output})`);
}

function findFault(shell: Shell, { exitCode, stdout }: CommandResult): string | undefined {
  const { expectedExitCode, expectExact, expectRegex, notRegex, flags } = shell;
  if (exitCode !== expectedExitCode) {
    const hint = exitCode === 127 ? "; a program was not found, see PATH in the runtime file" : "";
    return `exited with ${exitCode}, not ${expectedExitCode}${hint}`;
  }
  if (expectExact !== undefined && stdout.replace(/\n$/, "") !== expectExact) {
    return `the output is not ${excerpt(JSON.stringify(expectExact), 80)}`;
  }
  if (expectRegex !== undefined && !matches(stdout, expectRegex, flags)) {
    return `the output does not match /${excerpt(expectRegex)}/`;
  }
  if (notRegex !== undefined && matches(stdout, notRegex, flags)) {
    return `the output matches /${excerpt(notRegex)}/, and must not`;
  }
  return undefined;
}
