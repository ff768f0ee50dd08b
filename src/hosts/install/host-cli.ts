// Runs a host's own command line.
import spawn from "cross-spawn";
import type * as z from "zod/mini";
import { parseJson } from "../../formats/json-text.ts";
import { excerpt } from "../../formats/printable.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";

export const HOST_COMMAND_TIMEOUT_MS = 60_000;

export interface HostCli {
  bin: string;
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** Replaces the usual time limit of a server. */
  signal?: AbortSignal;
}

export class MissingHostError extends UserError {}

/** The command's output. A failure is the user's to fix, in the host's own words. */
export function runHost({ bin, env, cwd }: HostCli, args: string[]): string {
  const result = spawn.sync(bin, args, { env, cwd, encoding: "utf8", input: "", timeout: HOST_COMMAND_TIMEOUT_MS });
  if (result.error && "code" in result.error && result.error.code === "ENOENT") {
    throw new MissingHostError(`\`${bin}\` was not found. Install it, or put it on PATH.`);
  }
  if (result.status === 0) return result.stdout;
  const cause = result.error?.message ?? (result.stderr || result.stdout);
  throw new UserError(`\`${[bin, ...args].join(" ")}\` failed: ${excerpt(cause, 600)}`);
}

/** Throws a `MissingHostError` when the host is not there. */
export function hostVersion(cli: HostCli, expected?: RegExp): string {
  const output = runHost(cli, ["--version"]);
  if (expected?.test(output) === false) {
    throw new MissingHostError(`The \`${cli.bin}\` on PATH is another program: ${excerpt(output.trim(), 100)}`);
  }
  return output.match(/\d+\.\d+(?:\S*\w)?/)?.[0] ?? "unknown";
}

export function askHost<T>(cli: HostCli, args: string[], schema: z.ZodMiniType<T>): T {
  const source = `The output of \`${[cli.bin, ...args].join(" ")}\``;
  return validated(schema, parseJson(runHost(cli, args), source), source);
}
