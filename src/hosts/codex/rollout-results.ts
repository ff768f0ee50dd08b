// How the calls in a rollout ended.
import type { ToolResult } from "../../effects/tool-call.ts";
import { readToolResponse } from "../hook-protocol.ts";
import { asPayload, type Payload, requireText, textIn } from "../payload.ts";
import { contentIn } from "../transcript.ts";
import { commandResult } from "./results.ts";
import { argumentsOf } from "./rollout-calls.ts";

const OUTPUT_FOLLOWS = /^Output:\r?\n?/m;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;
const STILL_RUNNING = /^Process running with session ID (\d+)/m;
const NEVER_RAN = /^(?:apply_patch verification failed|.{0,60}(?:rejected by user|blocked by PreToolUse hook))/;

/** Codex's own lines come first and are short. */
const MAX_HEADER_LENGTH = 400;

export function itemResult(item: Payload): ToolResult | undefined {
  if (item.status === "declined") return undefined;
  if (item.type === "CommandExecution") return commandResult(item);
  return readToolResponse(item.result, item.status === "failed" ? "failed" : "succeeded");
}

/** Reads the text that answers a request. A long command is answered in pieces, one for each time that it is polled. */
export class RequestOutputs {
  /** The process that each open poll asks about. */
  private readonly polls = new Map<string, string>();
  private readonly processes = new Map<string, { id: string; output: string }>();

  isPoll(request: Payload): boolean {
    if (request.name !== "write_stdin") return false;
    this.polls.set(requireText(request, "call_id"), JSON.stringify(argumentsOf(request).session_id));
    return true;
  }

  read(answer: Payload): { id: string; readResult(): ToolResult | undefined } {
    const answered = requireText(answer, "call_id");
    const text = contentIn(answer, "output") || contentIn(asPayload(answer.output), "content");
    const start = OUTPUT_FOLLOWS.exec(text.slice(0, MAX_HEADER_LENGTH));
    if (start === null) return { id: answered, readResult: () => resultWithoutHeader(text) };

    const polled = this.polls.get(answered) ?? "";
    const earlier = this.processes.get(polled);
    this.polls.delete(answered);
    this.processes.delete(polled);
    const header = text.slice(0, start.index);
    const id = earlier?.id ?? answered;
    const output = (earlier?.output ?? "") + text.slice(start.index + start[0].length);
    const process = STILL_RUNNING.exec(header)?.[1];
    if (process !== undefined) this.processes.set(process, { id, output });
    const exitCode = EXIT_CODE.exec(header)?.[1];
    const result = commandResult({ aggregated_output: output, exit_code: exitCode && Number(exitCode) });
    return { id, readResult: () => (process === undefined ? result : { ...result, status: "running" }) };
  }
}

/** The oldest shell tool answers in JSON. */
function resultWithoutHeader(text: string): ToolResult | undefined {
  if (NEVER_RAN.test(text)) return undefined;
  try {
    const fields = asPayload(JSON.parse(text));
    const { exit_code } = asPayload(fields.metadata);
    return commandResult({ aggregated_output: textIn(fields, "output"), exit_code });
  } catch {
    return { status: "unknown", output: text, hasEnd: true };
  }
}
