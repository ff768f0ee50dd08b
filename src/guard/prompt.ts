// Answers a prompt. Only one from the user can approve, or start a new turn.
import { mentionedCode, parseApproval } from "../engine/approval-command.ts";
import type { Answer, PromptEvent } from "../hosts/host-event.ts";
import { grantApproval } from "./approvals.ts";
import { briefModel } from "./brief-model.ts";
import { type Context, joinAnswers } from "./context.ts";
import { contractsIn } from "./policy.ts";

export function prompt(context: Context, event: PromptEvent, isFromUser: boolean): Answer {
  if (!isFromUser) return {};
  context.state.turn.mayChangeSettings = false;
  context.state.openCalls = [];
  return joinAnswers(answerApproval(context, event), recallContract(context));
}

function answerApproval(context: Context, { text }: PromptEvent): Answer {
  const command = parseApproval(text);
  if (command === undefined) return answerNearMiss(context, text);
  const granted = grantApproval(context, command);
  if (granted !== undefined) {
    const toModel = `${granted} The guard has recorded this, so do not run that message. If a call was refused, repeat it exactly.`;
    return { toUser: granted, toModel };
  }
  const unknown = `Nothing is waiting for the code ${command.code}: it is mistyped, used or expired.`;
  return { toUser: unknown, toModel: `${unknown} Nothing was approved. Repeat the call to get a new code.` };
}

/** A user who thinks that they have approved would otherwise only be asked again, with no reason given. */
function answerNearMiss({ state }: Context, text: string): Answer {
  const waiting = state.approvals.filter((approval) => approval.state === "waiting");
  if (waiting.length === 0) return {};
  const named = mentionedCode(text) ?? text.trim().toUpperCase();
  if (!waiting.some(({ code }) => code === named)) return {};
  const note = `Nothing was approved: \`efg approve ${named}\` counts only as the user's whole message.`;
  return { toUser: note, toModel: note };
}

function recallContract(context: Context): Answer {
  const [contract] = contractsIn(context.policy);
  if (contract === undefined) return {};
  if (contract.sha256 !== context.state.briefed) return briefModel(context);
  return { toModel: "The task contract still applies." };
}
