// What to answer when an event cannot be handled: work goes on, unless a contract is being enforced.
import { existsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { excerpt } from "../formats/printable.ts";
import { sha256 } from "../formats/sha256.ts";
import { workspaceOf } from "../guard/handle-event.ts";
import { modeForHooks, modeInForce } from "../guard/policy.ts";
import type { SessionState } from "../guard/session-state.ts";
import type { Host, Reply } from "../hosts/host.ts";
import type { Answer } from "../hosts/host-event.ts";
import { type Payload, textIn } from "../hosts/payload.ts";
import { sessionRef } from "../store/session.ts";
import { openStore } from "../store/store.ts";
import type { Settings } from "../workspace/settings.ts";

const GATES = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

/** `payload` holds whatever could be made out of the event. */
export function answerFailure(host: Host, payload: Payload, cause: string, settings: Settings): Reply {
  const name = textIn(payload, "hook_event_name") ?? "PreToolUse";
  const sessionId = textIn(payload, "session_id") ?? "";
  const state = storedState(sessionId, settings);
  const workspace = workspaceOf(state, textIn(payload, "cwd") ?? process.cwd(), settings);
  const mode = modeInForce(modeForHooks(workspace.root, settings).mode, state?.held, settings);
  if (mode === "off" || name === "SessionEnd") return {};

  const fault = `an event could not be checked: ${excerpt(cause, 400)}`;
  const told = tellOnce(sessionId, "event", fault, settings);
  const isEnforcing = mode === "balanced" && (state?.held.contract !== undefined || existsSync(workspace.contractFile));
  if (!isEnforcing || !GATES.includes(name) || onlyReads(host, payload)) return host.reply(name, told);
  const wayOut = "Try a smaller or simpler call. If that fails too, tell the user, who can switch to shadow mode.";
  return host.reply(name, { ...told, refuse: `Blocked: ${fault}\n${wayOut}` });
}

function onlyReads(host: Host, payload: Payload): boolean {
  try {
    const event = host.readEvent({ session_id: "", cwd: ".", ...payload });
    const call = event && "call" in event ? event.call : undefined;
    return call?.kind === "bookkeeping" || (call?.kind === "file" && call.action === "read");
  } catch {
    return false;
  }
}

export function storedState(sessionId: string, settings: Settings): SessionState | undefined {
  try {
    return settings.persist ? openStore(settings).session<SessionState>(sessionRef(sessionId)).peek() : undefined;
  } catch {
    return undefined;
  }
}

/** Remembers through an empty file in the temp folder, since the state folder may be what is broken. */
export function tellOnce(sessionId: string, topic: string, notice: string, settings: Settings): Answer {
  const name = `efg-told-${sha256([settings.stateDir, sessionId, topic].join("\0")).slice(0, 32)}`;
  try {
    const marker = join(settings.env.TMPDIR || tmpdir(), name);
    if (settings.persist && sessionId !== "") writeFileSync(marker, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return {};
  }
  return { toUser: `Execution Fidelity Guard: ${notice}` };
}
