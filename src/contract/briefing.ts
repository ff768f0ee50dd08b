// The contract as the model is told it: compact, with the limits first so that they are never what is cut.
import { excerpt } from "../formats/printable.ts";
import { type Contract, listsOf, type RuleList, termsOf } from "./contract.ts";
import { NOTES, STEP_QUALIFIERS } from "./grammar.ts";
import type { Rule } from "./rule.ts";

/** Both hosts pass up to 10,000 characters whole. */
const MAX_LENGTH = 8000;

/** `among` is the number of contracts that share the room. */
export function briefing(contract: Contract, among = 1): string {
  const { fields } = contract;
  const room = Math.floor(MAX_LENGTH / among);
  const lists = listsOf(fields);
  const { rules } = termsOf(contract);
  const told = (...names: RuleList[]) => rules.filter(({ list }) => names.includes(list)).map(tell);
  const sections: [string, string[]][] = [
    ["Never", told("forbidden", "must_not")],
    ["Only with the user's approval", told("requires_user")],
    ["Out of scope", lists.exclude],
    ["In scope", lists.include],
    ["Must", lists.must],
    ["Before you say it is done", lists.evidence],
    ["In those rules", legendOf(rules.map(({ rule }) => rule))],
    ["Objective", [fields.objective]],
    ["About", [fields.primary_object]],
    ["Deliver to", fields.delivery_surface],
    ["Allowed", lists.allowed],
  ];
  const text = sections
    .filter(([, entries]) => entries.length > 0)
    .map(([title, entries]) => `${title}: ${entries.map((entry) => excerpt(entry, 400)).join("; ")}`)
    .join("\n");
  return text.length > room ? `${text.slice(0, room)}…\nThe contract file has the rest.` : text;
}

function tell({ text, rule: { name, unless, why } }: { text: string; rule: Rule }): string {
  if (name === undefined) return text;
  return `${[name, ...unless.map(NOTES.unless.says)].join(", ")}${why === undefined ? "" : ` (${why})`}`;
}

/** A target such as `path:` explains itself. The other qualifiers are explained if a rule shows them. */
function legendOf(rules: Rule[]): string[] {
  const shown = new Set<string>(rules.flatMap(({ name, filters }) => (name ? [] : filters.map(({ kind }) => kind))));
  return Object.entries(STEP_QUALIFIERS)
    .filter(([kind]) => shown.has(kind))
    .map(([kind, { takes, means }]) => `${kind}:${takes} = ${means}`);
}
