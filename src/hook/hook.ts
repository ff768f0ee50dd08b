// From a host's payload to its reply, through the core and the store. Whatever breaks, the host gets an answer.
import { excerpt } from "../formats/printable.ts";
import { messageOf } from "../formats/user-error.ts";
import type { Host, Reply } from "../hosts/host.ts";
import type { Answer, HostEvent } from "../hosts/host-event.ts";
import { type Payload, textIn } from "../hosts/payload.ts";
import { clearRoster } from "../hosts/roster.ts";
import { isSwitchedOff } from "../session/advance.ts";
import { joinAnswers } from "../session/answer.ts";
import type { Action } from "../session/outcome.ts";
import { sessionRef } from "../store/session.ts";
import { StoreError } from "../store/store-error.ts";
import type { Settings } from "../workspace/settings.ts";
import { answerFailure, tellOnce } from "./failure.ts";
import { type OpenSession, openSession } from "./open-session.ts";

export function answerPayload(host: Host, sent: Payload, settings: Settings): Reply {
  let payload = sent;
  try {
    payload = host.normalise?.(sent) ?? sent;
    const event = host.readEvent(payload);
    if (event === undefined) return {};
    if (event.kind === "session_end") clearRoster(host.files(settings.env, settings.home).roster, event.sessionId);
    const answers = [...(host.missedEvents?.(event) ?? []), event].map((each) => answerEvent(host, each, settings));
    return host.reply(textIn(payload, "hook_event_name") ?? "", joinAnswers(...answers));
  } catch (error) {
    return answerFailure(host, payload, messageOf(error), settings);
  }
}

function answerEvent(host: Host, event: HostEvent, settings: Settings): Answer {
  const { sessionId, cwd } = event;
  const where = { ref: sessionRef(sessionId), hostSessionId: sessionId, cwd, host, settings };
  try {
    const session = openSession(where);
    if (!settings.persist) return session.preview(event).answer;
    if (isSwitchedOff(session.state, event, session.world)) {
      // The one thing said while the guard is off is that a variable has switched it off.
      return event.kind === "session_start" ? session.preview(event).answer : {};
    }
    const { outcome, actions } = session.commit(event);
    return joinAnswers(outcome.answer, ...actions.map((action) => perform(action, session, sessionId, settings)));
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    const cause = excerpt(error.message, 400);
    const { answer } = openSession({ ...where, storageFault: cause }).preview(event);
    const notice = `receipts cannot be written, though calls are still checked: ${cause}`;
    return joinAnswers(answer, tellOnce(sessionId, "store", notice, settings));
  }
}

function perform(action: Action, { store, world }: OpenSession, sessionId: string, settings: Settings): Answer {
  const isSave = action.kind !== "expire_sessions" && action.kind !== "end_session";
  try {
    if (isSave) world.save(action);
    if (action.kind === "expire_sessions") store.expire();
    if (action.kind === "end_session" && settings.deleteOnSessionEnd) store.delete(world.session.ref);
    return {};
  } catch (error) {
    const failure = isSave ? "your work could not be saved" : "receipts could not be deleted";
    return tellOnce(sessionId, failure, `${failure}: ${excerpt(messageOf(error), 400)}`, settings);
  }
}
