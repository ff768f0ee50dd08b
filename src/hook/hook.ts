// From a host's payload to its reply. Never throws: whatever breaks, the host gets an answer.
import { excerpt } from "../formats/printable.ts";
import { messageOf } from "../formats/user-error.ts";
import { joinAnswers } from "../guard/context.ts";
import { handleEvent } from "../guard/handle-event.ts";
import type { SessionState } from "../guard/session-state.ts";
import type { Host, Reply } from "../hosts/host.ts";
import type { Answer, HostEvent } from "../hosts/host-event.ts";
import { type Payload, textIn } from "../hosts/payload.ts";
import { memorySession } from "../store/memory-session.ts";
import { sessionRef } from "../store/session.ts";
import { openStore, type Store } from "../store/store.ts";
import { StoreError } from "../store/store-error.ts";
import type { Settings } from "../workspace/settings.ts";
import { answerFailure, storedState, tellOnce } from "./failure.ts";
import { clearRoster } from "./warm/roster.ts";

export async function answerPayload(host: Host, payload: Payload, settings: Settings): Promise<Reply> {
  try {
    const event = host.readEvent(payload);
    if (event === undefined) return {};
    if (event.kind === "session_end") clearRoster(host.files(settings.env, settings.home).roster, event.sessionId);
    return host.reply(textIn(payload, "hook_event_name") ?? "", await answerEvent(host, event, settings));
  } catch (error) {
    return answerFailure(host, payload, messageOf(error), settings);
  }
}

async function answerEvent({ name: host }: Host, event: HostEvent, settings: Settings): Promise<Answer> {
  const inMemory = () => memorySession<SessionState>(event.sessionId);
  if (!settings.persist) return handleEvent(event, { host, settings, session: inMemory() });
  try {
    const store = openStore(settings);
    const session = store.session<SessionState>(sessionRef(event.sessionId));
    return joinAnswers(
      await handleEvent(event, { host, settings, store, session }),
      applyRetention(store, event, settings),
    );
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    const session = inMemory();
    const state = storedState(event.sessionId, settings);
    session.update((transaction) => {
      // An approval that cannot be marked as used would never run out.
      transaction.state = state && { ...state, approvals: [] };
    });
    const notice = `receipts cannot be written, though calls are still checked: ${excerpt(error.message, 400)}`;
    return joinAnswers(
      await handleEvent(event, { host, settings, session }),
      tellOnce(event.sessionId, "store", notice, settings),
    );
  }
}

function applyRetention(store: Store, { kind, sessionId }: HostEvent, settings: Settings): Answer {
  try {
    if (kind === "session_start") store.expire();
    if (kind === "session_end" && settings.deleteOnSessionEnd) store.delete(sessionRef(sessionId));
    return {};
  } catch (error) {
    return tellOnce(
      sessionId,
      "retention",
      `receipts could not be deleted: ${excerpt(messageOf(error), 400)}`,
      settings,
    );
  }
}
