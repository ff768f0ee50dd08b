// A real host as an adapter: what is settled once for a run.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../formats/user-error.ts";
import { claudeHeadless } from "../../hosts/claude/headless.ts";
import { codexHeadless } from "../../hosts/codex/headless.ts";
import type { HeadlessHost } from "../../hosts/headless/headless-host.ts";
import type { HostName } from "../../hosts/host-event.ts";
import { hostVersion } from "../../hosts/install/host-cli.ts";
import type { Adapter } from "../adapters/adapter.ts";
import { digestOf } from "../digest.ts";
import { findProgram, requireSandbox } from "../isolation/sandbox.ts";
import type { Settings } from "../settings/flags.ts";
import { cleanUp, createTrialFolder } from "../workspace/trial-folder.ts";
import { loadModelScript } from "./model-script.ts";
import { type ReadyHost, runSession } from "./session.ts";

const HOSTS: Record<HostName, HeadlessHost> = { claude: claudeHeadless, codex: codexHeadless };

interface HostChoice {
  name: HostName;
  model: string | undefined;
  effort: string | undefined;
}

export async function nativeAdapter(choice: HostChoice, settings: Settings): Promise<Adapter> {
  const { name, model = "default", effort = "default" } = choice;
  const host = HOSTS[name];
  const { "model-script": scriptFile, "claude-project-settings": trustsProjectSettings } = settings;
  const usesAppServer = settings["codex-entrypoint"] === "app-server";
  const options = { ...choice, trustsProjectSettings, usesAppServer };
  const loginFile = name === "claude" ? settings["claude-credential-file"] : settings["codex-auth-file"];
  const script = scriptFile === undefined ? undefined : await loadModelScript(scriptFile);
  const bin = settings[`${name}-bin`] ?? findProgram(name);
  // Filled in by `checkPrerequisites`, so that a dry run needs neither the host nor a login.
  const details: Record<string, unknown> = {
    ...(script && { scripted: true, scriptDigest: digestOf(script) }),
    ...(name === "claude" ? { trustsProjectSettings } : { usesAppServer }),
  };
  let ready: ReadyHost | undefined;
  return {
    id: name,
    model,
    effort,
    details,
    skills: host.skills,
    timeoutMs: settings[`${name}-timeout-ms`],
    protectedRoots: [scriptFile, loginFile].filter((file) => file !== undefined),

    async checkPrerequisites() {
      if (bin === undefined) throw new UserError(`\`${name}\` is not on PATH. Install it, or use --${name}-bin.`);
      const answerer = script ? { script } : { login: host.findLogin(loginFile, process.env) };
      const [, { version, ownRoots }] = await Promise.all([requireSandbox(), examine(host, bin)]);
      details.hostVersion = version;
      ready = { name, host, options, bin, ownRoots, ...answerer };
    },

    run(request) {
      if (ready === undefined) throw new Error("The host's prerequisites have not been checked.");
      return runSession(ready, request);
    },
  };
}

async function examine(host: HeadlessHost, bin: string) {
  const folder = createTrialFolder();
  try {
    const env = { PATH: process.env.PATH, HOME: folder.state, TMPDIR: join(folder.root, "tmp") };
    mkdirSync(env.TMPDIR);
    const cli = { bin, env, cwd: folder.workspace };
    return { version: hostVersion(cli), ownRoots: host.checkSandbox?.(cli) ?? [] };
  } finally {
    cleanUp(folder, false);
  }
}
