// What to answer when an event cannot be handled: work goes on, unless a contract is being enforced.
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Layer, resolvePolicy, strictestOf } from "../contract/policy.ts";
import { excerpt } from "../formats/printable.ts";
import { sha256 } from "../formats/sha256.ts";
import type { Host, Reply } from "../hosts/host.ts";
import type { Answer } from "../hosts/host-event.ts";
import { type Payload, textIn } from "../hosts/payload.ts";
import { signed } from "../session/notices.ts";
import { contractIdentity } from "../session/outcome.ts";
import { sessionRef } from "../store/session.ts";
import { openStore } from "../store/store.ts";
import type { Settings } from "../workspace/settings.ts";
import { orNothing } from "../world/disk-facts.ts";
import { openSession } from "./open-session.ts";

const WAY_OUT = "Try a smaller or simpler call. If that fails too, tell the user, who can switch to shadow mode.";

/** `payload` holds whatever could be made out of the event. */
export function answerFailure(host: Host, payload: Payload, cause: string, settings: Settings): Reply {
  const name = textIn(payload, "hook_event_name");
  const [gate = ""] = Object.entries(host.events).find(([, kind]) => kind === "before_tool") ?? [];
  const event = host.events[name ?? gate];
  const sessionId = textIn(payload, "session_id") ?? "";
  const layer = strictestLayer(sessionId, textIn(payload, "cwd") ?? process.cwd(), settings);
  if (layer?.mode === "off" || event === "session_end") return {};

  const isGate = event === "before_tool" || event === "permission_request";
  // With the policy itself unreadable, nothing shows that the call is allowed.
  const isEnforcing = layer === undefined || (layer.mode === "balanced" && layer.binding.status !== "unbound");
  const isRefused = isEnforcing && isGate && !onlyReads(host, payload);
  if (settings.persist && sessionId !== "" && layer && event) {
    const decision = isRefused ? "block" : "continue";
    const receipt = { event, host: host.name, mode: layer.mode, contract: contractIdentity(layer), decision } as const;
    const session = openStore(settings).session(sessionRef(sessionId));
    orNothing(() => session.update(({ record }) => record({ ...receipt, reasons: ["guard_failure"] })));
  }
  const fault = `an event could not be checked: ${excerpt(cause, 400)}`;
  const refuse = isRefused ? `Blocked: ${fault}\n${WAY_OUT}` : undefined;
  return host.reply(name ?? gate, { ...tellOnce(sessionId, "event", fault, settings), refuse });
}

function strictestLayer(sessionId: string, cwd: string, settings: Settings): Layer | undefined {
  return orNothing(() => {
    const { state, world } = openSession({ ref: sessionRef(sessionId), cwd, settings, storageFault: "unknown" });
    const agreed = state?.agreed ?? [];
    return strictestOf(resolvePolicy(world.layersFor([], agreed), agreed, "turn").layers);
  });
}

function onlyReads(host: Host, payload: Payload): boolean {
  const event = orNothing(() => host.readEvent({ session_id: "", cwd: ".", ...payload }));
  const call = event && "call" in event ? event.call : undefined;
  return call?.kind === "bookkeeping" || (call?.kind === "file" && call.action === "read");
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
  return { toUser: signed(notice) };
}
