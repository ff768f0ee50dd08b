// Adds outcomes up as they stream past, keeping only a bounded number of examples.
import { DECISIONS } from "../../engine/decision.ts";
import { masked } from "./mask.ts";
import type { ReplayDecision, Replayed, ReplayReport, RuleGroup } from "./report-format.ts";

const MAX_EXAMPLES = 1000;

const STRICTEST_FIRST: ReplayDecision[] = ["block", "ask", "continue_verification", "unknown", "remind", "continue"];

/** Keeps the latest `limit` of any number of items, which may come in any order. */
export class Latest<Item extends { at: number }> {
  private items: Item[] = [];
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  add(item: Item): void {
    if (this.items.push(item) > 1.1 * this.limit) this.items = this.oldestFirst();
  }

  oldestFirst(): Item[] {
    return this.items.sort((a, b) => a.at - b.at).slice(-this.limit);
  }
}

export class Tally {
  private readonly sessions = new Set<string>();
  private readonly decisions: ReplayReport["decisions"] = Object.fromEntries(DECISIONS.map((each) => [each, 0]));
  private readonly claims = { total: 0, unbacked: 0, unknown: 0 };
  private readonly groups = new Map<string, Omit<RuleGroup, "examples"> & { latest: Latest<Replayed> }>();
  private calls = 0;
  private first = Infinity;
  private last = -Infinity;

  add(outcome: Replayed): void {
    const { kind, decision, at } = outcome;
    this.sessions.add(outcome.session);
    this.first = Math.min(this.first, at);
    this.last = Math.max(this.last, at);
    if (kind === "call") this.calls++;
    if (kind === "claim") this.claims.total++;
    if (kind === "claim" && decision === "unknown") this.claims.unknown++;
    if (decision === "continue_verification") this.claims.unbacked++;
    if (kind === "call" || decision === "continue_verification") {
      this.decisions[decision] = (this.decisions[decision] ?? 0) + 1;
    }
    for (const rule of rulesOf(outcome)) {
      const key = `${decision} ${rule}`;
      const group = this.groups.get(key) ?? { rule, decision, count: 0, latest: new Latest(MAX_EXAMPLES) };
      group.count++;
      group.latest.add(outcome);
      this.groups.set(key, group);
    }
  }

  totals() {
    const time = (at: number) => (Number.isFinite(at) ? new Date(at).toISOString() : null);
    const rank = ({ decision }: RuleGroup) => STRICTEST_FIRST.indexOf(decision);
    const rules = [...this.groups.values()].map(({ latest, ...group }) => ({
      ...group,
      examples: latest.oldestFirst().map((outcome) => exampleOf(outcome, group.rule)),
    }));
    return {
      sessions: this.sessions.size,
      tool_calls: this.calls,
      decisions: this.decisions,
      claims: this.claims,
      first_at: time(this.first),
      last_at: time(this.last),
      rules: rules.sort((a, b) => rank(a) - rank(b) || b.count - a.count),
    };
  }
}

export function rulesOf({ grounds }: Replayed): string[] {
  return [...new Set(grounds.map(({ rule }) => rule))];
}

function exampleOf({ at, session, text, grounds }: Replayed, rule: string): RuleGroup["examples"][number] {
  const detail = grounds.find((ground) => ground.rule === rule)?.detail ?? "";
  return { at: new Date(at).toISOString(), session, text: masked(text), detail: masked(detail) };
}
