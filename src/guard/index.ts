// The guard as a library.
import { resolve } from "node:path";
import { bindContract } from "../contract/bind.ts";
import type { ShellDialect } from "../effects/tool-call.ts";
import type { Mode } from "../engine/decision.ts";
import { UserError } from "../formats/user-error.ts";
import { answerPayload } from "../hook/hook.ts";
import type { HostName } from "../hosts/host-event.ts";
import { hostNamed } from "../hosts/hosts.ts";
import { readSettings } from "../workspace/settings.ts";
import { type Explanation, explainerFor } from "./explain.ts";

export type { Effect, Tag } from "../effects/effect.ts";
export type { Decision, Mode } from "../engine/decision.ts";
export type { ExplainedPart, Explanation } from "./explain.ts";

export interface DecideOptions {
  command: string;
  cwd?: string;
  shell?: ShellDialect;
  /** A parsed contract file. By default, the workspace's own. */
  contract?: unknown;
  mode?: Mode;
}

/** What the guard would decide about a command. Nothing is run or stored. */
export async function decide({
  command,
  cwd = ".",
  shell = "bash",
  contract,
  mode,
}: DecideOptions): Promise<Explanation> {
  const binding = contract === undefined ? undefined : bindContract(contract);
  if (binding?.status === "invalid")
    throw new UserError(binding.faults.map((fault) => `contract: ${fault}`).join("\n"));
  const explain = await explainerFor(resolve(cwd), readSettings({ mode }, process.env), binding);
  return explain({ tool: "Bash", kind: "shell", command, cwd: resolve(cwd), dialect: shell });
}

/** Answers a hook event as the installed plugin does, receipts included. `json` is the host's reply. */
export function answerHook(
  host: HostName,
  event: Record<string, unknown>,
  env: Record<string, string | undefined> = process.env,
): Promise<{ json?: object; stderr?: string }> {
  return answerPayload(hostNamed(host), event, readSettings({}, env));
}
