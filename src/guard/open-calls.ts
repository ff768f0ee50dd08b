// Ties the events of one tool call together.
import { type Step, tagsOf } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { canonicalJson } from "../formats/canonical-json.ts";
import type { CallEvent } from "../hosts/host-event.ts";
import type { Context } from "./context.ts";
import type { OpenCall, SessionState } from "./session-state.ts";

const MAX_OPEN_CALLS = 50;

type Hashing = Context["session"];

function inputHash(call: ToolCall, session: Hashing): string {
  return session.hash(canonicalJson(call));
}

export function findOpenCall(state: SessionState | undefined, callId: string | undefined, session: Hashing) {
  if (callId === undefined || !state?.openCalls.length) return undefined;
  const id = session.hash(callId);
  return state.openCalls.findLast((call) => call.id === id);
}

export function openCall(context: Context, { call }: CallEvent, approval?: OpenCall["approval"]): void {
  const { state, receipt, policy } = context;
  if (approval && policy.loosened.length > 0) approval.followsLoosening = true;
  const opened = { id: receipt.call, input: receipt.input, kind: call.kind, cwd: call.cwd, approval };
  state.openCalls = [...state.openCalls, opened].slice(-MAX_OPEN_CALLS);
}

export function describeCall({ receipt, session }: Context, { call, callId }: CallEvent, steps: Step[]): void {
  receipt.call = callId === undefined ? undefined : session.hash(callId);
  receipt.tool = call.tool;
  receipt.input = inputHash(call, session);
  receipt.programs = [...new Set(steps.flatMap(({ program }) => program ?? []))];
  receipt.tags = tagsOf(steps);
}
