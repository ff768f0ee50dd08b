// All that a handler works with while it holds the session's lock.
import type { Facts } from "../effects/facts.ts";
import type { Places } from "../engine/places.ts";
import type { Answer } from "../hosts/host-event.ts";
import type { ReceiptDraft } from "../store/receipt-draft.ts";
import type { Attachments, Session } from "../store/session.ts";
import type { Settings } from "../workspace/settings.ts";
import type { Workspace } from "../world/root.ts";
import type { Policy } from "./policy.ts";
import type { SessionState } from "./session-state.ts";

const MAX_REMEMBERED = 500;

export interface Context {
  settings: Settings;
  workspace: Workspace;
  places: Places;
  facts: Facts;
  policy: Policy;
  now: number;
  session: Pick<Session<SessionState>, "ref" | "hash" | "isPersistent">;
  /** Changes are saved when the handler returns. */
  state: SessionState;
  attachments: Attachments;
  /** The event's receipt, for the handler to fill in. */
  receipt: ReceiptDraft;
}

/** True the first time that a session meets `topic`. */
export function isNews({ session, state }: Pick<Context, "session" | "state">, topic: string): boolean {
  const hash = session.hash(topic);
  if (state.said.includes(hash)) return false;
  state.said = [...state.said, hash].slice(-MAX_REMEMBERED);
  return true;
}

export function joinAnswers(...answers: Answer[]): Answer {
  const join = (field: keyof Answer) => answers.flatMap((answer) => answer[field] ?? []).join("\n\n") || undefined;
  return { refuse: join("refuse"), ask: join("ask"), toModel: join("toModel"), toUser: join("toUser") };
}
