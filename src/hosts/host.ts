// What the guard needs from a host's hooks. Both hosts speak dialects of one protocol.
import type { Answer, HostEvent, HostName } from "./host-event.ts";
import type { Payload } from "./payload.ts";

export interface Host {
  name: HostName;
  /** Undefined for an event that the guard has no use for. Throws a `UserError` for one that lacks a field. */
  readEvent(payload: Payload): HostEvent | undefined;
  reply(eventName: string, answer: Answer): Reply;
  /** Rebuilds the event from the parameters of an `mcp_tool` hook's call. */
  readWarmCall(params: Payload): Payload;
  files(env: NodeJS.ProcessEnv, home: string): HostFiles;
}

export interface Reply {
  /** Absent for silence. */
  json?: object;
  /** A refusal for an event that heeds only exit status 2. */
  stderr?: string;
}

export interface HostFiles {
  /** Files and folders that decide whether our hooks run. */
  hookSettings: string[];
  /** Globs for the host's own plans and memory. */
  notes: string[];
  /** Where warm guards sign in. The host's registration in hooks/ names the same folder. */
  roster: string;
}
