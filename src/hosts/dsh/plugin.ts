// The guard inside DeepSeek Harness's own process: turns the host's events into hook events, and acts on the answers.
// Nothing here may throw or reject, as either ends the host's run.
import { randomUUID } from "node:crypto";
import { messageOf } from "../../formats/user-error.ts";
import type { Answer } from "../host-event.ts";
import { PLUGIN_NAME } from "../install/installer.ts";
import { asPayload, type Payload } from "../payload.ts";
import { contentIn } from "../transcript.ts";
import { isSubagent, isTyped } from "./log.ts";

interface Session {
  header: { id: string; cwd?: string; parentSession?: string };
  events: Payload[];
  append(type: string, data: Payload, options: { surfaceOp: "append" }): unknown;
}

interface Agent {
  session: Session;
  /** Adds a message to the next step. */
  inject(message: Payload): void;
  /** The same, and wakes the agent. */
  steer(message: Payload): void;
}

interface Execution {
  name: string;
  arguments: unknown;
  callId: string;
  agent?: Agent;
}

type Step = { agent: Agent; messages: Payload[]; step: number };
type StepDecision = { kind: string; messages?: Payload[] };
type CallDecision = { kind: "allow" | "deny" | "ask"; reason?: string };

/** The part of the host's plugin context that the guard uses. */
export interface Context {
  on<Args extends unknown[]>(event: string, listener: (...args: Args) => unknown, options: { prepend: true }): void;
  get(service: "sessions"): { get(id: string): Session | undefined } | undefined;
  get(service: "approval"): { effectivePolicy(session: Session): string } | undefined;
  get(service: "apiProxy"): object | undefined;
  get(service: "launchEnvironment"): { get(name: string): { source: string } | undefined } | undefined;
}

export type Guard = (payload: Payload, env: NodeJS.ProcessEnv) => Promise<Answer>;

/** The guard counts its own send-backs. This holds when it cannot, as the host has no limit. */
const MAX_SEND_BACKS = 4;
const MAX_SUMMARY_LENGTH = 120;

export function guardHost(context: Context, guard: Guard): void {
  const plugin = new Plugin(context, guard);
  // First, since a listener that answers without calling `next` hides the event from those after it.
  const on = <Args extends unknown[]>(event: string, listener: (...args: Args) => unknown) =>
    context.on(event, listener, { prepend: true });

  on("agent/pre-step", async (step: Step, next: () => Promise<StepDecision>) => {
    const decision = await next();
    if (decision.messages === undefined) return decision;
    const added = await plugin.safely(() => plugin.beforeStep(step));
    return { ...decision, messages: [...decision.messages, ...(added ?? [])] };
  });
  on("tools/pre-execute", async (call: Execution, next: () => Promise<CallDecision>) => {
    const others = await next();
    return others.kind === "deny" ? others : ((await plugin.safely(() => plugin.beforeCall(call))) ?? others);
  });
  // Unlike `tools/post-execute`, this fires only for a call that runs.
  on("tools/execute", async (call: Execution, next: () => Promise<Payload>) => {
    const result = await next();
    await plugin.safely(() => plugin.afterCall(call, result));
    return result;
  });
  on("agent/turn-stopping", ({ agent }: { agent: Agent }) => plugin.safely(() => plugin.endTurn(agent)));
  on("session/event", (session: Session, event: Payload) => plugin.safely(() => plugin.noteEvent(session, event)));
  on("agent/disposed", ({ agent }: { agent: Agent }) => plugin.safely(() => plugin.endSession(agent)));
}

class Plugin {
  private readonly context: Context;
  private readonly guard: Guard;
  /** Absent until a session's first step. */
  private readonly phases = new WeakMap<Session, "briefed" | "compacted">();
  private readonly sendBacks = new WeakMap<Session, number>();
  /** The main session of each subagent that is in a turn. */
  private readonly runningSubagents = new Map<Session, Session>();
  private readonly faults = new Set<string>();
  private env: NodeJS.ProcessEnv | undefined;

  constructor(context: Context, guard: Guard) {
    this.context = context;
    this.guard = guard;
  }

  async safely<Value>(act: () => Value | Promise<Value>): Promise<Value | undefined> {
    try {
      return await act();
    } catch (error) {
      const fault = `Execution Fidelity Guard: an event was not checked. Run \`efg doctor\`. ${messageOf(error)}`;
      if (!this.faults.has(fault)) console.error(fault);
      this.faults.add(fault);
      return undefined;
    }
  }

  /** The host does not wait for listeners of `agent/session-start`, so a session starts at its first step. */
  async beforeStep({ agent: { session }, messages, step }: Step): Promise<Payload[]> {
    const answers: Answer[] = [];
    const phase = this.phases.get(session);
    this.phases.set(session, "briefed");
    if (phase !== "briefed") {
      const source = phase === "compacted" ? "compact" : "startup";
      answers.push(await this.send(isSubagent(session.header) ? "SubagentStart" : "SessionStart", session, { source }));
    }
    const typed = messages.filter(isTyped);
    // A goal, a schedule or a finished job can begin a turn too.
    for (const message of typed.length === 0 && step === 1 ? messages.slice(0, 1) : typed) {
      const fields = { prompt: contentIn(message, "content"), is_typed: isTyped(message) };
      answers.push(await this.send("UserPromptSubmit", session, fields));
    }
    return answers.flatMap(messagesFor);
  }

