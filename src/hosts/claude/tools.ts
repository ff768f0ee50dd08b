// What each of Claude Code's built-in tools is.
import type { ToolCall } from "../../effects/tool-call.ts";
import { asPayload, requireText, textIn } from "../payload.ts";

const BOOKKEEPING = new Set(
  `Agent Task AskUserQuestion CronCreate CronDelete CronList EnterPlanMode ExitPlanMode ListAgents ReportFindings
   ScheduleWakeup SendMessage Skill SlashCommand TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite
   ToolSearch Workflow BashOutput KillShell LSP PushNotification SendUserFile SendUserMessage StructuredOutput TeamCreate
   TeamDelete`.split(/\s+/),
);

export function claudeToolCall(tool: string, rawInput: unknown, cwd: string): ToolCall {
  const input = asPayload(rawInput);
  const field = (name: string) => requireText(input, name, `tool_input.${name}`);
  switch (tool) {
    case "Bash":
    case "PowerShell":
      return { tool, cwd, kind: "shell", command: field("command"), dialect: tool === "Bash" ? "bash" : "powershell" };
    case "Monitor":
      if (textIn(input, "command") === undefined) break;
      return { tool, cwd, kind: "shell", command: field("command"), dialect: "bash" };
    case "Write":
    case "Edit":
    case "MultiEdit":
      return { tool, cwd, kind: "file", action: "write", path: field("file_path") };
    case "NotebookEdit":
      return { tool, cwd, kind: "file", action: "write", path: field("notebook_path") };
    case "Read":
      return { tool, cwd, kind: "file", action: "read", path: textIn(input, "file_path") ?? "." };
    case "Glob":
    case "Grep": {
      const search = { pattern: textIn(input, "pattern") ?? "", glob: textIn(input, "glob") };
      const shows = input.output_mode === "content" ? search : "names";
      return { tool, cwd, kind: "file", action: "read", path: textIn(input, "path") ?? ".", shows };
    }
    case "WebFetch":
    case "WebSearch":
      return { tool, cwd, kind: "fetch", url: textIn(input, "url") };
    case "EnterWorktree":
      // It adds a branch and a worktree to the repository, and changes no file of the project.
      return { tool, cwd, kind: "file", action: "write", path: ".git/worktrees" };
    case "ExitWorktree":
      if (input.action !== "remove") return { tool, cwd, kind: "bookkeeping" };
      return { tool, cwd, kind: "file", action: "write", path: ".git/worktrees" };
  }
  return BOOKKEEPING.has(tool) ? { tool, cwd, kind: "bookkeeping" } : { tool, cwd, kind: "named", input: rawInput };
}

/** Text that the tool makes Claude Code submit later, unmarked, as a prompt. */
export function promptPlantedBy(tool: string, input: unknown): string | undefined {
  if (tool === "CronCreate" || tool === "ScheduleWakeup") return textIn(asPayload(input), "prompt");
  return tool === "SendMessage" ? textIn(asPayload(input), "message") : undefined;
}
