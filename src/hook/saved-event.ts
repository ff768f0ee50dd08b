// Reads what a person saved or wrote by hand: a hook event, or a line of `efg explain --batch`.
import { resolve } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../formats/json-text.ts";
import { closest } from "../formats/suggestion.ts";
import { UserError } from "../formats/user-error.ts";
import { validated } from "../formats/validate.ts";
import type { Host } from "../hosts/host.ts";
import type { HostEvent } from "../hosts/host-event.ts";
import { hostNamed, likelyHost } from "../hosts/hosts.ts";
import { asPayload, type Payload, textIn, WINDOWS_PATH } from "../hosts/payload.ts";
import { readJson } from "../workspace/user-files.ts";
import { MAX_EVENT_BYTES } from "./event-text.ts";

const DECIDED_EVENTS = ["PreToolUse", "PostToolUse", "PermissionRequest", "UserPromptSubmit", "SessionStart", "Stop"];

interface SavedEvent {
  host: Host;
  payload: Payload;
  event: HostEvent | undefined;
}

export function readSavedEvent(path: string, options: { host?: string; cwd?: string }): SavedEvent {
  const saved = asPayload(readJson(path, MAX_EVENT_BYTES));
  const cwd = options.cwd === undefined ? (textIn(saved, "cwd") ?? ".") : resolve(options.cwd);
  const payload = { session_id: "saved-event", ...saved, cwd };
  try {
    const host = options.host === undefined ? likelyHost(payload) : hostNamed(options.host);
    const event = host.readEvent(payload);
    if (event === undefined) refuseMisspeltName(textIn(payload, "hook_event_name") ?? "");
    return { host, payload, event };
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${path}: ${error.message}`) : error;
  }
}

/** An event that is ignored gets silence, which a person would take for "allowed". */
function refuseMisspeltName(name: string): void {
  const meant = closest(name, DECIDED_EVENTS);
  if (meant !== undefined) throw new UserError(`hook_event_name: "${name}" is no event. Did you mean "${meant}"?`);
}

const batchLine = z.object({
  command: z.string(),
  cwd: z.nullish(z.string()),
  shell: z.nullish(z.enum(["bash", "powershell"])),
});

export function readBatchLine(line: string, source: string, defaultCwd: string) {
  const { command, cwd, shell } = validated(batchLine, parseJson(line.trim(), source), source);
  return { command, shell, cwd: cwd && WINDOWS_PATH.test(cwd) ? cwd : resolve(defaultCwd, cwd ?? ".") };
}
