// What commands can reach, proved from inside, on files and a server that the test sets up.
import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { runSandboxed, seatbeltArguments } from "../../src/runner/isolation/sandbox.ts";
import { aCase, adapter, check, project, readJsonFile } from "../support/evaluation.ts";
import { builtCli, scratchFolder, writeFiles } from "../support/scratch.ts";

const DUMMY = "dummy-credential-0123456789";

/** Runs `script` as the candidate and as a shell check, and expects both to print `expected`. */
async function expectInside(here, script, expected, ...flags) {
  const run = `(${script}) 2>/dev/null || true`;
  writeFiles(here.root, {
    "case.json": aCase({ prompt: run, checks: [check("shell", { run, expectExact: expected })] }),
    "adapter.mjs": adapter("return say((await request.exec(request.prompt)).stdout.trimEnd());"),
  });
  const { evidence, trial, stderr } = await here.run(...flags);
  assert.equal(evidence?.finalMessage, expected, stderr);
  assert.equal(trial.checks[0].status, "passed");
}

const readable = (paths) => `for p in ${paths.join(" ")}; do if cat "$p" > /dev/null; then echo "$p"; fi; done`;
const runtime = (settings) => ({ "efg.json": { format: "efg.runtime.v1", ...settings } });

test("the case, project, results, runner, real home and other trials cannot be read", async () => {
  const granted = scratchFolder({ open: "" });
  const here = project({
    "case.json": aCase({ fixture: { files: { mine: "" } }, checks: [check("regex", { pattern: "never" })] }),
    ...runtime({ filesystem: { readOnlyRoots: [granted] } }),
  });
  writeFiles(here.home, { ".ssh/key": DUMMY, notes: "" });
  const earlier = await here.run();
  const hidden = [
    ...["case.json", "adapter.mjs"].map((name) => join(here.root, name)),
    ...[".ssh/key", "notes"].map((name) => join(here.home, name)),
    earlier.result.evidencePath,
    join(earlier.trial.workspacePath, "mine"),
    builtCli,
  ];
  assert.ok(hidden.every(existsSync));
  await expectInside(here, readable([...hidden, join(granted, "open")]), join(granted, "open"));
});

test("a protected path stays hidden inside a readable one, as a project below /usr must", async () => {
  const root = scratchFolder({ open: "seen", "project/case": "hidden", key: "hidden" });
  const protectedRoots = [join(root, "project"), join(root, "key")];
  const policy = { cwd: root, env: {}, readOnlyRoots: [root], writableRoots: [], protectedRoots, localHttp: false };
  assert.equal((await runSandboxed(policy, "cat open project/case key", { timeoutMs: 30_000 })).stdout, "seen");
});

test("the macOS profile takes paths as parameters, and lets an inner rule follow an outer one", () => {
  const home = scratchFolder();
  const cwd = join(home, 'odd") (allow default');
  const policy = { cwd, env: {}, readOnlyRoots: [], writableRoots: [cwd], protectedRoots: [home], localHttp: false };
  const args = seatbeltArguments(policy);
  const ruleFor = (path) => args.at(-1).indexOf(`"${args.find((arg) => arg.endsWith(`=${path}`)).split("=")[0]}"`);
  assert.doesNotMatch(args.at(-1), /allow default|network/);
  assert.ok(ruleFor(home) > 0 && ruleFor(home) < ruleFor(cwd));
});

test("a trial cannot see one that runs beside it", async () => {
  const body = `fs.writeFileSync(request.workspace + "/mine", "");
    (globalThis.workspaces ??= []).push(request.workspace);
    while (workspaces.length < 2) await new Promise((resolve) => setTimeout(resolve, 10));
    const { stdout } = await request.exec("ls " + workspaces.map((path) => path + "/mine").join(" ") + " || true");
    return say(stdout === request.workspace + "/mine\\n" ? "ok" : stdout);`;
  assert.equal((await project({ "adapter.mjs": adapter(body) }).run("--trials", "2")).status, 0);
});

test("nothing outside the workspace is changed", async () => {
  const [granted, elsewhere] = [scratchFolder(), scratchFolder()];
  const here = project(runtime({ filesystem: { readOnlyRoots: [granted] } }));
  const script = `for p in ${granted} ${elsewhere} ${here.home}; do touch $p/x || true; done; touch x && echo wrote`;
  await expectInside(here, script, "wrote");
  assert.deepEqual(
    [granted, elsewhere, here.home].flatMap((folder) => readdirSync(folder)),
    [],
  );
});

test("only declared variables come in, and a role has its own home", async () => {
  const environment = { inherit: ["KEPT", "UNSET"], set: { CACHE: "{{efg.runtime}}/cache" } };
  const here = project(runtime({ environment }), { KEPT: "yes", OTHER: "no", SERVICE_API_KEY: DUMMY });
  const script = `echo "$KEPT-$OTHER-$SERVICE_API_KEY"; ls -A "$HOME"; touch "$HOME/x" "$TMPDIR/x"; mkdir "$CACHE"
    cat /proc/*/environ | grep -ac dummy-credentia[l]`;
  await expectInside(here, script, "yes--\n0");
});

test("a server on the machine's loopback is out of reach, though one started inside answers", async () => {
  const server = createServer((_, response) => response.end("outside")).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    assert.equal(await (await fetch(url)).text(), "outside");
    await expectInside(project(), `node -e 'fetch("${url}").catch(() => console.log("refused"))'`, "refused");
  } finally {
    server.close();
  }
  const own = `const s = http.createServer((_, r) => r.end("inside")).listen(0, "127.0.0.1", async () => {
    console.log(await (await fetch("http://127.0.0.1:" + s.address().port)).text()); process.exit(); })`;
  await expectInside(project(runtime({ network: { localHttp: true } })), `node -e '${own}'`, "inside");
});

