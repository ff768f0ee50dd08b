// A tool call with the host's spelling taken off: what `hosts/` hands to `effects/`.
export type ShellDialect = "bash" | "powershell";

export type ToolCall = { tool: string; cwd: string } & (
  | { kind: "shell"; command: string; dialect: ShellDialect; isBackground?: boolean }
  /** A read shows the file's text, unless `shows` says that it only lists names, or shows the lines that match. */
  | {
      kind: "file";
      action: "read" | "write";
      path: string;
      shows?: "names" | { pattern: string; glob?: string | undefined; withContext?: boolean };
    }
  /** Text in Codex's `apply_patch` format. */
  | { kind: "patch"; patch: string }
  /** A web request, or a web search when there is no `url`. */
  | { kind: "fetch"; url?: string }
  /** The host's own plans, goals, subagents and schedules, which change nothing of the user's. */
  | { kind: "bookkeeping" }
  /** An MCP tool, or any other that is known only by its name and arguments. */
  | { kind: "named"; input: unknown; onService?: ServiceCall }
);

/** What one of a host's own tools does on its maker's service. */
export interface ServiceCall {
  host: string;
  action: "read" | "change" | "publish" | "delete";
}

/** How a call ended, as far as its host shows. */
export interface ToolResult {
  status: "succeeded" | "failed" | "running" | "unknown";
  /** Standard output and error together. */
  output: string;
  /** False when the host cut off the end of the output. */
  hasEnd: boolean;
}
