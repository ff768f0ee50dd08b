// The entry of the guard's bundle: the hooks, and the commands that people and agents run all the time.
import { runCommandHook } from "../src/hook/command-hook.ts";
import { answerPayload } from "../src/hook/hook.ts";
import type { Reply } from "../src/hosts/host.ts";
import { HOSTS, hostNamed } from "../src/hosts/hosts.ts";
import type { Payload } from "../src/hosts/payload.ts";
import { readSettings } from "../src/workspace/settings.ts";

export async function answerOneEvent(host: string | undefined): Promise<void> {
  const known = HOSTS.find(({ name }) => name === host);
  // The command line has the words for a wrong name.
  if (known === undefined) return main(["hook", "--host", String(host)]);
  runCommandHook(known, readSettings({}, process.env));
  // All is written, and the host waits for the exit: Node's orderly teardown would only delay it.
  process.exit();
}

/** For a host that loads the guard into its own process. */
export async function answerInProcess(host: string, payload: Payload, env: NodeJS.ProcessEnv): Promise<Reply> {
  return answerPayload(hostNamed(host), payload, readSettings({}, env));
}

export async function serveSession(host: string | undefined): Promise<void> {
  const { runWarmGuard } = await import("../src/hook/warm-guard.ts");
  runWarmGuard(hostNamed(host), readSettings({}, process.env));
}

export async function main(args: string[]): Promise<void> {
  await (await import("../src/cli/main.ts")).main(args);
}
