// A replay as a report page.
import type { Contract } from "../../contract/contract.ts";
import { excerpt } from "../../formats/printable.ts";
import { localTime } from "../receipts/facts.ts";
import { DECISION_TONES } from "../report/decision-tones.ts";
import type { Column, Fact, Page, Row, Section, Tone, Total } from "../report/page.ts";
import { masked } from "./mask.ts";
import type { ReplayDecision, Replayed, ReplayReport } from "./report-format.ts";
import { Latest, rulesOf } from "./tally.ts";
import { counted, DECISION_WORDS, headline, omissions, shortSession } from "./words.ts";

export const PRIVACY_NOTICE =
  "This page holds real commands, paths and messages. Common kinds of token are masked, but read it before you share it.";

/** Of findings, and again of the calls that go on, so that routine work never pushes a finding out. */
const MAX_ROWS = 100_000;
const MAX_BARS = 12;
const CELL_WIDTH = 160;

const TONES: Record<ReplayDecision, Tone> = { ...DECISION_TONES, unknown: "neutral" };
const CHARTED: ReplayDecision[] = ["block", "ask", "continue_verification", "remind", "unknown"];

const COLUMNS: Column[] = [
  { name: "Time", look: "time" },
  { name: "Session", look: "time", story: true },
  { name: "Decision", look: "badge", filter: true },
  { name: "Call or claim", look: "code" },
  { name: "Rule", look: "list", filter: true },
];

/** An outcome with its texts masked. It takes a fraction of the memory of the row that it becomes. */
interface KeptRow extends Replayed {
  /** Keeps rows with the same time in order. */
  order: number;
}

/** Collects the outcomes of a replay under way, and then makes its page. */
export class ReplayPage {
  private readonly findings = new Latest<KeptRow>(MAX_ROWS);
  private readonly routine = new Latest<KeptRow>(MAX_ROWS);
  private readonly times = new Map(CHARTED.map((decision) => [decision, [] as number[]]));
  private outcomes = 0;

  add(outcome: Replayed): void {
    const { at, decision } = outcome;
    (decision === "continue" ? this.routine : this.findings).add(keptOf(outcome, this.outcomes++));
    this.times.get(decision)?.push(at);
  }

  page(report: ReplayReport, contract: Contract): Page {
    const left = omissions(report);
    return {
      title: "What the guard would have done",
      subtitle: `${headline(report)}, under the contract for “${excerpt(contract.fields.objective)}”`,
      notice: PRIVACY_NOTICE,
      sections: [
        { kind: "totals", totals: totalsOf(report) },
        ...this.charts(report),
        this.table(),
        ...(left.length > 0 ? [{ kind: "text", title: "Left out", text: left.join("\n") } as const] : []),
      ],
    };
  }

  private charts({ rules }: ReplayReport): Section[] {
    const found = [...this.times].filter(([, times]) => times.length > 0);
    const series = found.map(([decision, times]) => ({ name: DECISION_WORDS[decision], tone: TONES[decision], times }));
    const bars = rules.slice(0, MAX_BARS).map(({ rule, decision, count }) => ({
      label: shortRule(rule),
      values: found.map(([each]) => (each === decision ? count : 0)),
    }));
    const note = rules.length > MAX_BARS ? `The first ${MAX_BARS} of ${rules.length}, strictest first.` : undefined;
    return [
      { kind: "bars", title: "By rule", note, half: true, series, bars },
      { kind: "over_time", title: "Over time", half: true, series },
    ];
  }

  private table(): Section {
    const kept = [...this.findings.oldestFirst(), ...this.routine.oldestFirst()];
    kept.sort((a, b) => a.at - b.at || a.order - b.order);
    const rows = {
      *[Symbol.iterator]() {
        for (const each of kept) yield rowOf(each);
      },
    };
    const left = this.outcomes - kept.length;
    const note = `Open a row for its reasons and its session's timeline.${left > 0 ? ` Left out: ${counted(left, "older row")}.` : ""}`;
    return { kind: "table", title: "Calls and claims", note, columns: COLUMNS, rows };
  }
}

function totalsOf({ sessions, tool_calls, decisions, claims }: ReplayReport): Total[] {
  const ofCalls = (label: string, decision: ReplayDecision): Total => {
    const value = decisions[decision] ?? 0;
    const hint = `${+((100 * value) / (tool_calls || 1)).toPrecision(2)}% of calls`;
    return { label, value, hint, tone: TONES[decision] };
  };
  const tone = TONES.continue_verification;
  return [
    { label: "Tool calls", value: tool_calls, hint: `in ${counted(sessions, "session")}` },
    ofCalls("Would block", "block"),
    ofCalls("Would ask", "ask"),
    ofCalls("Would remind", "remind"),
    ...(decisions.unknown === undefined ? [] : [ofCalls("Unknown", "unknown")]),
    { label: "Unbacked claims", value: claims.unbacked, hint: `of ${counted(claims.total, "claim")}`, tone },
  ];
}

/** `authorization.forbidden "action:publish"` as `forbidden: action:publish`. */
function shortRule(rule: string): string {
  return rule.replace(/^\w+\.(\w+) "(.*)"$/s, "$1: $2").replace(/^completion_evidence "(.*)"$/s, "needs: $1");
}

function keptOf({ kind, at, session, decision, text, grounds }: Replayed, order: number): KeptRow {
  const shown = grounds.map(({ rule, detail }) => ({ rule, detail: masked(detail) }));
  return { kind, at, session, decision, text: masked(text), grounds: shown, order };
}

function rowOf(outcome: KeptRow): Row {
  const { at, session, decision, kind, text, grounds } = outcome;
  const line = excerpt(text, CELL_WIDTH);
  const details = grounds.flatMap(({ rule, detail }): Fact[] => [
    ["Rule", rule],
    ["Why", detail],
  ]);
  if (line !== text) details.push([kind === "call" ? "Call" : "Message", text]);
  const rules = rulesOf(outcome).map(shortRule).join("\n");
  return {
    cells: [
      localTime(new Date(at)),
      shortSession(session),
      kind === "claim" && decision === "continue" ? "claim stands" : DECISION_WORDS[decision],
      line,
      rules,
    ],
    tone: TONES[decision],
    details: details.filter(([, value]) => value !== ""),
  };
}
