// Plays a person at `dsh web`, through the requests that its page makes. It runs beside the host, on its Node.
// The argument is JSON: { preset?, turns: [{ prompt, dialog?, answer? }] }. It prints what the page was sent.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";

const ADDRESS = "127.0.0.1:18081";
const { preset, turns } = JSON.parse(process.argv[2]);

const host = spawn("dsh", ["web", "--no-open", "--port", ADDRESS.split(":")[1]], {
  stdio: ["ignore", "pipe", "inherit"],
});
host.on("exit", () => process.exit(1));
await once(host.stdout, "data");

async function post(path, body) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await fetch(`http://${ADDRESS}/api/${path}`, request)).json();
}

async function call(method, payload) {
  const { result } = await post(method, { type: "client-request", rpcId: randomUUID(), method, payload });
  if (!result.ok) throw new Error(JSON.stringify(result));
  return result.value;
}

const socket = new WebSocket(`ws://${ADDRESS}/api/events.mux`);
await once(socket, "open");
const { sessionId } = await call("session.create", { cwd: process.cwd(), agentPreset: preset });
const frames = [];

for (const { prompt, dialog, answer } of turns) {
  const { promise: ended, resolve } = Promise.withResolvers();
  socket.onmessage = ({ data }) => {
    const { rpcId, payload } = JSON.parse(data);
    const respond = (value) =>
      post("respond", { type: "client-response", rpcId, result: { ok: true, value: { sessionId, ...value } } });
    frames.push(payload);
    if (payload.type === "approval/requested") respond({ approvalId: payload.approvalId, outcome: dialog });
    if (payload.type === "question/requested") respond({ answer: { answers: [answer] } });
    if (payload.sessionId === sessionId && payload.event?.type === "turn/end") resolve();
  };
  const code = [...JSON.stringify(frames).matchAll(/efg approve ([A-Z0-9-]+)/g)].at(-1)?.[1];
  const content = [{ type: "text", text: prompt.replace("CODE", code) }];
  await call("session.prompt", { sessionId, mode: "queue", content });
  await ended;
}

host.removeAllListeners("exit").kill();
await once(host, "exit");
process.stdout.write(JSON.stringify(frames), () => process.exit());
