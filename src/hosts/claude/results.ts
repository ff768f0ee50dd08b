// What a call meant and how it ended. Claude Code has no exit-code field, so the event's kind and a few flags tell.
import type { ToolResult } from "../../effects/tool-call.ts";
import { MIB, readTail } from "../../workspace/user-files.ts";
import { readToolResponse } from "../hook-protocol.ts";
import type { CallDetails, FinishedCall, ReturnDetails } from "../host-event.ts";
import { asPayload, textIn } from "../payload.ts";
import { claudeToolCall, promptPlantedBy } from "./tools.ts";

/** A failure's output is cut to about this length, and its real end is lost. */
const FAILURE_CUT = 10_000;

const startsAgent = (tool: string) => tool === "Agent" || tool === "Task";

export function claudeCall(tool: string, input: unknown, cwd: string): CallDetails {
  const call = claudeToolCall(tool, input, cwd);
  return {
    call,
    change: call.kind === "file" ? input : undefined,
    plantedPrompt: promptPlantedBy(tool, input),
    delegatedPrompt: startsAgent(tool) ? textIn(asPayload(input), "prompt") : undefined,
  };
}

/** For a call that succeeded. */
export function claudeReturn(tool: string, input: unknown, response: unknown): ReturnDetails {
  const fields = asPayload(response);
  if (startsAgent(tool)) return { startedAgentId: textIn(fields, "agentId") };
  if (tool === "ExitPlanMode")
    return { approvedPlan: textIn(fields, "plan") ?? textIn(asPayload(input), "plan") ?? "" };
  if (tool !== "AskUserQuestion") return {};
  return {
    answers: Object.entries(asPayload(fields.answers)).map(([question, answer]) => ({
      question,
      answer: String(answer),
    })),
  };
}

export function claudeSuccess(response: unknown): ToolResult {
  const fields = asPayload(response);
  const result = readToolResponse(response, "succeeded");
  if (fields.backgroundTaskId || fields.taskId) return { ...result, status: "running", hasEnd: false };
  if (fields.interrupted) return { ...result, status: "unknown", hasEnd: false };
  // Exit status 1 is reported as a success when the last command written is one like grep, even if it never ran.
  if (fields.returnCodeInterpretation) result.status = "failed";
  const fullOutput = textIn(fields, "persistedOutputPath");
  if (fullOutput === undefined) return result;
  const tail = readTail(fullOutput, MIB);
  return tail ? { ...result, output: tail.bytes.toString() } : { ...result, hasEnd: false };
}

export function claudeFailure(error: string, wasInterrupted: boolean): ToolResult {
  const output = error.replace(/^Exit code \d+\n?/, "");
  if (wasInterrupted) return { status: "unknown", output, hasEnd: false };
  return { status: "failed", output, hasEnd: error.length < FAILURE_CUT };
}

export function isNotification(prompt: string): boolean {
  return prompt.trimStart().startsWith("<task-notification>");
}

/** The background calls whose end a notification reports. */
export function finishedCallsIn(prompt: string): FinishedCall[] {
  if (!isNotification(prompt)) return [];
  // From here on the text is a subagent's or a command's own, and could imitate a notification.
  const [trusted = ""] = prompt.split(/<result>|<event>/, 1);
  return trusted.split("<task-notification>").flatMap((notification) => {
    const field = (name: string) => new RegExp(`<${name}>(.*)</${name}>`).exec(notification)?.[1];
    const callId = field("tool-use-id");
    if (callId === undefined || field("status") === undefined) return [];
    return [{ callId, readResult: () => backgroundResult(field("output-file"), field("summary") ?? "") }];
  });
}

function backgroundResult(outputFile: string | undefined, summary: string): ToolResult {
  const text = outputFile === undefined ? undefined : readTail(outputFile, MIB)?.bytes.toString();
  const exitCode = /exit(?: code)? (\d+)\)?$/.exec(summary)?.[1];
  const output = text?.replace(/\[exited with code \d+\]\s*$/, "") ?? "";
  if (exitCode === undefined) return { status: "unknown", output, hasEnd: false };
  return { status: exitCode === "0" ? "succeeded" : "failed", output, hasEnd: text !== undefined };
}
