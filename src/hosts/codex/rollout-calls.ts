// The calls in a rollout, spelt as Codex's hooks would have shown them.
import { posix, win32 } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "shell-quote";
import type { ToolCall } from "../../effects/tool-call.ts";
import { parseJson } from "../../formats/json-text.ts";
import { asPayload, type Payload, textIn, WINDOWS_PATH } from "../payload.ts";
import { codexToolCall } from "./tools.ts";

/** The shell tool's names over the years. */
const SHELL_TOOLS = new Set(["exec_command", "shell_command", "shell", "container.exec", "local_shell"]);

const SHELL = /(?:^|[\\/])(?:(?:ba|z|da)?sh|(?<powershell>pwsh|powershell))(?:\.exe)?$/i;
const SCRIPT_FLAG = /^-(?:l?c|command)$/i;

export function argumentsOf(request: Payload): Payload {
  const { action, arguments: json } = request;
  return asPayload(action ?? (typeof json === "string" ? parseJson(json || "{}", "arguments") : json));
}

/** From the model's request: a `function_call`, `custom_tool_call` or `local_shell_call`. */
export function requestedCall(request: Payload, cwd: string): ToolCall {
  const name = textIn(request, "name") ?? "local_shell";
  const namespace = textIn(request, "namespace") ?? "";
  const input = argumentsOf(request);
  if (namespace.startsWith("mcp__")) return codexToolCall(`${namespace.replace(/__$/, "")}__${name}`, input, cwd);
  if (name === "apply_patch") return patchCall(request.input ?? input.input, cwd);
  if (!SHELL_TOOLS.has(name)) return codexToolCall(namespace + name, input, cwd);
  const folder = textIn(input, "workdir") ?? textIn(input, "working_directory") ?? ".";
  return shellCall(input.cmd ?? input.command, (WINDOWS_PATH.test(cwd) ? win32 : posix).resolve(cwd, folder));
}

/** From an `item_completed` event. Undefined for an item that is no call of the agent's. */
export function completedCall(item: Payload, cwd: string): ToolCall | undefined {
  switch (item.type) {
    case "CommandExecution":
      return item.source === "user_shell" ? undefined : shellCall(item.command, folderAt(textIn(item, "cwd") ?? cwd));
    case "FileChange":
      return patchCall(Object.entries(asPayload(item.changes)).flatMap(patchHeaders).join("\n"), cwd);
    case "McpToolCall":
      return codexToolCall(`mcp__${textIn(item, "server")}__${textIn(item, "tool")}`, item.arguments, cwd);
    default:
      return undefined;
  }
}

function shellCall(command: unknown, cwd: string): ToolCall {
  if (!Array.isArray(command)) return codexToolCall("Bash", { command }, cwd);
  const words = command.filter((word) => typeof word === "string");
  if (words[0] === "apply_patch") return patchCall(words[1], cwd);
  const shell = SHELL.exec(words[0] ?? "");
  const script = shell && SCRIPT_FLAG.test(words.at(-2) ?? "") ? words.at(-1) : undefined;
  const dialect = script !== undefined && shell?.groups?.powershell ? "powershell" : "bash";
  return { tool: "Bash", cwd, kind: "shell", command: script ?? quote(words), dialect };
}

function patchCall(patch: unknown, cwd: string): ToolCall {
  return codexToolCall("apply_patch", { command: patch }, cwd);
}

/** An item lists the files that a patch changed, which is all that the guard reads from one. */
function patchHeaders([path, change]: [string, unknown]): string[] {
  const fields = asPayload(change);
  if (fields.type === "add") return [`*** Add File: ${path}`];
  if (fields.type === "delete") return [`*** Delete File: ${path}`];
  const target = textIn(fields, "move_path");
  return [`*** Update File: ${path}`, ...(target ? [`*** Move to: ${target}`] : [])];
}

function folderAt(location: string): string {
  if (!location.startsWith("file:")) return location;
  return fileURLToPath(location, { windows: /^file:\/\/(?:\/[a-z]:|[^/])/i.test(location) });
}
