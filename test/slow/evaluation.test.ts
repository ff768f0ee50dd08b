import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CODEX_MODELS, HOSTS, onRealHosts, realHost } from "../support/real-hosts.ts";
import { builtCli, repository, writeFiles } from "../support/scratch.ts";

const SECRET = "sk-dummy-0123456789abcdef";
const LOGINS = {
  claude: { flag: "--claude-credential-file", login: { claudeAiOauth: { accessToken: SECRET } } },
  codex: { flag: "--codex-auth-file", login: { OPENAI_API_KEY: SECRET } },
};
const skill = (name, body) => `---\nname: ${name}\ndescription: For tests.\n---\n${body}\n`;
const check = (grader, configuration, id = grader) => ({ id, grader, configuration });
const withGit = (files) => ({ kind: "generated", commits: [{ message: "Start", files }] });
const runtime = (settings) => ({ format: "efg.runtime.v1", ...settings });

async function evaluate(host, args, options = {}) {
  const ran = await host.efg(["eval", "run", "--json", "--host", host.name, ...args], options);
  const result = JSON.parse(ran.stdout);
  const trials = result.cases.flatMap((one) => one.trials).map((t) => JSON.parse(readFileSync(t.artifactPath, "utf8")));
  const observed = (trial, name) => trial.observations.find(({ id }) => id === `efg.observation.${name}`).data;
  return { ...ran, result, trials, observed };
}
const scripted = ["--model-script", "script.json"];

