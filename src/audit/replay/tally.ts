// Adds outcomes up as they stream past, keeping only a bounded number of examples.
import { DECISIONS } from "../../engine/decision.ts";
import { masked } from "./mask.ts";
import type { Ground, OperationGroup, ReplayDecision, Replayed, ReplayReport, RuleGroup } from "./report-format.ts";
import { Suggestions } from "./suggestions.ts";

const MAX_EXAMPLES = 1000;

const STRICTEST_FIRST: ReplayDecision[] = ["block", "ask", "continue_verification", "unknown", "remind", "continue"];

type Example = Pick<Replayed, "at" | "session" | "text"> & Pick<Ground, "detail">;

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
  readonly #sessions = new Set<string>();
  readonly #decisions: ReplayReport["decisions"] = Object.fromEntries(DECISIONS.map((each) => [each, 0]));
  readonly #permitted = { requested: 0, approved: 0 };
  readonly #claims = { total: 0, unbacked: 0, unknown: 0 };
  readonly #rules = new Map<string, Omit<RuleGroup, "examples"> & { latest: Latest<Example> }>();
  readonly #operations = new Map<string, Omit<OperationGroup, "latest"> & { latest: Example }>();
  readonly #suggestions = new Suggestions();
  readonly #counts = { message: 0, call: 0, claim: 0, reply: 0 };
  #first = Infinity;
  #last = -Infinity;

  add(outcome: Replayed): void {
    const { kind, decision, at, permission, grounds } = outcome;
    this.#counts[kind]++;
    if (kind === "message" || kind === "reply") return;
    this.#sessions.add(outcome.session);
    this.#first = Math.min(this.#first, at);
    this.#last = Math.max(this.#last, at);
    if (kind === "claim" && decision === "unknown") this.#claims.unknown++;
    if (decision === "continue_verification") this.#claims.unbacked++;
    if (kind === "call" || decision === "continue_verification") {
      this.#decisions[decision] = (this.#decisions[decision] ?? 0) + 1;
    }
    if (grounds.length === 0) return;
    if (permission) this.#permitted[permission]++;
    else for (const ground of firstOfEach(grounds, "rule")) this.#addToRule(outcome, ground);
    for (const ground of firstOfEach(grounds, "operation")) this.#addToOperation(outcome, ground);
    if (decision === "ask") this.#suggestions.add(outcome);
  }

  #addToRule({ decision, at, session, text }: Replayed, { rule, name, detail }: Ground): void {
    const key = `${decision} ${rule}`;
    const group = this.#rules.get(key) ?? { rule, name, decision, count: 0, latest: new Latest(MAX_EXAMPLES) };
    group.count++;
    group.latest.add({ at, session, text, detail });
    this.#rules.set(key, group);
  }

  #addToOperation({ decision, project, at, session, text, ending }: Replayed, ground: Ground): void {
    const { name, operation, detail } = ground;
    const key = [decision, name, operation, project].join("\0");
    const latest = { at, session, text, detail };
    const group = this.#operations.get(key) ?? { operation, project, name, decision, count: 0, rejected: 0, latest };
    group.count++;
    if (ending === "rejected") group.rejected++;
    if (at >= group.latest.at) group.latest = latest;
    this.#operations.set(key, group);
  }

  totals() {
    const time = (at: number) => (Number.isFinite(at) ? new Date(at).toISOString() : null);
    const rules = [...this.#rules.values()].map(({ latest, ...group }) => ({
      ...group,
      examples: latest.oldestFirst().map(shown),
    }));
    const operations = [...this.#operations.values()].map((group) => ({
      ...group,
      operation: masked(group.operation),
      latest: shown(group.latest),
    }));
    return {
      sessions: this.#sessions.size,
      turns: this.#counts.message,
      tool_calls: this.#counts.call,
      decisions: this.#decisions,
      permitted: this.#permitted,
      claims: { ...this.#claims, total: this.#counts.claim },
      first_at: time(this.#first),
      last_at: time(this.#last),
      rules: rules.sort(strictestFirst),
      operations: operations.sort(strictestFirst),
      suggestions: this.#suggestions.best(),
    };
  }
}

/** What `--against` adds to a report: the other's totals, and each operation whose count differs. */
export function compared(report: ReplayReport, other: ReplayReport): ReplayReport["against"] {
  const { contract_ref, decisions, permitted, claims } = other;
  const rows = new Map<string, NonNullable<ReplayReport["against"]>["differences"][number]>();
  for (const [side, { operations }] of [["count", report] as const, ["against", other] as const]) {
    for (const { operation, project, decision, count } of operations) {
      if (decision === "continue") continue;
      const key = [decision, project, operation].join("\0");
      const row = rows.get(key) ?? { operation, project, decision, count: 0, against: 0 };
      row[side] += count;
      rows.set(key, row);
    }
  }
  const gap = ({ count, against }: { count: number; against: number }) => Math.abs(count - against);
  const differences = [...rows.values()].filter(gap).sort((a, b) => gap(b) - gap(a));
  return { contract_ref, decisions, permitted, claims, differences };
}

function firstOfEach(grounds: Ground[], field: keyof Ground): Ground[] {
  return grounds.filter((ground, index) => grounds.findIndex((other) => other[field] === ground[field]) === index);
}

function strictestFirst(a: Pick<RuleGroup, "decision" | "count">, b: typeof a): number {
  return STRICTEST_FIRST.indexOf(a.decision) - STRICTEST_FIRST.indexOf(b.decision) || b.count - a.count;
}

function shown({ at, session, text, detail }: Example): OperationGroup["latest"] {
  return { at: new Date(at).toISOString(), session, text: masked(text), detail: masked(detail) };
}
