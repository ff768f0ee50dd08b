// Talks JSON-RPC to `codex app-server`, which alone can record trust in hooks and pursue goals.
import { once } from "node:events";
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import * as z from "zod/mini";
import manifest from "../../../package.json" with { type: "json" };
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { HOST_COMMAND_TIMEOUT_MS, type HostCli } from "../install/host-cli.ts";

export interface AppServer {
  request<T>(method: string, params: object, result: z.ZodMiniType<T>): Promise<T>;
  /** The oldest notification of this kind that has not been taken yet. */
  notification<T>(method: string, params: z.ZodMiniType<T>): Promise<T>;
  hasWaiting(method: string): boolean;
}

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export async function withAppServer<T>(cli: HostCli, use: (server: AppServer) => Promise<T>): Promise<T> {
  const { bin, env, cwd, signal = AbortSignal.timeout(HOST_COMMAND_TIMEOUT_MS) } = cli;
  const child = spawn(bin, ["app-server"], { env, cwd, signal, stdio: ["pipe", "pipe", "ignore"] });
  const { stdin, stdout } = child;
  if (stdin === null || stdout === null) throw new Error("The app server has no pipes.");
  // A server that has failed or gone shows as the end of its output.
  const closed = once(child, "close").catch(() => {});
  stdin.on("error", () => {});
  const send = (message: Message) => stdin.write(`${JSON.stringify(message)}\n`);
  const server = connect(createInterface({ input: stdout }), send);
  try {
    const clientInfo = { name: "efg", version: manifest.version };
    await server.request("initialize", { clientInfo, capabilities: { experimentalApi: true } }, z.unknown());
    send({ method: "initialized" });
    return await use(server);
  } finally {
    stdin.end();
    await closed;
  }
}

function connect(output: AsyncIterable<string>, send: (message: Message) => void): AppServer {
  const lines = output[Symbol.asyncIterator]();
  const waiting: Message[] = [];
  let lastId = 0;

  async function take(isWanted: (message: Message) => boolean): Promise<Message> {
    const [known] = waiting.some(isWanted) ? waiting.splice(waiting.findIndex(isWanted), 1) : [];
    if (known !== undefined) return known;
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message: Message = JSON.parse(line.value);
      if (isWanted(message)) return message;
      waiting.push(message);
    }
    throw new UserError("`codex app-server` ended before it had answered.");
  }

  async function ask(method: string, params: object): Promise<unknown> {
    const id = ++lastId;
    send({ id, method, params });
    const { result, error } = await take((message) => message.id === id && message.method === undefined);
    if (error) throw new UserError(`Codex refused ${method}: ${error.message}`);
    return result;
  }

  return {
    request: async (method, params, result) => validated(result, await ask(method, params), `Codex's ${method}`),
    notification: async (method, params) =>
      validated(params, (await take((message) => message.method === method)).params, `Codex's ${method}`),
    hasWaiting: (method) => waiting.some((message) => message.method === method),
  };
}

const Hook = z.object({
  key: z.string(),
  pluginId: z.nullish(z.string()),
  enabled: z.boolean(),
  currentHash: z.string(),
  trustStatus: z.string(),
});
type Hook = z.infer<typeof Hook>;

const HookList = z.object({
  data: z.array(z.object({ hooks: z.array(Hook), warnings: z.optional(z.array(z.string())) })),
});

/** `warnings` say which hooks Codex has skipped, and why. */
export async function listHooks(server: AppServer): Promise<{ hooks: Hook[]; warnings: string[] }> {
  const { data } = await server.request("hooks/list", { cwds: [] }, HookList);
  return { hooks: data.flatMap(({ hooks }) => hooks), warnings: data.flatMap(({ warnings }) => warnings ?? []) };
}

/** Codex runs a hook only while config.toml holds its current hash. */
export async function trustHooks(server: AppServer, hooks: Hook[], forgottenKeys: string[] = []): Promise<void> {
  const edit = (key: string, value: object | null) => ({
    keyPath: `hooks.state.${JSON.stringify(key)}`,
    mergeStrategy: "replace",
    value,
  });
  const trusted = hooks.map(({ key, currentHash }) => edit(key, { trusted_hash: currentHash }));
  const edits = [...forgottenKeys.map((key) => edit(key, null)), ...trusted];
  if (edits.length > 0) await server.request("config/batchWrite", { edits }, z.unknown());
}
