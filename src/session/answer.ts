// Puts a conclusion into words for the agent and the user.
import { explainRuling } from "../engine/wording.ts";
import type { Answer } from "../hosts/host-event.ts";
import { wordVerdict } from "./completion/verdict-wording.ts";
import type { Conclusion } from "./outcome.ts";
import { wordQuestion } from "./questions.ts";
import type { Context } from "./world.ts";

export function answerOf(conclusion: Conclusion, context: Context): Answer {
  const { verdict, refusal, toModel, toUser } = conclusion;
  const decided = verdict ? wordVerdict(verdict, context) : wordRuling(conclusion, context);
  if (!refusal && !toModel && !toUser) return decided;
  return joinAnswers(decided, { refuse: refusal, toModel: toModel?.join("\n\n"), toUser: toUser?.join("\n") });
}

export function joinAnswers(...answers: Answer[]): Answer {
  const join = (field: keyof Answer) => answers.flatMap((answer) => answer[field] || []).join("\n\n") || undefined;
  return { refuse: join("refuse"), ask: join("ask"), toModel: join("toModel"), toUser: join("toUser") };
}

function wordRuling({ ruling, question, reminders = [] }: Conclusion, context: Context): Answer {
  if (ruling === undefined || ruling.findings.length === 0) return {};
  const places = context.world.placesOf();
  if (ruling.decision === "block") return { refuse: explainRuling(ruling, places) };
  if (question) return wordQuestion(context, ruling, question);
  if (reminders.length === 0) return {};
  const reminder = explainRuling({ ...ruling, findings: reminders }, places);
  // Shadow mode exists to show the user what enforcing would do.
  return { toModel: reminder, toUser: ruling.would && reminder.slice(0, reminder.lastIndexOf("\n")) };
}
