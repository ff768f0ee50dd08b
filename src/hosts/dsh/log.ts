// Reads the events of a DeepSeek Harness session, which are the same in its memory and in its files.
import { asPayload, listIn, type Payload, requireText, revived, textIn } from "../payload.ts";
import { contentIn, type Entry, LastMessage, neverRan, ranWith, type ThreadReader } from "../transcript.ts";
import { dshCall, dshResult, dshReturn, jobReport, startedJob } from "./tools.ts";

/** Marks the errors that are the guard's refusals, since the log has no flag for a call that never ran. */
export const REFUSAL_MARK = "Refused by Execution Fidelity Guard.\n";

const REJECTED = "Error: the user rejected tool ";
const NEVER_RAN = /^Error: (?:tool "[^"]*" requires approval|approval for tool |unknown tool |invalid arguments)/;
/** A kind of event with a slash, or a packed run of streamed text. */
const KNOWN_TYPE = /^session$|\/|-chunks$/;

/** A session that the user forked has a parent too, but no depth. */
export function isSubagent(header: Payload): boolean {
  return Number(header.delegationDepth) > 0 || header.origin === "subagent";
}

export function isTyped(message: Payload): boolean {
  return asPayload(message.source).kind === "user";
}

export class DshLog implements ThreadReader {
  private readonly lastMessage = new LastMessage();
  private readonly openCalls = new Map<string, { tool: string; input: unknown }>();
  private readonly jobs = new Map<string, { callId: string; output: string }>();
  private readonly cwd: string;
  private agentId: string | undefined;
  /** A fork begins with this many of its parent's events. */
  private inherited = 0;
  private isTurnNew = false;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  read(row: Payload, fallbackTime: number): Entry[] | undefined {
    if (Number(row.seq) < this.inherited) return [];
    const at = typeof row.time === "number" ? row.time : fallbackTime;
    const data = asPayload(row.data);
    switch (row.type) {
      case "session":
        this.agentId = isSubagent(row) ? textIn(row, "id") : undefined;
        this.inherited = Number(row.seedLength ?? 0);
        return [];
      case "turn/start":
        this.isTurnNew = true;
        return [];
      case "user/message":
        return this.readMessage(data, at);
      case "assistant/message": {
        const blocks = listIn(asPayload(data.message), "content");
        const texts = blocks.flatMap((block) => (block.type === "text" ? (textIn(block, "text") ?? []) : []));
        this.lastMessage.hold(blocks.some(({ type }) => type === "tool-call") ? undefined : texts.join("\n"), at);
        return [];
      }
      case "tool/call":
        return this.readCall(requireText(data, "callId"), data, at);
      case "tool/code-dispatch-start":
        return this.readCall(requireText(data, "subCallId"), data, at);
      case "tool/result":
        return listIn(asPayload(data.message), "content").flatMap((block) =>
          this.readResult(requireText(block, "toolCallId"), block, at),
        );
      case "tool/code-dispatch":
        return this.readResult(requireText(data, "subCallId"), data, at);
      case "turn/end":
        if (asPayload(data.reason).kind === "aborted") this.lastMessage.drop();
        return this.lastMessage.endTurn();
      default:
        return KNOWN_TYPE.test(String(row.type)) ? [] : undefined;
    }
  }

  finish(): Entry[] {
    return this.lastMessage.endTurn();
  }

  private readMessage(message: Payload, at: number): Entry[] {
    const text = contentIn(message, "content");
    const { plugin, form } = asPayload(message.source);
    const jobId = plugin === "tool-jobs" ? /^background job (\S+)/.exec(text)?.[1] : undefined;
    // A notice repeats the command, whose lines are not its output.
    const finished = this.readJob(jobId, text.slice(text.lastIndexOf("\n") + 1), at);
    const isPrompt = isTyped(message) || this.isTurnNew;
    this.isTurnNew = false;
    const ended = form === "notice" ? [] : this.lastMessage.endTurn();
    if (!isPrompt || this.agentId !== undefined) return [...ended, ...finished];
    return [...ended, { kind: "prompt", at, text, mayBeTyped: isTyped(message) }, ...finished];
  }

  private readCall(id: string, data: Payload, at: number): Entry[] {
    const [tool, input] = [requireText(data, "name"), revived(data.arguments)];
    const details = dshCall(tool, input, this.cwd);
    this.openCalls.set(id, { tool, input });
    return [{ kind: "call", at, id, agentId: this.agentId, ...details }];
  }

  private readResult(id: string, result: Payload, at: number): Entry[] {
    const call = this.openCalls.get(id);
    if (call === undefined) return [];
    this.openCalls.delete(id);
    const text = contentIn(result, "content");
    const isError = result.isError === true;
    if (isError && (text.startsWith(REJECTED) || text.startsWith(`Error: ${REFUSAL_MARK}`) || NEVER_RAN.test(text))) {
      return [{ kind: "result", at, id, ...neverRan(text.startsWith(REJECTED)) }];
    }
    const jobId = startedJob(text);
    if (jobId !== undefined) this.jobs.set(jobId, { callId: id, output: "" });
    const returned = isError ? {} : dshReturn(call.tool, call.input, text);
    const readJobId = call.tool === "job_output" && !isError ? textIn(asPayload(call.input), "job_id") : undefined;
    return [
      { kind: "result", at, id, ...ranWith(() => dshResult(call.tool, text, isError)), ...returned },
      ...this.readJob(readJobId, text, at),
    ];
  }

  /** A job's output comes in pieces. Each report of its end is a result, as a later one may bring the rest. */
  private readJob(jobId: string | undefined, text: string, at: number): Entry[] {
    const job = jobId === undefined ? undefined : this.jobs.get(jobId);
    if (job === undefined) return [];
    const { status, output: piece } = jobReport(text);
    job.output += piece;
    if (status === "running") return [];
    const { output } = job;
    return [{ kind: "result", at, id: job.callId, ...ranWith(() => ({ status, output, hasEnd: piece !== "" })) }];
  }
}
