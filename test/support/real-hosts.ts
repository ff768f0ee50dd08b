// Drives the pinned hosts against the scripted model.
// Every process gets an empty environment, a scratch home, a loopback-only network and its own process ids.
// @ts-nocheck: tests are not typed, but the benchmark, which is, imports this file.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { stringify } from "smol-toml";
import { dshNode, pathWithTools } from "../../scripts/tools-folder.ts";
import { claudeDialect, scriptedEnvironment } from "../../src/hosts/claude/scripted-model.ts";
import { codexDialect, scriptedProvider } from "../../src/hosts/codex/scripted-model.ts";
import { startScriptedModel } from "../../src/hosts/scripted-model/server.ts";
import { copilotDialect, dshDialect } from "./chat-models.ts";
import { builtCli, git, repository, scratchBase, writeFiles } from "./scratch.ts";

/** The hosts that have a warm guard, and that `efg eval` can run. */
export const HOSTS = ["claude", "codex"];
export const ALL_HOSTS = [...HOSTS, "dsh", "copilot"];
/** Codex calls tools directly under the first model, and from JavaScript under the second. */
export const CODEX_MODELS = { direct: "gpt-5.5", code: "gpt-6.2-sol" };
/** Options for a test that uses this file. */
export const onRealHosts = { skip: process.platform !== "linux" && "the hosts are isolated with Linux namespaces" };
/** The same, for a test of one host. */
export const onHost = (name) => ({
  skip: onRealHosts.skip || (name === "dsh" && !dshNode() && "DeepSeek Harness needs Node 22, and there is none here"),
});

const modules = join(repository, "test", "hosts", "node_modules");
const triple = `${process.arch === "arm64" ? "aarch64" : "x86_64"}-unknown-linux-musl`;
const codexPackage = join(modules, "@openai", `codex-linux-${process.arch}`, "vendor", triple);
const bwrap = join(codexPackage, "codex-resources", "bwrap");
const claudePackage = join(modules, "@anthropic-ai", `claude-code-linux-${process.arch}`);
// The other two hosts are on PATH only in their own tests, as every `setup` and `doctor` would start them.
const sharedPath = [join(codexPackage, "bin"), claudePackage, dirname(process.execPath), pathWithTools];

