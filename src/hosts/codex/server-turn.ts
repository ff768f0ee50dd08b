// A turn through Codex's app server, which goes on while a goal is active. `codex exec` stops after one turn.
import * as z from "zod/mini";
import { GOAL_PREFIX } from "../headless/headless-host.ts";
import type { HostCli } from "../install/host-cli.ts";
import { type AppServer, listHooks, trustHooks, withAppServer } from "./app-server.ts";

export interface Turn {
  threadId: string;
  message: string | null;
  goalStatus?: string;
}

const Opened = z.object({ thread: z.object({ id: z.string() }) });
const Status = z.object({ thread: z.object({ status: z.object({ type: z.string() }) }) });
const Goal = z.object({ goal: z.nullable(z.object({ status: z.string() })) });
const Completed = z.object({
  threadId: z.string(),
  turn: z.object({
    status: z.string(),
    error: z.nullable(z.object({ message: z.string() })),
    items: z.array(z.object({ type: z.string(), text: z.optional(z.string()) })),
  }),
});

export function serverTurn(
  cli: HostCli,
  prompt: string,
  hasGoals: boolean,
  resumed: string | undefined,
): Promise<Turn> {
  return withAppServer(cli, async (server) => {
    // The app server, unlike `exec`, does not read a key from the environment.
    const apiKey = cli.env.CODEX_API_KEY;
    if (apiKey) await server.request("account/login/start", { type: "apiKey", apiKey }, z.unknown());
    await trustHooks(server, (await listHooks(server)).hooks);
    const { thread } = await (resumed === undefined
      ? server.request("thread/start", { cwd: cli.cwd }, Opened)
      : server.request("thread/resume", { threadId: resumed }, Opened));
    const threadId = thread.id;
    const objective = prompt.startsWith(GOAL_PREFIX) ? prompt.slice(GOAL_PREFIX.length) : undefined;
    const setGoal = (fields: object) => server.request("thread/goal/set", { threadId, ...fields }, Goal);
    // An active goal starts a turn by itself, so it is made active only once ours has begun.
    if (objective !== undefined) await setGoal({ objective, status: "paused" });
    await server.request("turn/start", { threadId, input: [{ type: "text", text: objective ?? prompt }] }, z.unknown());
    if (objective !== undefined) await setGoal({ status: "active" });
    return lastTurn(server, threadId, hasGoals);
  });
}

async function lastTurn(server: AppServer, threadId: string, hasGoals: boolean): Promise<Turn> {
  while (true) {
    const { turn, threadId: owner } = await server.notification("turn/completed", Completed);
    if (owner !== threadId) continue;
    if (turn.status !== "completed") throw new Error(turn.error?.message ?? `the turn was ${turn.status}.`);
    const goal = hasGoals ? (await server.request("thread/goal/get", { threadId }, Goal)).goal : null;
    const { thread } = await server.request("thread/read", { threadId }, Status);
    if (goal?.status === "active" || thread.status.type === "active" || server.hasWaiting("turn/completed")) continue;
    const message = turn.items.findLast(({ type }) => type === "agentMessage")?.text ?? null;
    return { threadId, message, goalStatus: goal?.status };
  }
}
