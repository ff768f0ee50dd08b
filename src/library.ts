// The guard as a library.
import { resolve } from "node:path";
import { bindContract } from "./contract/bind.ts";
import type { Layer } from "./contract/policy.ts";
import type { ShellDialect } from "./effects/tool-call.ts";
import type { Mode } from "./engine/decision.ts";
import { UserError } from "./formats/user-error.ts";
import { answerPayload } from "./hook/hook.ts";
import { openSession, requireReadableModes } from "./hook/open-session.ts";
import type { HostName } from "./hosts/host-event.ts";
import { hostNamed } from "./hosts/hosts.ts";
import { type Explanation, eventBefore, explanationOf } from "./session/explanation.ts";
import { readSettings } from "./workspace/settings.ts";

export type { Effect, Tag } from "./effects/effect.ts";
export type { Decision, Mode } from "./engine/decision.ts";
export type { ExplainedPart, Explanation } from "./session/explanation.ts";

export interface DecideOptions {
  command: string;
  cwd?: string;
  shell?: ShellDialect;
  /** A parsed contract file, which then applies alone. By default, the user's and the project's. */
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
  const { world, preview } = openSession({ cwd: resolve(cwd), settings: readSettings({ mode }, process.env) });
  const given = binding && { layersFor: (): [Layer] => [{ ...world.layersFor([], [])[0], binding }] };
  const outcome = preview(
    eventBefore({ tool: "Bash", kind: "shell", command, cwd: resolve(cwd), dialect: shell }),
    given,
  );
  requireReadableModes(outcome);
  return explanationOf(outcome, world.placesOf());
}

/** Answers a hook event as the installed plugin does, receipts included. `json` is the host's reply. */
export async function answerHook(
  host: HostName,
  event: Record<string, unknown>,
  env: Record<string, string | undefined> = process.env,
): Promise<{ json?: object; stderr?: string }> {
  return answerPayload(hostNamed(host), event, readSettings({}, env));
}
