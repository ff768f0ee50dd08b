// How the calls in a rollout ended.
import { readToolResponse } from "../hook-protocol.ts";
import { asPayload, type Payload, requireText, revived } from "../payload.ts";
import { contentIn, type Ending, neverRan, ranWith } from "../transcript.ts";
import { commandResult } from "./results.ts";
import { argumentsOf } from "./rollout-calls.ts";

const OUTPUT_FOLLOWS = /^Output:\r?\n?/m;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;
const STILL_RUNNING = /^Process running with session ID (\d+)/m;
const REJECTED = /^(?:exec_command failed[\s\S]*|.{0,60})rejected by user/;
const NEVER_RAN = /^(?:apply_patch verification failed|failed to parse function arg|.{0,60}blocked by PreToolUse hook)/;

/** Some versions first repeat the command, which can be of any length. */
const AFTER_COMMAND = /^Chunk ID: \w+\r?\nWall time: /m;
/** Codex's own lines come next and are short. */
const MAX_HEADER_LENGTH = 400;

export function itemEnding(item: Payload): Ending {
  if (item.status === "declined") return neverRan(true);
  if (item.type === "CommandExecution") return ranWith(() => commandResult(item));
  return ranWith(() => readToolResponse(item.result, item.status === "failed" ? "failed" : "succeeded"));
}

export function outputOf(answer: Payload): string {
  return contentIn(answer, "output") || contentIn(asPayload(answer.output), "content");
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

  read(answered: string, whole: string): { id: string } & Ending {
    const text = whole.startsWith("Command: ") ? whole.slice(Math.max(whole.search(AFTER_COMMAND), 0)) : whole;
    const start = OUTPUT_FOLLOWS.exec(text.slice(0, MAX_HEADER_LENGTH));
    if (start === null) return { id: answered, ...endingWithoutHeader(text) };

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
    return { id, ...ranWith(() => (process === undefined ? result : { ...result, status: "running" })) };
  }
}

function endingWithoutHeader(text: string): Ending {
  if (REJECTED.test(text) || NEVER_RAN.test(text)) return neverRan(REJECTED.test(text));
  return ranWith(() => {
    // The oldest shell tool answers in JSON.
    const fields = revived(text);
    if (typeof fields !== "object" || fields === null) return { status: "unknown", output: text, hasEnd: true };
    const { output, metadata } = asPayload(fields);
    return commandResult({ aggregated_output: output, exit_code: asPayload(metadata).exit_code });
  });
}
