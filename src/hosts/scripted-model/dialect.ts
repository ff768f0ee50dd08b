// What the scripted model must know about one vendor's API and one host's tools.
import type { IncomingHttpHeaders } from "node:http";
import type { Step } from "./script.ts";

export interface ModelRequest {
  /** When it arrived, on the clock of `performance.now()`. */
  at: number;
  /** `side` is the host's own use of the model, such as judging a goal. */
  from: "main" | "subagent" | "side";
  agentId?: string;
  headers: IncomingHttpHeaders;
  body: unknown;
  /** The text of the conversation so far, less the model's own part. */
  seen: string;
  /** What each tool call so far gave back. */
  toolResults: string[];
}

export type Reply =
  | { kind: "text"; text: string }
  | { kind: "call"; name: string; namespace?: string | undefined; input: unknown }
  | { kind: "failure"; message: string; status: number };

/** Yields replies, and is given the request that follows each. */
export type Moves = Generator<Reply, void, ModelRequest>;

/** The steps that each host performs with tools of its own. */
export type ToolStep = Exclude<Step, { say: string } | { fail: string } | { tool: string }>;

interface ServerEvent {
  type: string;
  [field: string]: unknown;
}

export interface Dialect {
  endpoint: string;
  read(body: unknown, headers: IncomingHttpHeaders): Omit<ModelRequest, "at" | "headers" | "body">;
  perform(step: ToolStep, request: ModelRequest): Moves;
  /** The answer to a side request. */
  sideReply: string;
  events(reply: Exclude<Reply, { kind: "failure" }>, request: ModelRequest): (ServerEvent | "[DONE]")[];
}

/** What every scripted reply is said to have used. The input includes the cached part. */
export const SCRIPTED_USAGE = { input: 100, cached: 40, output: 10 };

/** The text in a message's content, which both APIs give as a string or as a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content.map((block) => textOf(block.text ?? block.content ?? block.encrypted_content)).join("\n");
}