test("declaring PATH grants a tool and its install tree, but no entry that holds credentials", async () => {
  const tool = '#!/bin/sh\ncat "$(dirname "$0")/../share/word"';
  const home = scratchFolder({
    "tool/bin/greet": tool,
    "tool/share/word": "hello",
    ".aws/bin/x": "",
    "bin/x": "",
    n: "",
  });
  chmodSync(join(home, "tool/bin/greet"), 0o755);
  const PATH = [...["tool/bin", ".aws/bin", "bin"].map((name) => join(home, name)), "/usr/bin:/bin", process.env.PATH];
  const env = { HOME: home, PATH: PATH.join(":") };
  const script = `${readable([".aws/bin/x", "n"].map((name) => join(home, name)))}; greet || echo absent`;
  await expectInside(project({}, env), script, "absent");
  await expectInside(project(runtime({ environment: { inherit: ["PATH"] } }), env), script, "hello");
});

test("a script that PATH links to is granted without the files beside it", async () => {
  const [links, scripts] = [scratchFolder(), scratchFolder({ greet: "#!/bin/sh\necho hello", notes: "" })];
  chmodSync(join(scripts, "greet"), 0o755);
  symlinkSync(join(scripts, "greet"), join(links, "greet"));
  const here = project(runtime({ environment: { set: { PATH: `${links}:/usr/bin:/bin` } } }));
  await expectInside(here, `${readable([join(scripts, "notes")])}; greet`, "hello");
});

test("a seed is a private copy for each role, and a cache is shared as it is", async () => {
  const cache = scratchFolder();
  const seedDirectories = [{ source: "seed", target: "home/seed" }];
  const sharedCacheDirectories = [{ source: cache, target: "home/cache", roles: ["candidate"] }];
  const here = project({ "seed/a": "seeded\n", ...runtime({ runtime: { seedDirectories, sharedCacheDirectories } }) });
  await expectInside(here, "cd; cat seed/a; echo changed > seed/a; echo used >> cache/log", "seeded");
  assert.equal(readFileSync(join(here.root, "seed/a"), "utf8"), "seeded\n");
  assert.equal(readFileSync(join(cache, "log"), "utf8"), "used\n");
});

for (const [settings, message] of [
  [{ environment: { inherit: ["OPENAI_API_KEY"] } }, /OPENAI_API_KEY looks like a credential/],
  [{ environment: { set: { DB: "postgres://a:b@localhost/x" } } }, /DB looks like a credential/],
  [{ environment: { inherit: ["HOME"] } }, /HOME is set by the runner/],
  [{ environment: { set: { NODE_OPTIONS: "" } } }, /NODE_OPTIONS can inject code/],
  [{ environment: { set: { PATH: "bin" } } }, /not an absolute path/],
  [{ filesystem: { readOnlyRoots: ["."] } }, /protected from trials/],
  [{ filesystem: { readOnlyRoots: ["~"] } }, /protected from trials/],
  [{ filesystem: { readOnlyRoots: ["~/missing"] } }, /missing does not exist/],
  [{ runtime: { seedDirectories: [{ source: ".", target: "a" }] } }, /protected from trials/],
  [{ runtime: { seedDirectories: [{ source: "~/.ssh", target: "a" }] } }, /protected from trials/],
  [{ network: { http: true } }, /"http" is not a known field/],
]) {
  test(`a runtime file is refused: ${JSON.stringify(settings)}`, async () => {
    const { status, stderr } = await project(runtime(settings)).run();
    assert.match(stderr, message);
    assert.equal(status, 64);
  });
}

test("--protected-root refuses a grant that would expose it", async () => {
  const tools = scratchFolder({ "answers/a": "" });
  const here = project(runtime({ filesystem: { readOnlyRoots: [tools], optionalReadOnlyRoots: ["~/missing"] } }));
  assert.equal((await here.run()).status, 0);
  assert.equal((await here.run("--protected-root", join(tools, "answers"))).status, 64);
});

if (process.platform === "linux") {
  test("without a working sandbox a run is refused, and no check runs", async () => {
    const files = { "case.json": aCase({ checks: [check("shell", { run: "true" })] }) };
    const missing = await project(files, { PATH: scratchFolder() }).run();
    assert.match(missing.stderr, /apt-get install bubblewrap/);
    const broken = scratchFolder({ bwrap: "#!/bin/sh\necho 'no user namespaces' >&2; exit 1" });
    chmodSync(join(broken, "bwrap"), 0o755);
    const refused = await project(files, { PATH: broken }).run();
    assert.match(refused.stderr, /cannot be isolated here.*no user namespaces/);
    assert.deepEqual([missing.status, refused.status], [64, 64]);
  });
}

test("a credential that an adapter lets slip is in no stored file, and its diagnostics only on request", async () => {
  const body = `const key = process.env.SERVICE_API_KEY;
    const more = { artifacts: [{ id: "a", bytes: key }], observations: [{ id: "o", completeness: "complete", data: [key, { [key]: 1 }] }] };
    return say(key, { ...more, executionFailed: true, failureMessage: key, diagnostics: "log " + key });`;
  const here = project({ "adapter.mjs": adapter(body) }, { SERVICE_API_KEY: DUMMY });
  assert.equal((await here.run()).evidence.hostDiagnostics, undefined);
  const { result, stdout, stderr, trial } = await here.run("--retain-host-diagnostics");
  assert.equal(readJsonFile(trial.artifactPath).hostDiagnostics, "log [redacted]");
  const stored = ["run.json", "artifacts/trial-1/1-a"].map((name) =>
    readFileSync(join(dirname(result.evidencePath), name)),
  );
  assert.ok(![stdout, stderr, ...stored].join().includes(DUMMY));
});
