// Talks JSON-RPC to `codex app-server`, which alone can list hooks and record trust in them.
import { once } from "node:events";
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import type * as z from "zod/mini";
import manifest from "../../../package.json" with { type: "json" };
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { HOST_COMMAND_TIMEOUT_MS, type HostCli } from "../install/host-cli.ts";

export type Request = <T>(method: string, params: object, schema: z.ZodMiniType<T>) => Promise<T>;

export async function withAppServer<T>({ bin, env, cwd }: HostCli, use: (request: Request) => Promise<T>): Promise<T> {
  const server = spawn(bin, ["app-server"], {
    env,
    cwd,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: HOST_COMMAND_TIMEOUT_MS,
  });
  const closed = once(server, "close");
  const { stdin, stdout } = server;
  if (stdin === null || stdout === null) throw new Error("The app server has no pipes.");
  // A server that has gone shows as the end of its output.
  stdin.on("error", () => {});
  const lines = createInterface({ input: stdout })[Symbol.asyncIterator]();
  let lastId = 0;

  async function send(method: string, params: object): Promise<unknown> {
    const id = ++lastId;
    stdin?.write(`${JSON.stringify({ id, method, params })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value);
      if (message.id !== id || "method" in message) continue;
      if (message.error) throw new UserError(`Codex refused ${method}: ${message.error.message}`);
      return message.result;
    }
    throw new UserError(`\`${bin} app-server\` ended before it answered ${method}.`);
  }

  try {
    await send("initialize", {
      clientInfo: { name: "efg", version: manifest.version },
      capabilities: { experimentalApi: true },
    });
    stdin.write(`${JSON.stringify({ method: "initialized" })}\n`);
    return await use(async (method, params, schema) =>
      validated(schema, await send(method, params), `Codex's ${method}`),
    );
  } finally {
    stdin.end();
    await closed;
  }
}