  async beforeCall(call: Execution): Promise<CallDecision | undefined> {
    if (call.agent === undefined) return undefined;
    const { session } = call.agent;
    const answer = await this.send("PreToolUse", session, { ...callFields(call), can_ask: this.hasDialog(session) });
    for (const message of messagesFor(answer)) call.agent.inject(message);
    if (answer.refuse !== undefined) return { kind: "deny", reason: answer.refuse };
    return answer.ask === undefined ? undefined : { kind: "ask", reason: answer.ask };
  }

  async afterCall(call: Execution, result: Payload): Promise<void> {
    if (call.agent === undefined) return;
    const fields = { ...callFields(call), tool_response: contentIn(result, "content"), is_error: result.isError };
    const answer = await this.send("PostToolUse", call.agent.session, fields);
    for (const message of messagesFor(answer)) call.agent.inject(message);
  }

  async endTurn(agent: Agent): Promise<void> {
    const { session } = agent;
    if (isSubagent(session.header)) return void (await this.send("SubagentStop", session));
    const sendBacks = this.sendBacks.get(session) ?? 0;
    const { refuse, toUser } = await this.send("Stop", session, {
      events: session.events,
      stop_hook_active: sendBacks > 0,
      has_running_subagent: [...this.runningSubagents.values()].includes(session),
    });
    // An injected message would keep the turn going.
    if (toUser !== undefined) session.append("user/message", notice(toUser), { surfaceOp: "append" });
    if (refuse === undefined || sendBacks >= MAX_SEND_BACKS) return;
    this.sendBacks.set(session, sendBacks + 1);
    agent.steer(message(refuse));
  }

  noteEvent(session: Session, { type, data }: Payload): void {
    if (type === "turn/start" && isSubagent(session.header)) this.runningSubagents.set(session, this.mainOf(session));
    if (type === "turn/end") {
      this.runningSubagents.delete(session);
      this.sendBacks.delete(session);
    }
    const wasCompacted = type === "compaction/end" && asPayload(data).error === undefined;
    if (wasCompacted && this.phases.has(session)) this.phases.set(session, "compacted");
  }

  async endSession({ session }: Agent): Promise<void> {
    if (this.phases.has(session) && !isSubagent(session.header)) await this.send("SessionEnd", session);
  }

  private async send(name: string, session: Session, fields: Payload = {}): Promise<Answer> {
    const { header } = session;
    const source = {
      session_id: this.mainOf(session).header.id,
      agent_id: isSubagent(header) ? header.id : undefined,
      cwd: header.cwd ?? process.cwd(),
    };
    this.env ??= this.usersEnvironment();
    const answer = await this.guard({ hook_event_name: name, ...source, ...fields }, this.env);
    if (answer.toUser !== undefined) console.error(answer.toUser);
    return answer;
  }

  private mainOf(session: Session): Session {
    const { header } = session;
    if (!isSubagent(header) || header.parentSession === undefined) return session;
    const parent = this.context.get("sessions")?.get(header.parentSession);
    return parent ? this.mainOf(parent) : { ...session, header: { id: header.parentSession } };
  }

  /** Only the web interface has one. Without it an ask is refused, and the model is not told the question. */
  private hasDialog(session: Session): boolean {
    const mayAsk = this.context.get("approval")?.effectivePolicy(session) === "ask";
    return mayAsk && !isSubagent(session.header) && this.context.get("apiProxy") !== undefined;
  }

  /** The host loads the project's `.env` into its process, where `EFG_MODE=off` would lift the user's own limits. */
  private usersEnvironment(): NodeJS.ProcessEnv {
    const launch = this.context.get("launchEnvironment");
    return Object.fromEntries(
      Object.entries(process.env).filter(([key]) => launch?.get(key)?.source !== "project-env"),
    );
  }
}

function callFields(call: Execution): Payload {
  return { tool_name: call.name, tool_input: call.arguments, tool_use_id: call.callId };
}

function messagesFor({ toModel, toUser }: Answer): Payload[] {
  if (toUser === undefined) return toModel === undefined ? [] : [message(toModel)];
  // The model reads a notice too.
  return toModel?.includes(toUser) ? [notice(toModel)] : [notice(toUser), ...messagesFor({ toModel })];
}

function message(text: string, form: Payload = {}): Payload {
  const source = { kind: "plugin", plugin: PLUGIN_NAME, ...form };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}

/** The web interface shows its summary in the conversation. */
function notice(text: string): Payload {
  return message(text, { form: "notice", summary: text.replaceAll("\n", " ").slice(0, MAX_SUMMARY_LENGTH) });
}
