// The calls in a rollout, spelt as Codex's hooks would have shown them, and how they ended.
import { posix, win32 } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "shell-quote";
import type { ToolCall } from "../../effects/tool-call.ts";
import { parseJson } from "../../formats/json-text.ts";
import { readToolResponse } from "../hook-protocol.ts";
import { asPayload, type Payload, requireText, revived, textIn, WINDOWS_PATH } from "../payload.ts";
import { contentIn, type Ending, type Entry, neverRan, ranWith } from "../transcript.ts";
import { commandResult } from "./results.ts";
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

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const COMMAND_CALL = new RegExp(String.raw`tools\.exec_command\(\s*\{((?:${STRING}|[^{}"'\x60])*)\}`, "g");
const TEXT_FIELD = new RegExp(String.raw`\b(cmd|workdir)"?\s*:\s*(${STRING})\s*(?=,|$)`, "g");

const REFUSAL = /(rejected by user)|blocked by PreToolUse hook/;

const MAX_UNMATCHED = 200;

interface Spelt {
  id: string;
  scriptId: string;
  call: ToolCall & { kind: "shell" };
  isReported: boolean;
}

/** The commands that scripts spell out. One that the sandbox or a hook refuses leaves no item, and is known only so. */
export class ScriptCommands {
  /** Those with no item so far, the latest script's first. */
  private unmatched: Spelt[] = [];

  /** Whether the script spells out any command. */
  begin(scriptId: string, script: string, cwd: string): boolean {
    const spelt = [...script.matchAll(COMMAND_CALL)].flatMap(([, fields = ""], index): Spelt | [] => {
      const members = [...fields.matchAll(TEXT_FIELD)].map(([, name, value]) => `"${name}":${value}`);
      if (!members.some((member) => member.startsWith('"cmd"'))) return [];
      const call = requestedCall({ name: "exec_command", arguments: `{${members.join()}}` }, cwd);
      // A patch completes as a file change, which could not be matched with it.
      if (call.kind !== "shell" || call.command.includes("apply_patch")) return [];
      return { id: `${scriptId}#${index}`, scriptId, call, isReported: false };
    });
    this.unmatched = [...spelt, ...this.unmatched].slice(0, MAX_UNMATCHED);
    return spelt.length > 0;
  }

  /** The command that an item completes. Its id is the script's, since a forked thread copies scripts but no items. */
  match(call: ToolCall): Spelt | undefined {
    const found = this.unmatched.find((each) => call.kind === "shell" && each.call.command === call.command);
    this.unmatched = this.unmatched.filter((each) => each !== found);
    return found;
  }

  /** The script's commands that have no item: refused, or still running. */
  end(scriptId: string, output: string, at: number): Entry[] {
    const refusal = REFUSAL.exec(output);
    const running = ranWith(() => ({ status: "running", output: "", hasEnd: false }));
    const ending = refusal ? neverRan(refusal[1] !== undefined) : running;
    return this.unmatched.flatMap((spelt): Entry[] => {
      if (spelt.scriptId !== scriptId) return [];
      spelt.isReported = true;
      const { id, call } = spelt;
      return [
        { kind: "call", at, id, call },
        { kind: "result", at, id, ...ending },
      ];
    });
  }
}
