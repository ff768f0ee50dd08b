// Chooses the reply to each request by following a script, one place in it for each agent.
import type { Dialect, ModelRequest, Moves, Reply } from "./dialect.ts";
import type { Step } from "./script.ts";

/** Code may give a step as a function, which is called when the model is asked for it. */
export type LiveStep = Step | ((request: ModelRequest) => Step | Promise<Step>);

type Conversation = AsyncGenerator<Reply, never, ModelRequest>;

export class Player {
  readonly #dialect: Dialect;
  readonly #conversations = new Map<string | undefined, Conversation>();
  /** Scripts whose agent has not called yet. Agents take them in the order that they were started. */
  readonly #waiting: LiveStep[][];

  constructor(dialect: Dialect, steps: LiveStep[]) {
    this.#dialect = dialect;
    this.#waiting = [steps];
  }

  async replyTo(request: ModelRequest): Promise<Reply> {
    if (request.from === "side") return { kind: "text", text: this.#dialect.sideReply };
    const conversation = this.#conversations.get(request.agentId) ?? this.#follow(this.#waiting.shift() ?? [], request);
    this.#conversations.set(request.agentId, conversation);
    return (await conversation.next(request)).value;
  }

  async *#follow(steps: LiveStep[], first: ModelRequest): Conversation {
    let request = first;
    // A host may ask again after the last step, and the model then repeats what it last said.
    let lastWords = "The script has ended.";
    for (const entry of steps) {
      const step = typeof entry === "function" ? await entry(request) : entry;
      if (!applies(step, request)) continue;
      if ("say" in step) lastWords = step.say;
      if ("subagent" in step) this.#waiting.push(step.steps);
      const moves = this.#movesOf(step, request);
      for (let move = moves.next(); !move.done; move = moves.next(request)) request = yield move.value;
    }
    while (true) yield { kind: "text", text: lastWords };
  }

  *#movesOf(step: Step, request: ModelRequest): Moves {
    if ("say" in step) yield { kind: "text", text: step.say };
    // Hosts try again after an error, so the failure must last.
    else if ("fail" in step) while (true) yield { kind: "failure", message: step.fail, status: step.status ?? 400 };
    else if ("tool" in step) yield { kind: "call", name: step.tool, namespace: step.namespace, input: step.input };
    else yield* this.#dialect.perform(step, request);
  }
}

function applies({ ifSeen, unlessSeen }: Step, { seen }: ModelRequest): boolean {
  if (ifSeen !== undefined && !seen.includes(ifSeen)) return false;
  return unlessSeen === undefined || !seen.includes(unlessSeen);
}
