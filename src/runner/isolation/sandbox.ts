// Runs a command where it can reach only what its policy lists. There is no way to run one without the sandbox.
import { accessSync, constants } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { excerpt } from "../../formats/printable.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "./process-group.ts";
import { seatbeltArguments } from "./seatbelt.ts";

export type CommandResult = ProcessResult;

const INSTALL_ADVICE =
  "Install it with `sudo apt-get install bubblewrap`, `sudo dnf install bubblewrap` or " +
  "`micromamba install -c conda-forge bubblewrap`.";

/** Printed from inside, to tell a sandbox that did not start from a command that failed. */
const STARTED = "efg-sandbox-started\n";

/** The command line that runs `argv` under the policy. Start it with the policy's `cwd` and `env`. */
export function sandboxed(policy: CommandLimits, argv: string[]): string[] {
  if (process.platform === "darwin") return ["/usr/bin/sandbox-exec", ...seatbeltArguments(policy), ...argv];
  if (process.platform !== "linux") throw new UserError("The sandbox needs Linux or macOS. On Windows, use WSL 2.");
  const bwrap = findProgram("bwrap");
  if (bwrap === undefined) throw new UserError(`The sandbox needs bubblewrap, which is not on PATH. ${INSTALL_ADVICE}`);
  return [bwrap, ...bubblewrapArguments(policy), "--", ...argv];
}

export async function runSandboxed(
  policy: CommandLimits,
  script: string,
  options: Omit<ProcessOptions, "cwd" | "env">,
): Promise<CommandResult> {
  const argv = sandboxed(policy, ["/bin/sh", "-c", 'printf %s "$0" >&2; exec /bin/sh -ec "$1"', STARTED, script]);
  const result = await runProcess(argv, { ...options, cwd: policy.cwd, env: policy.env });
  if (!result.stderr.includes(STARTED)) throw new Error(`the sandbox did not start: ${excerpt(result.stderr, 300)}`);
  return { ...result, stderr: result.stderr.replace(STARTED, "") };
}

/** Refuses a run, before any trial, on a machine where the sandbox is missing or not allowed to work. */
export async function requireSandbox(): Promise<void> {
  const nothing = { cwd: "/", env: {}, writableRoots: [], readOnlyRoots: [], protectedRoots: [], localHttp: false };
  try {
    await runSandboxed(nothing, "true", { timeoutMs: 30_000 });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Commands cannot be isolated here: ${messageOf(error)}\nSee docs/isolation.md for the causes.`);
  }
}

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
