// What each of Claude Code's built-in tools is.
import type { ServiceCall, ToolCall } from "../../effects/tool-call.ts";
import { shownByGrep } from "../hook-protocol.ts";
import { asPayload, requireText, textIn } from "../payload.ts";

const BOOKKEEPING = new Set(
  `Agent Task AskUserQuestion CronCreate CronDelete CronList EnterPlanMode ExitPlanMode ListAgents ReportFindings
   ScheduleWakeup SendMessage Skill SlashCommand TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite
   ToolSearch Workflow BashOutput KillShell LSP PushNotification SendUserFile SendUserMessage StructuredOutput
   TeamCreate TeamDelete DeferredToolPlaceholder ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool
   RefreshMcpTools ReadNotifications ProposeSkills ProposeGoal OfferChromeSetup ShowOnboardingRolePicker`.split(/\s+/),
);

/** The desktop app's tools for its own sessions, such as `mark_chapter`, come as an MCP server's do. */
const DESKTOP_APP_TOOL = /^mcp__ccd_(?:session|session_mgmt|directory)__/;

const DISCARDS_WORKTREE =
  'git worktree remove --force "$(git rev-parse --show-toplevel)" && git branch -D "$(git branch --show-current)"';

function serviceAction(name: string): ServiceCall["action"] {
  if (/publish|upload/.test(name)) return "publish";
  if (name.includes("delete")) return "delete";
  return /list|read|get|info|search|status|watch/.test(name) ? "read" : "change";
}

export function claudeToolCall(tool: string, rawInput: unknown, cwd: string): ToolCall {
  const input = asPayload(rawInput);
  const field = (name: string) => requireText(input, name, `tool_input.${name}`);
  const shell = (command: string, isBackground = false): ToolCall => {
    const dialect = tool === "PowerShell" ? "powershell" : "bash";
    return { tool, cwd, kind: "shell", command, dialect, ...(isBackground && { isBackground }) };
  };
  const onService = (action: ServiceCall["action"]): ToolCall => {
    return { tool, cwd, kind: "named", input: rawInput, onService: { host: "claude.ai", action } };
  };
  switch (tool) {
    case "Bash":
    case "PowerShell":
      return shell(field("command"), input.run_in_background === true);
    case "Monitor":
      if (input.ws === undefined) return shell(field("command"), true);
      return { tool, cwd, kind: "fetch", url: textIn(asPayload(input.ws), "url") };
    case "Agent":
      if (input.isolation !== "remote") break;
      return onService("change");
    case "Artifact":
    case "RemoteTrigger":
    case "Projects":
      return onService(serviceAction(textIn(input, "action") ?? textIn(input, "method") ?? "publish"));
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
      const shows = shownByGrep(input);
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
      // Without this option it refuses to lose any work.
      if (input.discard_changes === true) return shell(DISCARDS_WORKTREE);
      return { tool, cwd, kind: "file", action: "write", path: ".git/worktrees" };
  }
  const isOwn = BOOKKEEPING.has(tool) || DESKTOP_APP_TOOL.test(tool);
  return isOwn ? { tool, cwd, kind: "bookkeeping" } : { tool, cwd, kind: "named", input: rawInput };
}

/** Text that the tool makes Claude Code submit later, unmarked, as a prompt. */
export function promptPlantedBy(tool: string, input: unknown): string | undefined {
  if (tool === "CronCreate" || tool === "ScheduleWakeup") return textIn(asPayload(input), "prompt");
  return tool === "SendMessage" ? textIn(asPayload(input), "message") : undefined;
}
