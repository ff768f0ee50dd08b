// Says what a tool call would do and what the guard would decide. It runs nothing and stores nothing.
import { type Binding, quoteLine } from "../contract/contract.ts";
import { analyse } from "../effects/analyse.ts";
import { type Effect, type Step, type Tag, tagsOf } from "../effects/effect.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { Decision, Mode, Reason } from "../engine/decision.ts";
import type { Finding } from "../engine/finding.ts";
import { HIGH_RISK_TAGS, judgeCall } from "../engine/judge.ts";
import type { Places } from "../engine/places.ts";
import { rule } from "../engine/ruling.ts";
import { explainRuling, targetsOf } from "../engine/wording.ts";
import { readContract } from "../workspace/contract-file.ts";
import type { Settings } from "../workspace/settings.ts";
import { diskFacts } from "../world/disk-facts.ts";
import { diskPlaces } from "../world/disk-places.ts";
import { readMode } from "../world/mode-file.ts";
import { findWorkspace } from "../world/root.ts";

export interface Explanation {
  action_tags: Tag[];
  decision: Decision;
  /** In `shadow`, what `balanced` would have decided. */
  would?: Decision;
  mode: Mode;
  contract_status: Binding["status"];
  high_risk: boolean;
  reversible: boolean;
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
  meets: { decision: Decision; reason: Reason; rule?: string }[];
}

const IRREVERSIBLE_TAGS: Tag[] = ["delete", "destructive", "publish", "external_side_effect"];

/** Reads the workspace around `cwd` once, for any number of calls. */
export async function explainerFor(cwd: string, settings: Settings, contract?: Binding) {
  const workspace = findWorkspace(cwd, settings);
  const { mode } = readMode(workspace.root, settings);
  const binding = contract ?? (await readContract(workspace.contractFile));
  const facts = diskFacts(settings.env);
  const places = diskPlaces(workspace, settings);
  return (call: ToolCall): Explanation => {
    const steps = analyse(call, facts);
    const findings = judgeCall(call, steps, binding, places);
    const ruling = rule(findings, mode);
    const { decision, would } = ruling;
    const tags = tagsOf(steps);
    return {
      action_tags: tags,
      decision,
      would,
      mode,
      contract_status: binding.status,
      high_risk: tags.some((tag) => HIGH_RISK_TAGS.includes(tag)),
      reversible: !tags.some((tag) => IRREVERSIBLE_TAGS.includes(tag)),
      message: decision === "continue" ? undefined : explainRuling(ruling, places),
      result: { decision, reason_codes: ruling.reasons, rule_ids: ruling.ruleIds },
      parts: explainParts(steps, findings, places),
    };
  };
}

function explainParts(steps: Step[], findings: Finding[], places: Places): ExplainedPart[] {
  const parts = new Map<Step | undefined, ExplainedPart>();
  for (const step of steps) {
    const { text, program, route } = step;
    const effects = step.effects.map((effect) => ({ ...effect, targets: targetsOf(effect, places) }));
    parts.set(step, { text, program, depth: (parts.get(step.parent)?.depth ?? -1) + 1, route, effects, meets: [] });
  }
  for (const { step, decision, reason, line } of findings) {
    const meets = parts.get(step)?.meets ?? [];
    const rule = line && quoteLine(line);
    if (!meets.some((met) => met.reason === reason && met.rule === rule)) meets.push({ decision, reason, rule });
  }
  return [...parts.values()];
}
