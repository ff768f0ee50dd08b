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
import { answerFailure, noteFailure, tellOnce } from "./failure.ts";
import { type OpenSession, openSession } from "./open-session.ts";

/** `onQuietCall` is told of a call whose end may go to `noteQuietEnd`. */
export function answerPayload(host: Host, sent: Payload, settings: Settings, onQuietCall?: () => void): Reply {
  let payload = sent;
  try {
    payload = host.normalise?.(sent) ?? sent;
    const event = host.readEvent(payload);
    if (event === undefined) return {};
    if (event.kind === "session_end") clearRoster(host.files(settings.env, settings.home).roster, event.sessionId);
    const missed = (host.missedEvents?.(event) ?? []).map((each) => answerEvent(host, each, settings));
    const answer = joinAnswers(...missed, answerEvent(host, event, settings, onQuietCall));
    return host.reply(textIn(payload, "hook_event_name") ?? "", answer);
  } catch (error) {
    return answerFailure(host, payload, messageOf(error), settings);
  }
}

/** Notes the end of a call that `endsQuietly`, after the host has had its reply. */
export function noteQuietEnd(host: Host, payload: Payload, settings: Settings): void {
  try {
    const event = host.readEvent(payload);
    if (event?.kind !== "after_tool") return;
    const session = openSession(whereaboutsOf(host, event, settings));
    if (!isSwitchedOff(session.state, event, session.world)) session.commit({ ...event, isAnswered: true });
  } catch {
    // A fault that lasts is told at the next event.
    noteFailure(host, payload, settings);
  }
}

function whereaboutsOf(host: Host, { sessionId, cwd }: HostEvent, settings: Settings) {
  return { ref: sessionRef(sessionId), hostSessionId: sessionId, cwd, host, settings };
}

function answerEvent(host: Host, event: HostEvent, settings: Settings, onQuietCall?: () => void): Answer {
  const { sessionId } = event;
  const where = whereaboutsOf(host, event, settings);
  try {
    const session = openSession(where);
    if (!settings.persist) return session.preview(event).answer;
    if (isSwitchedOff(session.state, event, session.world)) {
      // The one thing said while the guard is off is that a variable has switched it off.
      return event.kind === "session_start" ? session.preview(event).answer : {};
    }
    const { outcome, actions } = session.commit(event);
    if (outcome.endsQuietly) onQuietCall?.();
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
