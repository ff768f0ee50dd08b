// Runs `claude --print` in a throwaway home, with every shell command sent through our sandbox.

import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod/mini";
import { excerpt } from "../../formats/printable.ts";
import {
  type HeadlessHost,
  type HeadlessSession,
  type HeadlessSetup,
  TurnLimitReached,
} from "../headless/headless-host.ts";
import { parseRows, rowsLike } from "../headless/session-files.ts";
import { PROJECT_SETTINGS } from "./files.ts";
import { findClaudeLogin } from "./login.ts";
import { claudeDialect, scriptedEnvironment } from "./scripted-model.ts";
import { readClaudeRecord } from "./session-record.ts";

const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: "1",
  // Otherwise Claude Code may answer a command such as `cat` itself, outside the sandbox.
  CLAUDE_CODE_DISABLE_IN_PROCESS_SHELL_READS: "1",
};

const Result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  num_turns: z.number(),
  result: z.optional(z.string()),
});
const Servers = z.object({ mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })) });

export const claudeHeadless: HeadlessHost = {
  dialect: claudeDialect,
  skills: {
    folder: ".claude/skills",
    hidesSkills: true,
    // A skill is expanded only at the very start of a prompt.
    invoke: (before, name, after) =>
      before.trim() === "" ? `/${name} ${after.trimStart()}` : `/${name} ${before}${name}${after}`,
  },
  options: { "project-settings": { help: "trust a fixture's .claude/settings.json" } },
  loginFlag: { name: "credential-file", help: "a .credentials.json to use instead of your own login" },
  inheritedFiles: [
    ...["CLAUDE.md", "CLAUDE.local.md"],
    ...["CLAUDE.md", "agents", "commands", "rules", "skills"].map((name) => `.claude/${name}`),
  ],
  networkVariables: [],
  reportsCost: true,
  alwaysLoadsDefaultHooks: true,
  // With `args` no shell is used, so the hook is not sent through the candidate's sandbox.
  hookHandler: (script) => ({ command: "/bin/sh", args: [script] }),
  findLogin: findClaudeLogin,
  open,
};

async function open(setup: HeadlessSetup): Promise<HeadlessSession> {
  const { access, home, limits } = setup;
  refuseProjectSettings(setup);
  const env = {
    ...setup.env,
    ...QUIET,
    ...(access.kind === "scripted" ? scriptedEnvironment(access.url) : access.env),
    CLAUDE_CODE_SHELL: "/bin/bash",
    CLAUDE_CODE_SHELL_PREFIX: writeShellPrefix(setup),
    // Each command leaves its last folder in a file there.
    CLAUDE_CODE_TMPDIR: limits.env.TMPDIR ?? home,
  };
  const sessionId = randomUUID();
  const events: unknown[] = [];
  return {
    async turn(prompt) {
      const session = `${events.length === 0 ? "--session-id" : "--resume"}=${sessionId}`;
      const { exitCode, stdout, stderr } = await setup.run([...commandLine(setup), session], env, prompt);
      const rows = parseRows(stdout);
      for (const row of rows) events.push(row);
      refuseAbsentServers(rows);
      const result = rowsLike(Result, rows).at(-1);
      if (result?.subtype === "error_max_turns") throw new TurnLimitReached();
      const cause = excerpt(result?.result || result?.subtype || stderr, 400);
      if (exitCode !== 0 || result === undefined || result.is_error) throw new Error(`exit ${exitCode}: ${cause}`);
      // A prompt that a hook stops, or an unknown command, is reported as a success.
      if (result.num_turns === 0) throw new Error(`the prompt never reached the model: ${cause}`);
      return result.result ?? null;
    },
    record: () => readClaudeRecord(join(home, ".claude", "projects"), events),
  };
}