// Each run has a network of its own, so one port serves them all.
const MODEL_PORT = 18080;
const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`;

// Opens the port inside the namespace and hands the socket out, so that the model can run in the test's process.
const HAND_OUT_SOCKET = `const server = require("net").createServer();
server.listen(${MODEL_PORT}, "127.0.0.1", () => process.send("socket", server, () => process.exit()));`;
const THEN_RUN = `"${process.execPath}" -e "$0" </dev/null && unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE && exec "$@" 3>&-`;

const DRIVERS = {
  claude: {
    dialect: claudeDialect,
    env: scriptedEnvironment(MODEL_URL),
    homeFiles: () => ({}),
    transcripts: ".claude/projects",
    command: ({ resume, args }) => [
      ...["claude", "--print", "--output-format=stream-json", "--verbose", "--permission-mode=acceptEdits"],
      "--allowedTools=Bash,Read,Write,Edit,Skill,Agent",
      ...(resume ? [`--resume=${resume}`] : []),
      ...args,
    ],
    sessionId: (events) => events.find((event) => event.session_id)?.session_id,
    finalMessage: (events) => events.findLast((event) => event.type === "result")?.result,
  },
  codex: {
    dialect: codexDialect,
    env: { OPENAI_BASE_URL: `${MODEL_URL}/v1` },
    homeFiles: (config) => ({
      ".codex/config.toml": stringify({
        model: CODEX_MODELS.direct,
        model_provider: "scripted",
        sandbox_mode: "workspace-write",
        model_providers: { scripted: scriptedProvider(MODEL_URL) },
        analytics: { enabled: false },
        ...config,
      }),
    }),
    transcripts: ".codex/sessions",
    command: ({ resume, args }) => ["codex", "exec", ...(resume ? ["resume", resume] : []), "--json", ...args, "-"],
    sessionId: (events) => events.find((event) => event.thread_id)?.thread_id,
    finalMessage: (events) => events.findLast((event) => event.item?.type === "agent_message")?.item.text,
  },
  dsh: {
    dialect: dshDialect,
    path: [join(repository, "test", "hosts", "dsh", "node_modules", ".bin"), dirname(dshNode() ?? process.execPath)],
    env: { DEEPSEEK_BASE_URL: MODEL_URL, DEEPSEEK_API_KEY: "scripted-model", DSH_TELEMETRY_DISABLED: "1" },
    homeFiles: () => ({}),
    transcripts: ".dsh/sessions",
    // A headless run cannot be resumed, and prints nothing but the last message.
    command: ({ prompt, args }) => ["dsh", "--profile", "headless", ...args, prompt],
    sessionId: () => undefined,
    finalMessage: (_, stdout) => stdout.trim(),
  },
  copilot: {
    dialect: copilotDialect,
    // The native program, without the launcher that npm puts before it.
    path: [join(modules, "@github", `copilot-linux-${process.arch}`)],
    // It unpacks 235 MB at its first start, so scratch homes share that.
    alwaysEnv: { COPILOT_PKG_CACHE_HOME: join(scratchBase, "copilot"), COPILOT_AUTO_UPDATE: "false" },
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
      COPILOT_PROVIDER_API_KEY: "scripted-model",
      COPILOT_MODEL: "scripted",
    },
    homeFiles: () => ({}),
    transcripts: ".copilot/session-state",
    command: ({ resume, prompt, args }) => [
      ...["copilot", "--allow-all-tools", "--allow-all-paths", "--output-format=json", `--prompt=${prompt}`],
      ...(resume ? [`--resume=${resume}`] : []),
      ...args,
    ],
    sessionId: (events) => events.findLast((event) => event.sessionId)?.sessionId,
    finalMessage: (events) => events.findLast((event) => event.type === "assistant.message")?.data.content,
  },
};

const roots = [];
process.on("exit", () => {
  for (const root of roots) rmSync(root, { recursive: true, force: true });
});

/** The folder of the oldest version that the guard supports, where that is pinned for this processor. */
export const OLDEST = {
  claude: join(modules, "oldest-claude"),
  codex: join(modules, "oldest-codex", "vendor", triple, "bin"),
};

/**
 * A scratch home and a git workspace holding `files`, with one host set up to use the scripted model.
 * `path` goes first on PATH, and `etcFiles` replace the machine's /etc.
 */
export function realHost(name, { files = {}, homeFiles = {}, codexConfig = {}, path = [], etcFiles } = {}) {
  // Not below /tmp, where Codex refuses to keep its helper programs and lets commands write.
  const root = realpathSync(mkdtempSync("/var/tmp/efg-host-"));
  roots.push(root);
  const [home, workspace, temp] = ["my home", "workspace", "tmp"].map((folder) => join(root, folder));
  for (const folder of [home, workspace, temp]) mkdirSync(folder);
  const driver = DRIVERS[name];
  const PATH = [...path, ...(driver.path ?? []), ...sharedPath].join(":");
  writeFiles(home, { ...driver.homeFiles(codexConfig), ...homeFiles });
  writeFiles(workspace, files);
  if (etcFiles) writeFiles(join(root, "etc"), { passwd: readFileSync("/etc/passwd"), ...etcFiles });
  git(workspace, "init", "--initial-branch=main");
  git(workspace, "add", "--all");
  git(workspace, "commit", "--allow-empty", "--message=Start");

  /** Runs any command in isolation. With `steps`, the scripted model answers on the loopback meanwhile. */
  async function run(
    command,
    { cwd = ".", env = {}, input = "", steps = undefined as object[] | undefined, timeout = 120_000 } = {},
  ) {
    const isolation = [
      ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
      // Codex's sandbox puts a placeholder .git in /tmp for a moment, which would confuse other tests.
      ...["--tmpfs", "/tmp", ...[repository, realpathSync(modules)].flatMap((path) => ["--ro-bind", path, path])],
      ...[root, scratchBase].flatMap((folder) => ["--bind", folder, folder]),
      ...(etcFiles ? ["--ro-bind", join(root, "etc"), "/etc"] : []),
      ...["--unshare-net", "--unshare-pid", "--die-with-parent", "--"],
      // For root, bwrap covers parts of /proc, and the kernel then refuses a nested sandbox a /proc of its own.
      ...(process.getuid() === 0 ? ["unshare", "--mount-proc"] : []),
    ];
    const child = spawn(bwrap, [...isolation, ...(steps ? ["sh", "-c", THEN_RUN, HAND_OUT_SOCKET] : []), ...command], {
      cwd: join(workspace, cwd),
      env: { PATH, HOME: home, TMPDIR: temp, LANG: "C.UTF-8", ...driver.alwaysEnv, ...(steps && driver.env), ...env },
      stdio: ["pipe", "pipe", "pipe", steps ? "ipc" : "ignore"],
      timeout,
    });
    let starting: ReturnType<typeof startScriptedModel> | undefined;
    child.once("message", (_, socket) => {
      starting = startScriptedModel(driver.dialect, steps, socket);
    });
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    const model = await starting;
    model?.close();
    return { status, stdout, stderr, requests: model?.requests ?? [] };
  }

  /** The output of a command that must not fail. */
  async function succeed(command, options = {}) {
    const { status, stdout, stderr } = await run(command, options);
    assert.equal(status, 0, `${command.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  }

  const efg = (args, { cli = builtCli, ...options } = {}) => run([process.execPath, cli, ...args], options);

  /** As on a machine that has no host. */
  const efgAlone = (args, ...variables) =>
    run(["env", `PATH=${temp}`, ...variables, process.execPath, builtCli, ...args]);

  async function install(...flags) {
    const result = await efg(["install", "--host", name, "--yes", ...flags]);
    assert.equal(result.status, 0, result.stderr);
    return result;
  }

  /** One headless turn. `resume` is an earlier turn's `sessionId`; `args` go to the host. */
  async function turn(steps, { prompt = "Do the task.", resume, args = [] as string[], ...options } = {}) {
    const result = await run(driver.command({ resume, prompt, args }), { ...options, steps, input: prompt });
    const lines = result.stdout.split("\n").filter((line) => line.startsWith("{"));
    const events = lines.map((line) => JSON.parse(line));
    const last = (from) => result.requests.findLast((request) => request.from === from);
    return {
      ...result,
      events,
      sessionId: driver.sessionId(events),
      finalMessage: driver.finalMessage(events, result.stdout),
      seen: last("main")?.seen ?? "",
      seenBySubagent: last("subagent")?.seen ?? "",
      toolResults: last("main")?.toolResults ?? [],
      transcripts: transcripts(),
    };
  }

  function transcripts() {
    const folder = join(home, driver.transcripts);
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
    return names.filter((file) => /\.jsonl(\.zstd)?$/.test(file)).map((file) => join(folder, file));
  }

  const has = (path) => existsSync(join(workspace, path));
  return { name, root, home, workspace, has, run, succeed, efg, efgAlone, install, turn };
}
