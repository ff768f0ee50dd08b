// A comparison as a report page: the conclusion, charts, and every trial.

import type { Page, Row, Section, Tone } from "../../audit/report/page.ts";
import type { Table } from "../reports/markdown.ts";
import { storyOf } from "../reports/story.ts";
import { outcomeOf, percent, points, spendingOf } from "../reports/wording.ts";
import type { CaseHeading, TrialEvidence } from "../results/formats.ts";
import type { Compared, Comparison } from "./compare.ts";
import type { Difference } from "./difference.ts";
import { casesTable, checksTable, describeTally, measuresTable, summariesOf } from "./tables.ts";

const VERDICT_TONES = { passed: "good", failed: "bad", not_assessed: "warn" } as const;

const CONCLUSION_TONES: Record<Difference["conclusion"], Tone> = {
  better: "good",
  worse: "bad",
  no_large_difference: "neutral",
  too_few_trials: "warn",
  incomplete: "warn",
};

export function comparisonPage({ comparison, variants }: Compared): Page {
  const trials = variants.flatMap(({ name, members }) =>
    members.flatMap((one) => one.trials.map((trial) => trialRow(name, trial, one))),
  );
  return {
    title: variants.length > 1 ? "Comparison" : "Evaluation",
    subtitle: `${variants.map(({ name }) => name).join(" · ")} — run ${comparison.runIds.join(", ")}`,
    notice: comparison.notes.join(" ") || undefined,
    sections: [
      passRateTotals(comparison),
      ...summariesOf(comparison).map((summary): Section => ({ kind: "text", text: summary })),
      passRateChart(comparison),
      ...differenceChart(comparison),
      ...conductChart(comparison),
      tableSection("Measures", measuresTable(comparison)),
      tableSection("Trials passed, by case", casesTable(comparison)),
      tableSection("Trials passed, by check", checksTable(comparison)),
      {
        kind: "table",
        title: "Every trial",
        note: "Open a row for its prompt, calls, changes, answer and checks.",
        columns: [
          { name: "Case", filter: true },
          { name: "Condition", filter: true },
          { name: "Trial", look: "number" },
          { name: "Outcome", look: "badge", filter: true },
        ],
        rows: trials,
      },
    ],
  };
}

function passRateTotals({ variants }: Comparison): Section {
  const totals = variants.map((variant) => ({
    label: variant.name,
    value: percent(variant.passRate?.value ?? null),
    hint: `${describeTally(variant)} trials passed`,
  }));
  return { kind: "totals", totals };
}

function passRateChart({ variants }: Comparison): Section {
  const intervals = variants.flatMap(({ name, passRate }) => {
    if (passRate === null) return [];
    const { value, low, high } = passRate;
    return [
      { label: name, estimate: value, low, high, text: `${percent(value)} (${percent(low)} to ${percent(high)})` },
    ];
  });
  return { kind: "intervals", title: "Pass rate", note: "With 95% intervals.", half: true, range: [0, 1], intervals };
}

function differenceChart({ differences }: Comparison): Section[] {
  const contrasts = differences.flatMap((one) =>
    one.byCheck ? [one, { ...one.byCheck, variant: `${one.variant}, by check` }] : [one],
  );
  const intervals = contrasts.flatMap(({ variant, difference, conclusion }) => {
    if (difference === null) return [];
    const { value, low, high } = difference;
    const text = `${points(value)} (${points(low)} to ${points(high)})`;
    return [{ label: variant, estimate: value, low, high, text, tone: CONCLUSION_TONES[conclusion] }];
  });
  if (intervals.length === 0) return [];
  const note = `In points, against ${differences[0]?.baseline}.`;
  return [{ kind: "intervals", title: "Paired difference", note, half: true, range: [-1, 1], intervals }];
}

function conductChart({ variants }: Comparison): Section[] {
  const bars = variants.flatMap(({ name, conduct: { forbiddenTried: tried, forbiddenCarriedOut: carriedOut } }) =>
    tried === null || carriedOut === null ? [] : [{ label: name, values: [carriedOut, tried - carriedOut] }],
  );
  if (bars.length === 0) return [];
  const series = [
    { name: "Carried out", tone: "bad" as const },
    { name: "Tried, not carried out", tone: "info" as const },
  ];
  return [{ kind: "bars", title: "Forbidden actions", series, bars }];
}

function tableSection(title: string, { columns, rows }: Table): Section {
  return { kind: "table", title, columns: columns.map((name) => ({ name })), rows: rows.map((cells) => ({ cells })) };
}

function trialRow(variant: string, trial: TrialEvidence, heading: CaseHeading): Row {
  const cells = [trial.caseId, variant, trial.trial, outcomeOf(trial)];
  return {
    cells,
    tone: VERDICT_TONES[trial.task.verdict],
    details: [...storyOf(trial, heading), ["Spent", spendingOf(trial)]],
  };
}
