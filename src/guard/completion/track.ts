// Hands an event that has to do with evidence to the code for it, with the session's ledger open.
import type { Check } from "../../evidence/checks.ts";
import type { Answer } from "../../hosts/host-event.ts";
import { type Context, joinAnswers } from "../context.ts";
import { contractsIn } from "../policy.ts";
import { endTurn } from "./end-turn.ts";
import { addsEvidence, type Followed, type Handled } from "./follow.ts";
import { openLedger, saveLedger, type Tracking } from "./ledger.ts";
import { beginTurn } from "./rounds.ts";
import { finishCall, finishLate, startCall } from "./runs.ts";
import { refuseSubmissions, takeSubmissions } from "./submissions.ts";

type Tracked = Followed & Handled & { checks: Check[] };

export function track(context: Context, tracked: Tracked): Answer {
  // With nothing stored, no evidence could outlast its event.
  if (!context.session.isPersistent && tracked.event.kind !== "stop") return {};
  const tracking = openLedger(context, contractsIn(context.policy), tracked.checkouts);
  const answer = dispatch(tracking, tracked);
  saveLedger(tracking);
  return answer;
}

function dispatch(tracking: Context & Tracking, { event, steps, checks, userWrote, wasRefused }: Tracked): Answer {
  switch (event.kind) {
    case "session_start":
      if (!event.isCompaction) beginTurn(tracking, "session");
      return {};
    case "prompt":
      // What a background task changed after the turn had ended is the session's doing.
      if (event.finishedCalls.length > 0) tracking.state.progress.isWorking = true;
      if (event.agentId === undefined) beginTurn(tracking, userWrote ? "user" : "host");
      return joinAnswers(...event.finishedCalls.map((call) => finishLate(tracking, call.callId, call.readResult)));
    case "before_tool": {
      if (wasRefused) return {};
      const answer = refuseSubmissions(tracking, steps.filter(addsEvidence));
      if (answer.refuse === undefined && !event.isPreview) startCall(tracking, event, checks);
      return answer;
    }
    case "after_tool":
      return joinAnswers(
        finishCall(tracking, event, steps),
        takeSubmissions(tracking, event, steps.filter(addsEvidence)),
      );
    case "stop":
      return endTurn(tracking, event);
    default:
      return {};
  }
}