/** Claude Code goes on without such a server, and the task would be blamed for it. */
function refuseAbsentServers(events: unknown[]): void {
  const servers = rowsLike(Servers, events).flatMap((event) => event.mcp_servers);
  const absent = servers.find(({ status }) => status === "failed" || status === "needs-auth");
  if (absent) throw new Error(`the MCP server "${absent.name}" did not start (${absent.status}).`);
}

function commandLine(setup: HeadlessSetup): string[] {
  const { bin, model, effort, limits, marketplace, plugins, maxTurns, mcpServers } = setup;
  const servers = Object.entries(mcpServers).map(([name, server]) => [
    name,
    "url" in server ? { type: "http", ...server } : { command: serverAlias(name) },
  ]);
  // A goal is a hook too.
  const disableAllHooks = plugins.length === 0 && !setup.hasGoals && !setup.options["project-settings"];
  const writable = [...limits.writableRoots, ...(setup.hasPrivateTmp ? ["/tmp"] : [])];
  // A rule's path is absolute when it starts with two slashes.
  const below = (tool: string, roots: string[]) => roots.map((root) => `${tool}(/${root}/**)`);
  const allow = [
    ...["Bash", "Skill", "Agent"],
    ...below("Edit", writable),
    ...below("Read", [...writable, marketplace]),
    ...Object.keys(mcpServers).map((name) => `mcp__${name}`),
  ];
  return [
    ...[bin, "--print", "--output-format=stream-json", "--verbose", "--permission-mode=dontAsk"],
    ...["--tools=Bash,Read,Write,Edit,Skill,Agent", "--setting-sources=project", "--strict-mcp-config"],
    `--settings=${JSON.stringify({ permissions: { allow }, disableAllHooks })}`,
    ...plugins.map((name) => `--plugin-dir=${join(marketplace, name)}`),
    ...(servers.length > 0 ? [`--mcp-config=${JSON.stringify({ mcpServers: Object.fromEntries(servers) })}`] : []),
    ...(maxTurns ? [`--max-turns=${maxTurns}`] : []),
    ...(model ? [`--model=${model}`] : []),
    ...(effort ? [`--effort=${effort}`] : []),
  ];
}

function refuseProjectSettings({ limits, options }: HeadlessSetup): void {
  const [shared = ""] = PROJECT_SETTINGS;
  if (options["project-settings"] || !existsSync(join(limits.cwd, shared))) return;
  throw new Error(
    `the fixture has ${shared}, which can run hooks outside the sandbox. ` +
      "Remove it in a setup command, or trust it with --claude-project-settings.",
  );
}

function serverAlias(name: string): string {
  return `granted-mcp-server-${name}`;
}

/** Claude Code calls this script with each shell command as its one argument, and with each MCP server's too. */
function writeShellPrefix({ home, limits, marketplace, plugins, mcpServers, confine }: HeadlessSetup): string {
  // Settings take effect as soon as they are written, so commands must not be able to write any.
  const settings = join(limits.cwd, ".claude");
  mkdirSync(settings, { recursive: true });
  const PATH = [limits.env.PATH, ...plugins.map((name) => join(marketplace, name, "bin"))].join(delimiter);
  const readOnlyRoots = [...limits.readOnlyRoots, settings, marketplace];
  const shell = ["/bin/bash", "-c", 'cd -- "$1" && exec /bin/bash -c "$2"', "bash"];
  const confined = confine({ ...limits, env: { ...limits.env, PATH }, readOnlyRoots }, shell);
  const script = join(home, "shell");
  // A server has a sandbox of its own, which could not start inside that of the commands.
  const servers = Object.entries(mcpServers).flatMap(([name, server]) =>
    "url" in server ? [] : `[ "$1" = ${serverAlias(name)} ] && exec ${quote([server.command, ...server.args])}`,
  );
  const lines = ["#!/bin/sh", ...servers, `exec ${quote(confined)} "$PWD" "$1"`];
  writeFileSync(script, `${lines.join("\n")}\n`, { mode: 0o700 });
  return script;
}
