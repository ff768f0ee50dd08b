// The parts that a session's page and a pilot's page share.
import { DECISIONS, type Decision } from "../../engine/decision.ts";
import { groupBy } from "../../formats/lists.ts";
import type { Receipt } from "../../store/records.ts";
import { totalsOf } from "../../store/totals.ts";
import type { Section, Series, Tone } from "../report/page.ts";
import { DECISION_TONES } from "../report/page.ts";
import type { ContractWords } from "./contract-words.ts";
import { outcomeOf } from "./timeline.ts";

const MAX_RULES = 15;

/** A would-block has the colour of a block. */
export function toneOf({ would, decision }: Receipt): Tone {
  return DECISION_TONES[would ?? decision ?? "continue"];
}

/** One series for each outcome that occurs, from the mildest to the strictest. */
function byOutcome(receipts: Receipt[]): (Series & { receipts: Receipt[] })[] {
  const seriesOf = (verdict: Decision) => {
    const found = receipts.filter(({ would, decision }) => (would ?? decision) === verdict);
    return [...groupBy(found, outcomeOf)].map(([name, receipts]) => ({
      name,
      tone: DECISION_TONES[verdict],
      receipts,
    }));
  };
  return DECISIONS.flatMap(seriesOf);
}

export function decisionCharts(all: Receipt[], words: ContractWords): Section[] {
  // A permission request repeats a call that has a receipt already.
  const receipts = all.filter(({ event }) => event !== "permission_request");
  const series = byOutcome(receipts).map(({ receipts, ...one }) => ({
    ...one,
    times: receipts.map(({ at }) => Date.parse(at)),
  }));
  const underRules = receipts.filter(({ rule_ids }) => rule_ids?.length);
  return [ruleChart(underRules, words), { kind: "over_time", title: "Over time", half: true, series }];
}

function ruleChart(receipts: Receipt[], words: ContractWords): Section {
  const outcomes = byOutcome(receipts);
  const ids = Object.entries(totalsOf(receipts).rules)
    .sort(([, a], [, b]) => b - a)
    .map(([id]) => id);
  return {
    kind: "bars",
    title: "By rule",
    note: ids.length > MAX_RULES ? `The ${MAX_RULES} commonest of ${ids.length}.` : undefined,
    half: true,
    series: outcomes.map(({ name, tone }) => ({ name, tone })),
    bars: ids.slice(0, MAX_RULES).map((id) => ({
      label: words.rule(id),
      values: outcomes.map((outcome) => outcome.receipts.filter(({ rule_ids }) => rule_ids?.includes(id)).length),
    })),
  };
}
