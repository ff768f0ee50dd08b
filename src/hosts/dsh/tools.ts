// What each of DeepSeek Harness's built-in tools is, and how its results read.
import { posix, win32 } from "node:path";
import type { ToolCall, ToolResult } from "../../effects/tool-call.ts";
import type { CallDetails, ReturnDetails } from "../host-event.ts";
import { asPayload, listIn, requireText, revived, textIn, WINDOWS_PATH } from "../payload.ts";

const BOOKKEEPING = new Set(
  `ask_user_question cordis_inspect_list cordis_inspect_query cordis_inspect_self create_goal exit_plan_mode get_goal
   interrupt_agent job_kill job_list job_output list_agents ralph report schedule_create schedule_delete schedule_list
   send_message skill subagent subagent_fork todo_write update_goal workflow`.split(/\s+/),
);

/** A long result is shortened in the log, and this follows its end. */
const SPILL_NOTE = /\n\n\(Omitted \d+ bytes\. [^\n]*\)$/;
/** A command that succeeded has no such line. */
const FAILURE_LINE = /^\[(?:exit code: -?\d+|(?:shell )?killed by signal: \w+|shell exited.*)\]$/;
const WAS_CUT_SHORT = /^\[timed out after \d+ms\]$|^Your command timed out after /m;
const JOB_STATUS = /\[status: (\w+)(?:, exit code: (-?\d+))?[^\]\n]*\](?:\. Read its output with job_output\.)?$/;

export function dshCall(tool: string, rawInput: unknown, cwd: string): CallDetails {
  const call = toolCall(tool, rawInput, cwd);
  return {
    call,
    change: call.kind === "file" ? rawInput : undefined,
    delegatedPrompt: tool.startsWith("subagent") ? textIn(asPayload(rawInput), "prompt") : undefined,
  };
}

function toolCall(tool: string, rawInput: unknown, cwd: string): ToolCall {
  const input = asPayload(rawInput);
  const field = (name: string) => requireText(input, name, `tool_input.${name}`);
  switch (tool) {
    case "bash":
    case "pwsh": {
      const folder = (WINDOWS_PATH.test(cwd) ? win32 : posix).resolve(cwd, textIn(input, "workdir") ?? ".");
      const dialect = tool === "bash" ? "bash" : "powershell";
      const isBackground = input.run_in_background === true;
      return { tool, cwd: folder, kind: "shell", command: field("command"), dialect, isBackground };
    }
    case "run_code": {
      // The tools that the script calls have events of their own. What it does through Node has none.
      const command = `node -e '${field("code").replaceAll("'", "'\\''")}'`;
      return { tool, cwd, kind: "shell", command, dialect: "bash" };
    }
    case "write":
    case "edit":
      return { tool, cwd, kind: "file", action: "write", path: field("file_path") };
    case "str_replace_editor":
      return { tool, cwd, kind: "file", action: input.command === "view" ? "read" : "write", path: field("path") };
    case "read":
    case "read_image":
      return { tool, cwd, kind: "file", action: "read", path: field("file_path") };
    case "glob":
    case "grep": {
      const shows = tool === "glob" ? "names" : { pattern: field("pattern"), glob: textIn(input, "include") };
      return { tool, cwd, kind: "file", action: "read", path: textIn(input, "path") ?? ".", shows };
    }
    case "web_fetch":
    case "web_search":
      return { tool, cwd, kind: "fetch", url: textIn(input, "url") };
  }
  return BOOKKEEPING.has(tool) ? { tool, cwd, kind: "bookkeeping" } : { tool, cwd, kind: "named", input: rawInput };
}

/** From the text that the model is sent, which is all that the log keeps and all that the `minimal` preset gives. */
export function dshResult(tool: string, text: string, isError: boolean): ToolResult {
  if (isError) return { status: "failed", output: text, hasEnd: true };
  if (tool !== "bash" && tool !== "pwsh") return { status: "succeeded", output: text, hasEnd: true };
  if (startedJob(text) !== undefined) return { status: "running", output: "", hasEnd: false };
  if (WAS_CUT_SHORT.test(text)) return { status: "unknown", output: text, hasEnd: false };
  const whole = text.replace(SPILL_NOTE, "");
  const lastLine = whole.lastIndexOf("\n") + 1;
  const hasFailed = FAILURE_LINE.test(whole.slice(lastLine));
  const output = (hasFailed ? whole.slice(0, lastLine) : whole).replace(/^(?:\[stderr\]\n|\(no output\)$)/m, "");
  return { status: hasFailed ? "failed" : "succeeded", output, hasEnd: !output.includes("<response clipped>") };
}

export function startedJob(text: string): string | undefined {
  return /^started background job (\S+)$/.exec(text)?.[1];
}

/** Splits what `job_output` or a job's notice says into the job's state and the text before it. */
export function jobReport(text: string): { status: ToolResult["status"]; output: string } {
  const whole = text.replace(SPILL_NOTE, "");
  const lastLine = whole.lastIndexOf("\n") + 1;
  const [, state = "running", exitCode] = JOB_STATUS.exec(whole.slice(lastLine)) ?? [];
  const output = whole.slice(0, lastLine).replace(/^\(no new output\)\n$/, "");
  if (state === "running" || state === "stopping") return { status: "running", output };
  if (state !== "completed" || exitCode === undefined) return { status: "unknown", output };
  return { status: exitCode === "0" ? "succeeded" : "failed", output };
}

/** For a call that did not fail. */
export function dshReturn(tool: string, rawInput: unknown, text: string): ReturnDetails {
  const input = asPayload(rawInput);
  if (tool === "exit_plan_mode") return { approvedPlan: textIn(input, "plan") };
  if (tool !== "ask_user_question") return {};
  const answers = listIn(asPayload(revived(text)), "answers").map(({ id, selected, custom }) => ({
    question: textIn(listIn(input, "questions").find((asked) => asked.id === id) ?? {}, "question") ?? "",
    answer: [selected, custom].flat().filter(Boolean).join(", "),
  }));
  return { answers };
}
