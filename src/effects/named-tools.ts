// What an MCP tool does.
import type { Report } from "./report.ts";

export function reportNamedTool(_tool: string, _input: unknown, report: Report): void {
  report.unknown();
}
