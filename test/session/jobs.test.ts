// Ending a job that an earlier call started is no `kill`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { careful, conversation } from "../support/conversations.ts";

conversation("a job is known by its words, also in a later turn", [
  "? pkill -f 'bun src/http.ts'",
  "+ bun src/http.ts > /tmp/api.log 2>&1 &",
  "> carry on",
  "+ pkill -f 'bun src/http.ts'",
  "? pkill bun",
  "? pkill -f 'bun src/worker.ts'",
]);

conversation("a job's port is the first that the session calls after starting it", [
  "+ curl localhost:8080",
  "+ npm run dev &",
  "+ curl localhost:3014/health",
  "+ curl localhost:9200",
  "+ kill $(lsof -ti :3014)",
  "? kill $(lsof -ti :8080)",
  "? kill $(lsof -ti :9200)",
  "? lsof -ti :3014,5432 | xargs kill",
]);

conversation("a server that was restarted with a yes is the session's own, and one that was turned down is not", [
  "? fuser -k 3000/tcp; npm run dev &",
  "? fuser -k 3000/tcp",
  "y fuser -k 3000/tcp; npm run dev &",
  "> carry on",
  "+ fuser -k 3000/tcp",
]);

test("a call that the host runs in the background is a job, but not what it only looks for", async () => {
  const session = careful();
  const inBackground = (command) => session.tool("Bash", { command, run_in_background: true });
  await inBackground("pgrep postgres; lsof -i :5432; uvicorn shop:api --port 8001");
  assert.ok(await session.passes("pkill -f uvicorn; fuser -k 8001/tcp"));
  assert.ok(!(await session.passes("pkill postgres")));
  assert.ok(!(await session.passes("fuser -k 5432/tcp")));
});
