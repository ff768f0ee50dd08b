// What each of Copilot CLI's tools is, and how its results read.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ToolCall, ToolResult } from "../../effects/tool-call.ts";
import { MIB, readJson, readTail } from "../../workspace/user-files.ts";
import { shownByGrep } from "../hook-protocol.ts";
import type { CallDetails, ReturnDetails } from "../host-event.ts";
import { asPayload, requireText, textIn, WINDOWS_PATH } from "../payload.ts";
import { copilotHome } from "./files.ts";

/** Hooks are given Claude Code's name for these tools, and the transcript their own. */
export const HOOK_NAMES = new Map(
  Object.entries({
    Bash: ["bash", "powershell"],
    Write: ["create"],
    Edit: ["edit", "apply_patch", "str_replace_editor"],
    Read: ["view"],
    Grep: ["grep", "rg"],
    Glob: ["glob"],
    WebFetch: ["web_fetch"],
    WebSearch: ["web_search"],
    Agent: ["task"],
    AskUserQuestion: ["ask_user"],
    TodoWrite: ["update_todo"],
  }).flatMap(([hookName, names]) => names.map((name) => [name, hookName] as const)),
);

const BOOKKEEPING = new Set(
  `Agent AskUserQuestion TodoWrite exit_plan_mode fetch_copilot_cli_documentation list_agents list_bash
   list_canvas_capabilities list_powershell manage_schedule read_agent read_bash read_powershell report_intent
   session_store_sql skill sql stop_bash stop_powershell task_complete write_agent`.split(/\s+/),
);

const BUILT_IN_SERVERS = ["github-mcp-server", "githubiq"];
const PROJECT_SERVER_FILES = [".mcp.json", ".github/mcp.json"];

/** The last line of a command's result. Without an exit code, the command is still running. */
const STATUS_LINE = /^<(?:[a-z ]* )?shellId: ([^\s>]+)(?: completed with exit code (-?\d+)>$)?/;
const SAVED_OUTPUT = /^Output too large to read at once \([^)]*\)\. Saved to: (.*copilot-tool-output.*)/;

export function copilotCall(tool: string, rawInput: unknown, cwd: string): CallDetails {
  const call = toolCall(tool, rawInput, cwd);
  const prompt = textIn(asPayload(rawInput), "prompt");
  return {
    call,
    change: call.kind === "file" ? rawInput : undefined,
    plantedPrompt: tool === "manage_schedule" ? prompt : undefined,
    delegatedPrompt: tool === "Agent" ? prompt : undefined,
  };
}

function toolCall(tool: string, rawInput: unknown, cwd: string): ToolCall {
  const input = asPayload(rawInput);
  const field = (name: string) => requireText(input, name, `tool_input.${name}`);
  switch (tool) {
    case "Bash": {
      const dialect = WINDOWS_PATH.test(cwd) ? "powershell" : "bash";
      return { tool, cwd, kind: "shell", command: field("command"), dialect, isBackground: input.mode === "async" };
    }
    case "Write":
    case "Edit":
      if (typeof rawInput === "string") return { tool, cwd, kind: "patch", patch: rawInput };
      return { tool, cwd, kind: "file", action: input.command === "view" ? "read" : "write", path: field("path") };
    case "Read":
      return { tool, cwd, kind: "file", action: "read", path: field("path") };
    case "Grep":
    case "Glob": {
      const [path] = [input.paths].flat();
      const shows = shownByGrep(input);
      return { tool, cwd, kind: "file", action: "read", path: typeof path === "string" ? path : ".", shows };
    }
    case "WebFetch":
    case "WebSearch":
      return { tool, cwd, kind: "fetch", url: textIn(input, "url") };
  }
  if (BOOKKEEPING.has(tool)) return { tool, cwd, kind: "bookkeeping" };
  return { tool: tool.includes("-") ? mcpName(tool, cwd) : tool, cwd, kind: "named", input: rawInput };
}

/** Spells `server-tool` as contracts and the other hosts do. Either part may hold hyphens. */
function mcpName(name: string, cwd: string): string {
  if (name.startsWith("mcp__")) return name;
  const files = [join(copilotHome(), "mcp-config.json"), ...PROJECT_SERVER_FILES.map((file) => join(cwd, file))];
  const known = [...BUILT_IN_SERVERS, ...files.flatMap(serversIn)].filter((server) => name.startsWith(`${server}-`));
  // A tool whose own name has underscores seldom has hyphens too.
  const likelyEnd = /_[^-]*$/.test(name) ? name.lastIndexOf("-") : name.indexOf("-");
  const end = known.length > 0 ? Math.max(...known.map(({ length }) => length)) : likelyEnd;
  return `mcp__${name.slice(0, end)}__${name.slice(end + 1)}`;
}

function serversIn(file: string): string[] {
  try {
    return existsSync(file) ? Object.keys(asPayload(asPayload(readJson(file, MIB)).mcpServers)) : [];
  } catch {
    // The host starts no server from a file that cannot be read.
    return [];
  }
}

/** The sandbox may add remarks of its own after the status. */
function statusOf(text: string) {
  const lines = text.trimEnd().split("\n");
  const index = lines.findLastIndex((line) => !/^<[^>]*\bsandbox\b/.test(line) || STATUS_LINE.test(line));
  const [, shellId, exitCode] = STATUS_LINE.exec(lines[index] ?? "") ?? [];
  return { shellId, exitCode, shown: `${lines.slice(0, index).join("\n")}\n` };
}

export function shellIdIn(text: string): string | undefined {
  return statusOf(text).shellId;
}

/** A command that fails is reported as a success, with its exit code in the last line. */
export function shellResult(text: string): ToolResult {
  const { shellId, exitCode, shown } = statusOf(text);
  if (shellId === undefined) return { status: "unknown", output: text, hasEnd: false };
  if (exitCode === undefined) return { status: "running", output: shown, hasEnd: false };
  const status = exitCode === "0" ? "succeeded" : "failed";
  const savedTo = SAVED_OUTPUT.exec(shown)?.[1];
  const saved = savedTo === undefined ? shown : readTail(savedTo, MIB)?.bytes.toString();
  return { status, output: saved?.replace(/<shellId: [^\n]*>\s*$/, "") ?? shown, hasEnd: saved !== undefined };
}

export function copilotResult({ kind }: ToolCall, text: string, hasFailed: boolean): ToolResult {
  if (kind === "shell" && !hasFailed) return shellResult(text);
  return { status: hasFailed ? "failed" : "succeeded", output: text, hasEnd: true };
}

/** For a call that did not fail. */
export function copilotReturn(tool: string, rawInput: unknown, text: string): ReturnDetails {
  const input = asPayload(rawInput);
  const answer = tool === "AskUserQuestion" ? /^User (?:responded|selected): (.*)/s.exec(text)?.[1] : undefined;
  if (answer === undefined) return {};
  return { answers: [{ question: textIn(input, "message") ?? textIn(input, "question") ?? "", answer }] };
}
