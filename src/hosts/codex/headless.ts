// Runs `codex exec` in a throwaway home, with commands confined by Codex's own sandbox.

import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod/mini";
import { excerpt } from "../../formats/printable.ts";
import {
  agentSkills,
  type HeadlessHost,
  type HeadlessSession,
  type HeadlessSetup,
  TurnLimitReached,
} from "../headless/headless-host.ts";
import { parseRows, rowsLike } from "../headless/session-files.ts";
import { type HostCli, runHost } from "../install/host-cli.ts";
import { headlessConfig, MARKETPLACE, PROFILE } from "./headless-config.ts";
import { codexInstaller } from "./install.ts";
import { findCodexLogin } from "./login.ts";
import { codexDialect } from "./scripted-model.ts";
import { serverTurn, type Turn } from "./server-turn.ts";
import { countReplies, readCodexRecord } from "./session-record.ts";

const Started = z.object({ type: z.literal("thread.started"), thread_id: z.string() });
const Message = z.object({ item: z.object({ type: z.literal("agent_message"), text: z.string() }) });
const Completed = z.object({ type: z.literal("turn.completed"), usage: z.object({ output_tokens: z.number() }) });
const Failed = z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) });

const TURN_POLL_MS = 100;

export const codexHeadless: HeadlessHost = {
  dialect: codexDialect,
  skills: { ...agentSkills, hidesSkills: false, repeatsPluginName: true, findFault: whySkillIsIgnored },
  options: {
    entrypoint: { choices: ["exec", "app-server"], help: "how Codex is run (default: exec, or app-server with goals)" },
  },
  loginFlag: { name: "auth-file", help: "an auth.json to use instead of your own login" },
  inheritedFiles: ["AGENTS.md", "AGENTS.override.md", agentSkills.folder],
  networkVariables: ["CODEX_CA_CERTIFICATE"],
  reportsCost: false,
  alwaysLoadsDefaultHooks: false,
  hookHandler: (script) => ({ command: quote(["/bin/sh", script]) }),
  findLogin: findCodexLogin,
  checkSandbox,
  open,
};

function whySkillIsIgnored(text: string): string | undefined {
  if (text.startsWith("\ufeff")) return "starts with a byte order mark, so Codex ignores it. Save it without one.";
  const hasDescription = text.startsWith("---") && /^description:/m.test(text);
  return hasDescription ? undefined : "has no front matter with a description, so Codex ignores it. Add one.";
}

/** Codex starts itself again inside its sandbox. Its `apply_patch` link shows the real program behind any launcher. */
function checkSandbox(cli: HostCli): string[] {
  const findSelf = ["sandbox", "--", "/bin/sh", "-c", 'readlink "$(command -v apply_patch)"'];
  const program = runHost(cli, findSelf).trim();
  const bundle = dirname(dirname(program));
  return [existsSync(join(bundle, "codex-package.json")) ? bundle : program];
}

async function open(setup: HeadlessSetup): Promise<HeadlessSession> {
  const { access, bin, limits, hasGoals } = setup;
  const codexHome = join(setup.home, ".codex");
  const env = { ...setup.env, ...(access.kind === "login" && access.env) };
  mkdirSync(codexHome);
  writeFileSync(join(codexHome, "config.toml"), headlessConfig(setup, codexHome));
  // A link, not a copy: when Codex renews its tokens, the old ones stop working.
  if (access.kind === "login" && access.file) symlinkSync(access.file, join(codexHome, "auth.json"));
  if (access.kind === "login") await proveHomeHidden(setup, codexHome);
  await installPlugins(setup);
  const sessions = join(codexHome, "sessions");
  let last: Turn | undefined;
  return {
    async turn(prompt) {
      last = await withinTurnLimit(setup, sessions, (signal) =>
        hasGoals || setup.options.entrypoint === "app-server"
          ? serverTurn({ bin, env, cwd: limits.cwd, signal }, prompt, hasGoals, last?.threadId)
          : exec({ ...setup, env, signal }, prompt, last?.threadId),
      );
      return last.message;
    },
    record: () => ({ ...readCodexRecord(sessions), goalStatus: last?.goalStatus }),
  };
}

/** Codex has no such limit of its own, so its rollout is watched. A reply or two may slip through. */
async function withinTurnLimit(
  { maxTurns, signal }: HeadlessSetup,
  sessions: string,
  play: (signal: AbortSignal) => Promise<Turn>,
): Promise<Turn> {
  if (maxTurns === undefined) return play(signal);
  const allowed = countReplies(sessions) + maxTurns;
  const limit = new AbortController();
  const look = () => countReplies(sessions) > allowed && limit.abort(new TurnLimitReached());
  const watch = setInterval(look, TURN_POLL_MS);
  const playing = play(AbortSignal.any([signal, limit.signal]));
  await Promise.allSettled([playing]);
  clearInterval(watch);
  look();
  limit.signal.throwIfAborted();
  return playing;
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

async function exec(setup: HeadlessSetup, prompt: string, resumed?: string): Promise<Turn> {
  const argv = [
    ...[setup.bin, "exec", ...(resumed ? ["resume", resumed] : [])],
    ...["--json", "--strict-config", "--skip-git-repo-check", "--ignore-rules"],
    // The only hooks in this home are the ones that the runner wrote.
    ...["--dangerously-bypass-hook-trust", "-"],
  ];
  const { exitCode, stdout, stderr } = await setup.run(argv, setup.env, prompt, setup.signal);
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
