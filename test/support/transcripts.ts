// Invented sessions in the row shapes that each host writes. Every row is a second later than the one made before it.
import { randomUUID } from "node:crypto";
import { pathToFileURL } from "node:url";

let clock = Date.parse("2026-03-02T09:00:00Z");

function tick(): string {
  clock += 1000;
  return new Date(clock).toISOString();
}

export function skipTime(milliseconds: number): void {
  clock += milliseconds;
}

/** Takes rows, and lists of rows. A string is written as it is. */
export function jsonLines(...rows: unknown[]): string {
  const lines = rows.flat(3).map((row) => (typeof row === "string" ? row : JSON.stringify(row)));
  return `${lines.join("\n")}\n`;
}

export function claudeRows(cwd: string, sessionId: string = randomUUID(), extra: object = {}) {
  const row = (type: string, content: unknown, fields: object = {}) => ({
    parentUuid: randomUUID(),
    isSidechain: false,
    type,
    message: { role: type, content },
    uuid: randomUUID(),
    timestamp: tick(),
    ...fields,
    userType: "external",
    cwd,
    sessionId,
    version: "2.1.0",
    gitBranch: "main",
    ...extra,
  });
  const tool = (name: string, input: object, output = "", response: unknown = {}) => {
    const id = `toolu_${randomUUID()}`;
    const result = { tool_use_id: id, type: "tool_result", content: output, is_error: typeof response === "string" };
    return [
      row("assistant", [{ type: "tool_use", id, name, input }]),
      row("user", [result], { toolUseResult: response }),
    ];
  };
  return {
    row,
    tool,
    start: (text = "Do the task.") => row("user", text),
    say: (text: string) => row("assistant", [{ type: "text", text }]),
    edit: (path: string) => tool("Edit", { file_path: `${cwd}/${path}`, old_string: "a", new_string: "b" }, "Updated."),
    shell(command: string, output = "", exitCode = 0) {
      if (exitCode === 0) return tool("Bash", { command }, output, { stdout: output, stderr: "", interrupted: false });
      return tool("Bash", { command }, `Exit code ${exitCode}\n${output}`, `Error: Exit code ${exitCode}\n${output}`);
    },
  };
}

export function codexRows(cwd: string, id: string = randomUUID(), meta: object = {}) {
  const row = (type: string, payload: object) => ({ timestamp: tick(), type, payload });
  const event = (type: string, fields: object = {}) => row("event_msg", { type, ...fields });
  const item = (type: string, fields: object) =>
    event("item_completed", { item: { type, id: `exec-${randomUUID()}`, status: "completed", ...fields } });
  /** A call as older versions wrote it, with no item. */
  const request = (name: string, input: object, output = "", call_id = `call_${randomUUID()}`) => [
    row("response_item", { type: "function_call", name, arguments: JSON.stringify(input), call_id }),
    row("response_item", { type: "function_call_output", call_id, output }),
  ];
  const message = (text: string) =>
    row("response_item", { type: "message", role: "assistant", content: [{ type: "output_text", text }] });
  return {
    row,
    event,
    item,
    request,
    message,
    start: () => row("session_meta", { id, cwd, history_mode: "paginated", ...meta }),
    say: (text: string) => [message(text), event("task_complete", { last_agent_message: text })],
    edit: (path: string) => item("FileChange", { changes: { [`${cwd}/${path}`]: { type: "update" } } }),
    shell: (command: string, output = "", exitCode = 0) =>
      item("CommandExecution", {
        command: ["/bin/bash", "-lc", command],
        cwd: pathToFileURL(cwd).href,
        aggregated_output: output,
        exit_code: exitCode,
      }),
  };
}
