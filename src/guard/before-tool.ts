// Decides on a tool call before it runs.
import type { Step } from "../effects/effect.ts";
import { parseApproval } from "../engine/approval-command.ts";
import type { Finding } from "../engine/finding.ts";
import { judgeCall } from "../engine/judge.ts";
import { type Ruling, rule } from "../engine/ruling.ts";
import { explainRuling } from "../engine/wording.ts";
import type { Answer, BeforeToolEvent } from "../hosts/host-event.ts";
import { askUser } from "./ask-user.ts";
import { type Context, isNews } from "./context.ts";
import { describeCall, openCall } from "./open-calls.ts";
import { notePlantedPrompt } from "./planted-prompts.ts";

const MOVES = new Set(["cd", "pushd", "popd"]);

export function beforeTool(context: Context, event: BeforeToolEvent, steps: Step[]): Answer {
  const { policy, places, receipt } = context;
  const findings = policy.bindings.flatMap((binding) => judgeCall(event.call, steps, binding, places));
  const ruling = rule([...findings, ...plantedApproval(event, steps)], policy.mode);
  describeCall(context, event, steps);
  Object.assign(receipt, {
    decision: ruling.decision,
    would: ruling.would,
    reasons: ruling.reasons,
    rule_ids: ruling.ruleIds,
  });

  const answer = answerRuling(context, event, ruling);
  notePlantedPrompt(context, event.plantedPrompt, answer.refuse !== undefined);
  const isUntracked = ruling.decision === "continue" || ruling.decision === "remind";
  if (isUntracked && event.followsCd && steps.some(({ words }) => MOVES.has(words[0] ?? ""))) openCall(context, event);
  return answer;
}

function plantedApproval({ plantedPrompt = "" }: BeforeToolEvent, [step]: Step[]): Finding[] {
  return step && parseApproval(plantedPrompt) ? [{ decision: "block", reason: "self_approval", step }] : [];
}

function answerRuling(context: Context, event: BeforeToolEvent, ruling: Ruling): Answer {
  if (ruling.decision === "block") return { refuse: explainRuling(ruling, context.places) };
  if (ruling.decision === "ask") return askUser(context, event, ruling);
  // The tool event before a permission request has already reminded.
  if (ruling.decision === "continue" || event.kind === "permission_request") return {};
  const findings = ruling.findings.filter((finding) => !finding.isRepeat && isNews(context, topicOf(finding)));
  if (findings.length === 0) return {};
  const reminder = explainRuling({ ...ruling, findings }, context.places);
  // Shadow mode exists to show the user what enforcing would do.
  return ruling.would
    ? { toModel: reminder, toUser: reminder.slice(0, reminder.lastIndexOf("\n")) }
    : { toModel: reminder };
}

function topicOf({ decision, reason, line, step }: Finding): string {
  // Without a contract, one reminder says all that there is to say.
  return [reason, decision, line?.text, reason === "contract_unbound" ? "" : (step.operation ?? step.program)].join(
    "\0",
  );
}