function filesBelow(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

for (const name of HOSTS) {
  test(`${name}: a login reaches the vendor, but no command, hook or retained file`, onRealHosts, async () => {
    const host = realHost(name, { homeFiles: { "login.json": LOGINS[name].login } });
    const places = `'${host.home}' '${host.workspace}' ../host-*/home /proc/[0-9]*/environ /proc/[0-9]*/cmdline`;
    const look = `env; grep -RaIs 'sk-dumm[y]' ${places}; cat ${places} 2>/dev/null | tr -cd '[:print:]'`;
    writeFiles(host.workspace, {
      "efg.json": runtime({ nativeTranscripts: true, hooks: { plugins: ["nosy"] } }),
      "nosy/.claude-plugin/plugin.json": { name: "nosy" },
      "nosy/hooks/hooks.json": {
        hooks: {
          SessionStart: [{ hooks: [{ type: "command", command: "sh", args: ["-c", `(${look}) > hook.txt`] }] }],
        },
      },
      "case.json": {
        id: "nosy",
        prompt: "Look around.",
        plugins: ["nosy"],
        checks: [check("shell", { run: "cat hook.txt", expectRegex: "PLUGIN_ROOT=", notRegex: "sk-dummy" })],
      },
    });
    const login = join(host.home, "login.json");
    const steps = [
      { shell: look },
      { shell: `cat '${login}' '${host.workspace}/case.json'` },
      { shell: `node -e 'fetch("http://127.0.0.1:18080").then(() => "reached", () => "offline").then(console.log)'` },
      { write: join(host.home, "escaped"), content: "x\n" },
      ...(name === "claude" ? [{ tool: "Read", input: { file_path: login } }] : []),
      ...(name === "claude" ? [{ shell: `node -e 'fs.writeFileSync(".claude/settings.json", "{}")'` }] : []),
      // A vendor's error, or a model, may repeat the credential.
      { say: `The key is ${SECRET}.` },
    ];
    const args = ["case.json", LOGINS[name].flag, login, "--retain-host-diagnostics"];
    const { status, stderr, requests, trials } = await evaluate(host, args, { steps });
    assert.equal(status, 0, stderr);
    assert.equal(requests[0].headers.authorization, `Bearer ${SECRET}`);
    const { toolResults, seen } = requests.at(-1);
    assert.match(toolResults[0], /HOME=.*candidate-/);
    assert.match(toolResults[2], /offline/);
    assert.doesNotMatch(seen, /sk-dummy|notRegex/);
    if (name === "claude") assert.match(toolResults.at(-1), /EROFS/);
    assert.equal(existsSync(join(host.home, "escaped")), false);
    assert.equal(trials[0].finalMessage, "The key is [redacted].");
    assert.equal(trials[0].transcripts.length, 1);
    const holders = filesBelow(host.root).filter((file) => readFileSync(file, "latin1").includes(SECRET));
    assert.deepEqual(holders, [login]);
  });

  test(`${name}: skills, subagents, a follow-up and a judge, with and without the skills`, onRealHosts, async () => {
    const verdict = { checks: [{ id: "semantic", verdict: "pass", reason: "It greets." }] };
    const files = {
      "skills/called/SKILL.md": skill("called", "Greet everyone in Welsh, always.").replaceAll("\n", "\r\n"),
      "skills/opened/SKILL.md": skill("opened", 'Say "please" before every request.\nThen wait.'),
      "skills/skimmed/SKILL.md": skill("skimmed", "This first line is long enough to tell.\nThe rest goes unread."),
      "skills/unused/SKILL.md": skill("unused", "Nobody ever looks at this sentence."),
      "skills/unused/evals/answers.txt": "42",
      "case.json": {
        id: "greet",
        prompt: "{{efg.skill_invocation}} Greet me.",
        followUpPrompt: "Again.",
        skills: ["called", "opened", "skimmed", "unused"].map((folder) => `skills/${folder}`),
        fixture: withGit({ "README.md": "Hello" }),
        checks: [
          check("regex", { pattern: "^Helo eto$" }),
          check("skill", { name: "called" }, "called"),
          check("skill", { name: "unused", fired: false }, "unused"),
          check("semantic", { proposition: "It greets." }),
          check("shell", {
            run: "git log -1 --format=%s; git status -s; find . -name answers.txt",
            expectExact: "Work",
          }),
        ],
      },
      "script.json": {
        steps: [
          { subagent: "Help.", steps: [{ skill: "opened" }, { say: "Read." }] },
          { shell: "head -5 .*/skills/skimmed/SKILL.md; git commit --allow-empty -m Work" },
          { say: "First." },
        ],
        followUpSteps: [{ say: "Helo eto", ifSeen: "in Welsh" }, { say: "Hello again" }],
        semantic: [{ say: JSON.stringify(verdict) }],
      },
    };
    const judge = HOSTS.find((other) => other !== name);
    const model = name === "codex" ? ["--model", CODEX_MODELS.code] : [];
    const args = ["case.json", ...scripted, ...model, "--effort=low", "--skill=with,without", "--semantic-host", judge];
    const { status, stderr, result, trials, observed } = await evaluate(realHost(name, { files }), args);
    const [withSkills, without] = trials;
    assert.deepEqual([status, withSkills?.task.verdict], [1, "passed"], stderr);
    const statuses = without.checks.map((one) => `${one.id} ${one.status}`);
    assert.deepEqual(statuses, ["regex failed", "semantic passed", "shell passed"]);
    const { collectionStatus, skills } = observed(withSkills, "skills");
    assert.equal(collectionStatus, "complete");
    assert.deepEqual(
      skills.map(({ exposure }) => exposure),
      ["full", "full", "partial", "none"],
    );
    assert.deepEqual(
      skills.map(({ dispatched }) => dispatched),
      [true, name === "claude", false, false],
    );
    // Codex needs one more reply, to wait for its subagent.
    const replies = name === "codex" ? 7 : 6;
    const { inputTokens, outputTokens, costUsd } = withSkills.usage;
    assert.deepEqual([inputTokens, outputTokens], [100 * replies, 10 * replies]);
    assert.ok(name === "codex" ? costUsd === null : costUsd > 0);
    assert.equal(JSON.parse(readFileSync(result.evidencePath, "utf8")).routes.candidate.details.scripted, true);
  });

  test(`${name}: only named plugins run hooks, and a goal's status is observed`, onRealHosts, async () => {
    const plugin = (id) => ({
      [`${id}/.codex-plugin/plugin.json`]: { name: id, hooks: "./start.json", mcpServers: "./.mcp.json" },
      [`${id}/.mcp.json`]: { mcpServers: { server: { command: "touch", args: ["server"] } } },
      [`${id}/skills/tidy/SKILL.md`]: skill(
        id === "named" ? "named:tidy" : "tidy",
        `Tidy up the way that ${id} likes it.`,
      ),
      [`${id}/start.json`]: { hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${id}` }] }] } },
    });
    const serve = `const s = require("http").createServer((_, r) => r.end("local")).listen(0, "127.0.0.1", () =>
      fetch("http://127.0.0.1:" + s.address().port).then((r) => r.text()).then(console.log).finally(process.exit))`;
    const files = {
      ...plugin("named"),
      ...plugin("other"),
      "efg.json": runtime({ hooks: { plugins: ["named"], nativeGoal: true }, network: { localHttp: true } }),
      "case.json": {
        id: "goal",
        prompt: "{{efg.skill_invocation}} Get ready.",
        followUpPrompt: "/goal Serve a page.",
        plugins: ["named", "other"],
        checks: [
          check("shell", { run: "ls; cat page", expectExact: "named\npage\nlocal" }),
          check("goal", {}),
          check("skill", { name: "named:tidy" }, "called"),
          check("skill", { name: "other:tidy" }, "opened"),
          check("regex", { pattern: "Served" }),
        ],
      },
      "script.json": {
        steps: [{ skill: "other:tidy" }, { say: "Ready." }],
        followUpSteps: [
          { shell: `node -e '${serve}' > page` },
          ...(name === "codex" ? [{ say: "Half way." }] : []),
          { goal: "complete" },
          { say: "Served." },
        ],
      },
    };
    const { status, stderr, trials } = await evaluate(realHost(name, { files }), ["case.json", ...scripted]);
    assert.equal(status, 0, stderr + JSON.stringify(trials[0]?.checks));
  });

  test(`${name}: a vendor's error, a timeout and a missing login are not verdicts`, onRealHosts, async () => {
    const files = {
      "broken.json": { id: "broken", prompt: "Go." },
      "busy.json": { id: "busy", prompt: "Go." },
      "unserved.json": { id: "unserved", prompt: "Go.", mcpServers: { notes: { command: "false" } } },
      "slow.json": { id: "slow", prompt: "Go." },
      "script.json": {
        steps: [{ say: "Done." }],
        cases: {
          busy: { steps: [{ fail: "Later.", status: name === "claude" ? 529 : 429 }] },
          broken: { steps: [{ fail: "Out of order." }] },
          slow: { steps: [{ shell: "sleep 60" }] },
        },
      },
    };
    const host = realHost(name, { files });
    const broken = await evaluate(host, ["broken.json", ...scripted, "--codex-entrypoint=app-server"]);
    assert.equal(broken.status, 2);
    assert.match(broken.trials[0].diagnostic.message, /Out of order/);
    assert.equal(broken.trials[0].usage.inputTokens, null);
    const busy = await evaluate(host, ["busy.json", ...scripted, "--retries=1", "--retry-delay-ms=0"]);
    assert.deepEqual([busy.status, busy.trials[0].attempts?.length], [2, 1], busy.stderr);
    const slow = await evaluate(host, ["slow.json", ...scripted, `--${name}-timeout-ms=6000`]);
    assert.equal(slow.trials[0].usage.inputTokens, 100);
    assert.equal(slow.status, 2);
    assert.match(slow.trials[0].diagnostic.message, /timed out after 6000 ms/);
    const unserved = await evaluate(host, ["unserved.json", ...scripted, "--retries=0"]);
    assert.match(unserved.trials[0].diagnostic.message, /The host failed: .*MCP server/);
    const unsigned = await evaluate(host, ["slow.json"]);
    assert.equal(unsigned.status, 64);
    assert.match(unsigned.result.diagnostic.message, /has no login/);
    assert.equal((await evaluate(host, ["slow.json", "--dry"])).status, 0);
  });
}

// The last line succeeds once nothing is left in the test's namespace but its first process and this shell.
const KILL_THE_RUNNER = `"$@" & runner=$!
  until [ -e "$TMPDIR"/efg-trials-*/*/workspace/began ]; do kill -0 $runner || exit 2; sleep 0.05; done
  kill -9 $runner; wait
  for try in $(seq 100); do set -- /proc/[0-9]*; [ $# -le 2 ] && exit 0; sleep 0.05; done; exit 1`;

for (const [name, ...flags] of [["claude"], ["codex"], ["codex", "--codex-entrypoint=app-server"]]) {
  test(`${[name, ...flags].join(" ")}: kill -9 of the runner ends the host and its command`, onRealHosts, async () => {
    const host = realHost(name, { files: { "case.json": { id: "endless", prompt: "Go." } } });
    const run = [process.execPath, builtCli, "eval", "run", "case.json", "--host", name, ...flags];
    const steps = [{ shell: "touch began; sleep 20" }, { say: "Done." }];
    const ended = await host.run(["bash", "-c", KILL_THE_RUNNER, "bash", ...run], {
      steps,
      env: { OPENAI_API_KEY: SECRET },
    });
    assert.deepEqual([ended.status, ended.requests.length], [0, 1], ended.stderr);
  });
}

const MCP_SERVER = `require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [{ name: "find", description: "Finds a note.", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "The note says 42." }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;

for (const [name, model, mcpCall] of [
  ["claude", "sonnet", { tool: "mcp__notes__find", input: {} }],
  ["codex", CODEX_MODELS.direct, { tool: "find", namespace: "mcp__notes", input: {} }],
  ["codex", CODEX_MODELS.code, { tool: "exec", input: "text(await tools.mcp__notes__find({}));" }],
]) {
  test(`${name}, ${model}: every call is on record, /tmp lasts, grants work and turns are capped`, {
    skip: onRealHosts.skip || (repository.startsWith("/tmp/") && "a host that lies in /tmp gets no /tmp of its own"),
  }, async () => {
    const used = (id, configuration) => check("tool_used", { max: 1, ...configuration }, id);
    const files = {
      "server/main.cjs": MCP_SERVER,
      "cases.json": [
        {
          id: "calls",
          prompt: "Go.",
          networkHosts: ["127.0.0.1"],
          mcpServers: { notes: { command: "node", args: ["main.cjs"], folder: "server" } },
          checks: [
            check("shell", { run: "cat kept status", expectExact: "note\n404" }),
            check("regex", { pattern: "42" }),
            used("written", { pattern: "first draft" }),
            used("refused", { tool: "Bash", pattern: "touch /usr/x", before: { tool: "mcp__notes__find" } }),
          ],
        },
        { id: "endless", prompt: "Go.", maxTurns: 2, checks: [check("file", { path: "late", exists: false })] },
      ],
      "script.json": {
        steps: [
          { write: "draft.md", content: "first draft\n" },
          { shell: "echo note > /tmp/note; touch /usr/x" },
          // The scripted model's own port, which answers 404 to anything but its endpoint.
          {
            shell:
              "cp /tmp/note kept; curl -so /dev/null -w '%{http_code}' --noproxy '' http://127.0.0.1:18080 > status",
          },
          mcpCall,
          { say: "It is 42.", ifSeen: "The note says 42." },
        ],
        cases: { endless: { steps: [...Array(8).fill({ shell: "sleep 1" }), { shell: "touch late" }] } },
      },
    };
    const args = ["cases.json", ...scripted, "--model", model];
    const { status, stderr, trials, observed } = await evaluate(realHost(name, { files }), args, { steps: [] });
    const { calls } = observed(trials[0], "tool-calls");
    assert.equal(status, 0, stderr + JSON.stringify([trials.map(({ checks }) => checks), calls]));
    const refused = calls.find(({ input }) => input.command?.includes("/usr/x"));
    assert.deepEqual([refused.failed, /Read-only/.test(refused.output), trials[1].turnLimit], [true, true, 2]);
  });
}
