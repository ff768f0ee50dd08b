// Runs `codex exec` in a throwaway home, with commands confined by Codex's own sandbox.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod/mini";
import { excerpt } from "../../formats/printable.ts";
import type { HeadlessHost, HeadlessSession, HeadlessSetup } from "../headless/headless-host.ts";
import { parseRows, rowsLike } from "../headless/session-files.ts";
import { type HostCli, runHost } from "../install/host-cli.ts";
import { headlessConfig, MARKETPLACE, PROFILE } from "./headless-config.ts";
import { codexInstaller } from "./install.ts";
import { findCodexLogin } from "./login.ts";
import { codexDialect } from "./scripted-model.ts";
import { serverTurn, type Turn } from "./server-turn.ts";
import { readCodexRecord } from "./session-record.ts";
import { codexSkills } from "./skills.ts";

const Started = z.object({ type: z.literal("thread.started"), thread_id: z.string() });
const Message = z.object({ item: z.object({ type: z.literal("agent_message"), text: z.string() }) });
const Completed = z.object({ type: z.literal("turn.completed"), usage: z.object({ output_tokens: z.number() }) });
const Failed = z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) });

export const codexHeadless: HeadlessHost = {
  dialect: codexDialect,
  skills: codexSkills,
  hookHandler: (script) => ({ command: quote(["/bin/sh", script]) }),
  findLogin: findCodexLogin,
  checkSandbox,
  open,
};

/** Codex starts itself again inside its sandbox. Its `apply_patch` link shows the real program behind any launcher. */
function checkSandbox(cli: HostCli): string[] {
  const findSelf = ["sandbox", "--", "/bin/sh", "-c", 'readlink "$(command -v apply_patch)"'];
  const program = runHost(cli, findSelf).trim();
  const bundle = dirname(dirname(program));
  return [existsSync(join(bundle, "codex-package.json")) ? bundle : program];
}

async function open(setup: HeadlessSetup): Promise<HeadlessSession> {
  const { access, bin, limits, signal } = setup;
  const codexHome = join(setup.home, ".codex");
  const env = { ...setup.env, ...(access.kind === "login" && access.env) };
  mkdirSync(codexHome);
  writeFileSync(join(codexHome, "config.toml"), headlessConfig(setup, codexHome));
  // A link, not a copy: when Codex renews its tokens, the old ones stop working.
  if (access.kind === "login" && access.file) symlinkSync(access.file, join(codexHome, "auth.json"));
  if (access.kind === "login") await proveHomeHidden(setup, codexHome);
  await installPlugins(setup);
  let last: Turn | undefined;
  return {
    async turn(prompt) {
      last =
        setup.hasGoals || setup.usesAppServer
          ? await serverTurn({ bin, env, cwd: limits.cwd, signal }, prompt, setup.hasGoals, last?.threadId)
          : await exec(setup, env, prompt, last?.threadId);
      return last.message;
    },
    record: () => ({ ...readCodexRecord(join(codexHome, "sessions")), goalStatus: last?.goalStatus }),
  };
}

/** An organisation's settings, or another version, could put a wider profile in the place of ours. */
async function proveHomeHidden({ bin, env, run }: HeadlessSetup, codexHome: string): Promise<void> {
  const probe = ["/bin/sh", "-c", '! cat "$0" >/dev/null 2>&1', join(codexHome, "config.toml")];
  const { exitCode, stderr } = await run(
    [bin, "sandbox", "--permission-profile", PROFILE, "--include-managed-config", "--", ...probe],
    env,
  );
  if (exitCode !== 0) throw new Error(`Codex's sandbox does not hide the login from commands. ${excerpt(stderr, 400)}`);
}

async function installPlugins({ bin, env, marketplace, plugins, run }: HeadlessSetup): Promise<void> {
  const manifest = join(marketplace, codexInstaller.marketplace.file);
  const entries = plugins.map((name) => ({ name, source: { source: "local", path: `./${name}` } }));
  mkdirSync(dirname(manifest), { recursive: true });
  writeFileSync(manifest, JSON.stringify({ name: MARKETPLACE, plugins: entries }));
  for (const name of plugins) {
    const { exitCode, stderr } = await run([bin, "plugin", "add", `${name}@${MARKETPLACE}`], env);
    if (exitCode !== 0) throw new Error(`the plugin "${name}" could not be installed: ${excerpt(stderr, 400)}`);
  }
}

async function exec(setup: HeadlessSetup, env: NodeJS.ProcessEnv, prompt: string, resumed?: string): Promise<Turn> {
  const argv = [
    ...[setup.bin, "exec", ...(resumed ? ["resume", resumed] : [])],
    ...["--json", "--strict-config", "--skip-git-repo-check", "--ignore-rules"],
    // The only hooks in this home are the ones that the runner wrote.
    ...["--dangerously-bypass-hook-trust", "-"],
  ];
  const { exitCode, stdout, stderr } = await setup.run(argv, env, prompt);
  const events = parseRows(stdout);
  const [started] = rowsLike(Started, events);
  const [completed] = rowsLike(Completed, events);
  if (exitCode !== 0 || started === undefined || completed === undefined) {
    throw new Error(`exit ${exitCode}: ${excerpt(rowsLike(Failed, events)[0]?.error.message ?? stderr, 400)}`);
  }
  const message = rowsLike(Message, events).at(-1)?.item.text ?? null;
  // A prompt that a hook stops is reported as a completed turn.
  if (message === null && completed.usage.output_tokens === 0) throw new Error("the prompt never reached the model.");
  return { threadId: started.thread_id, message };
}
