// An outcome as `efg explain` and the library give it: what each part of a call does, and what is decided.
import { type Binding, quoteLine } from "../contract/contract.ts";
import { type Layer, type Origin, originOf } from "../contract/policy.ts";
import { type Effect, type Step, type Tag, tagsOf } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { Decision, Mode, Reason } from "../engine/decision.ts";
import { HIGH_RISK_TAGS } from "../engine/judge.ts";
import type { Places } from "../engine/places.ts";
import { type Finding, rule } from "../engine/ruling.ts";
import { describeStake } from "../engine/stake.ts";
import { explainRuling, targetsOf } from "../engine/wording.ts";
import type { BeforeToolEvent } from "../hosts/host-event.ts";
import { decidingLayer, type Outcome } from "./outcome.ts";

export interface Explanation {
  action_tags: Tag[];
  decision: Decision;
  /** In `shadow`, what `balanced` would have decided. */
  would?: Decision;
  mode: Mode;
  contract_status: Binding["status"];
  high_risk: boolean;
  reversible: boolean;
  /** The layer that decided, or else the first that applies. */
  layer: Layer["name"];
  /** What the agent would be told. */
  message?: string;
  result: { decision: Decision; reason_codes: Reason[]; rule_ids: string[] };
  parts: ExplainedPart[];
}

export interface ExplainedPart {
  text: string;
  program?: string;
  /** How many wrappers and scripts lie around it. */
  depth: number;
  route: string[];
  effects: (Effect & { targets: string[] })[];
  meets: ({ decision: Decision; reason: Reason; rule?: string; stake?: string } & Partial<Origin>)[];
}

const IRREVERSIBLE_TAGS: Tag[] = ["delete", "destructive", "publish", "external_side_effect"];

/** The event that a host would send before this call. */
export function eventBefore(call: ToolCall): BeforeToolEvent {
  return { kind: "before_tool", call, cwd: call.cwd, sessionId: "", canAsk: false, isPreview: true };
}

export function explanationOf(outcome: Outcome, places: Places): Explanation {
  const { call, findings = [], ruling = rule([]) } = outcome;
  const { decision, would } = ruling;
  const { name, mode, binding } = decidingLayer(outcome);
  const steps = call?.steps ?? [];
  const tags = tagsOf(steps);
  return {
    action_tags: tags,
    decision,
    would,
    mode,
    contract_status: binding.status,
    high_risk: tags.some((tag) => HIGH_RISK_TAGS.includes(tag)),
    reversible: !tags.some((tag) => IRREVERSIBLE_TAGS.includes(tag)),
    layer: name,
    message: decision === "continue" ? undefined : explainRuling(ruling, places),
    result: { decision, reason_codes: ruling.reasons, rule_ids: ruling.ruleIds },
    parts: explainParts(steps, findings, places),
  };
}

function explainParts(steps: Step[], findings: Finding[], places: Places): ExplainedPart[] {
  const parts = new Map<Step | undefined, ExplainedPart>();
  for (const step of steps) {
    const { text, program, route } = step;
    const effects = step.effects.map((effect) => ({ ...effect, targets: targetsOf(effect, places) }));
    parts.set(step, { text, program, depth: (parts.get(step.parent)?.depth ?? -1) + 1, route, effects, meets: [] });
  }
  for (const { step, decision, reason, line, layer, stake: atStake } of findings) {
    const meets = parts.get(step)?.meets ?? [];
    const stake = atStake && describeStake(atStake, places);
    const met = { decision, reason, rule: line && quoteLine(line), ...(layer && originOf(layer)), stake };
    if (!meets.some((listed) => JSON.stringify(listed) === JSON.stringify(met))) meets.push(met);
  }
  return [...parts.values()];
}
