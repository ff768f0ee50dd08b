// What a case may be granted beyond the sandbox.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { aCase, adapter, project } from "../support/evaluation.ts";
import { writeFiles } from "../support/scratch.ts";

test("a command reaches the hosts granted to its case, and no others", async (t) => {
  const server = createServer((_, response) => response.end("reached"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const curl = (options) => `curl -sf ${options} http://127.0.0.1:${server.address().port} || printf refused`;
  // Through the proxy plainly and in a tunnel, as for HTTPS, then around it.
  const commands = [curl("--noproxy ''"), curl("--noproxy '' --proxytunnel"), curl("--noproxy '*'")];
  const answerWith = async (networkHosts) => {
    const { evidence } = await project({
      "case.json": aCase({ networkHosts, checks: [] }),
      "adapter.mjs": adapter(`return say((await request.exec(${JSON.stringify(commands.join("; echo; "))})).stdout);`),
    }).run();
    return evidence.finalMessage.split("\n");
  };
  assert.deepEqual(await answerWith(["127.0.0.1"]), ["reached", "reached", "refused"]);
  assert.deepEqual(await answerWith(["localhost"]), ["refused", "refused", "refused"]);
});

test("an MCP server starts in a copy of its folder, inside the sandbox", async () => {
  const script = 'cat own.txt; echo "$WORD"; cat "$PROJECT/case.json" || echo hidden';
  const here = project({
    "server/own.txt": "own\n",
    "adapter.mjs": adapter(`const { command, args } = request.mcpServers.notes;
      return say(String((await import("node:child_process")).execFileSync(command, args)));`),
  });
  const notes = { command: "sh", args: ["-c", script], env: { WORD: "given", PROJECT: here.root }, folder: "server" };
  writeFiles(here.root, { "case.json": aCase({ mcpServers: { notes }, checks: [] }) });
  assert.equal((await here.run()).evidence.finalMessage, "own\ngiven\nhidden\n");
});
