// Answers a call that needs the user: lets it through if they approved it, and otherwise puts the question.
import { operationsOf } from "../engine/approvals.ts";
import type { Ruling } from "../engine/ruling.ts";
import { describeEffect, distinctFindings, explainRuling } from "../engine/wording.ts";
import { canonicalJson } from "../formats/canonical-json.ts";
import { excerpt } from "../formats/printable.ts";
import type { Answer, BeforeToolEvent } from "../hosts/host-event.ts";
import { type ApprovalRequest, howToApprove, requestApproval, spendApproval } from "./approvals.ts";
import type { Context } from "./context.ts";
import { openCall } from "./open-calls.ts";

const WITHOUT_CODES = "Nothing is stored, so there is no approval code: the user can run it, or change the contract.";

export function askUser(context: Context, event: BeforeToolEvent, ruling: Ruling): Answer {
  // The host is about to show its own dialog.
  if (event.kind === "permission_request" && event.canAsk) return {};
  const effects = context.session.hash(JSON.stringify(ruling.findings.map(({ effect }) => effect)));
  if (continuesApprovedCall(context, event, effects)) return letThrough(context);

  const request = requestFor(context, event, ruling);
  if (event.isPreview && context.state.approvals.some((a) => a.subject === request.subject && a.state !== "waiting")) {
    return letThrough(context);
  }
  const changesGuard = ruling.reasons.includes("guard_change");
  if (spendApproval(context, request)) {
    openCall(context, event, { effects, changesGuard });
    return letThrough(context);
  }

  const approval = requestApproval(context, request);
  if (event.canAsk) {
    openCall(context, event, { code: approval?.code, changesGuard });
    return { ask: explainRuling(ruling, context.places, approval && howToApprove(approval, context)) };
  }
  const next = approval
    ? `${howToApprove(approval, context)}\nAsk them, wait, then repeat this exact call.`
    : WITHOUT_CODES;
  return { refuse: explainRuling(ruling, context.places, next) };
}

/** A host may report one call twice: as a permission request, or as the patch inside a shell command. */
function continuesApprovedCall({ state, receipt }: Context, event: BeforeToolEvent, effects: string): boolean {
  const approved = state.openCalls.filter(({ approval }) => approval?.effects === effects);
  if (event.kind === "permission_request") return approved.some(({ input }) => input === receipt.input);
  const outer = approved.find(({ kind }) => kind === "shell" && event.call.kind === "patch");
  // From here on the host reports only the patch.
  if (outer) Object.assign(outer, { id: receipt.call, input: receipt.input, kind: "patch" });
  return outer !== undefined;
}

function letThrough({ receipt }: Context): Answer {
  receipt.decision = "continue";
  receipt.reasons = ["approved_by_user"];
  return {};
}

function requestFor(
  { session, places, receipt }: Context,
  { call, change }: BeforeToolEvent,
  { findings }: Ruling,
): ApprovalRequest {
  // The same words can do something else later, once a script or the current branch has changed.
  const effects = findings.map(({ step, effect }) => [step.text.slice(0, 1000), effect]);
  const parts = distinctFindings(findings)
    .slice(0, 5)
    .map(({ step, effect }) => {
      const name = step.operation ?? step.program ?? call.tool;
      return effect ? `${name} ${describeEffect(effect, places)}` : name;
    });
  return {
    subject: session.hash(canonicalJson([receipt.input, change, effects])),
    line: excerpt(parts.join("; "), 300),
    operations: operationsOf(findings).map((operation) => session.hash(operation)),
  };
}
