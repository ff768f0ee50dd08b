// A replay as a report page.
import type { Contract } from "../../contract/contract.ts";
import { sum } from "../../formats/lists.ts";
import { excerpt } from "../../formats/printable.ts";
import { localTime } from "../receipts/facts.ts";
import type { Column, Fact, Page, Row, Section, Tone } from "../report/page.ts";
import { DECISION_TONES } from "../report/page.ts";
import { masked } from "./mask.ts";
import type { Ground, ReplayDecision, Replayed, ReplayReport } from "./report-format.ts";
import { Latest } from "./tally.ts";
import {
  answerOf,
  counted,
  DECISION_WORDS,
  describeSuggestion,
  headline,
  nameOperation,
  omissions,
  projectName,
  shortSession,
} from "./words.ts";

export const PRIVACY_NOTICE =
  "This page holds real commands, paths and messages. " +
  "Common kinds of token are masked, but read it before you share it.";

/** Of findings, and again of the calls that go on, so that routine work never pushes a finding out. */
const MAX_ROWS = 100_000;
const MAX_BARS = 8;
const CELL_WIDTH = 160;

const TONES: Record<ReplayDecision, Tone> = { ...DECISION_TONES, unknown: "neutral" };
const CHARTED: ReplayDecision[] = ["block", "ask", "continue_verification", "remind", "unknown"];

const ENDINGS: Record<NonNullable<Replayed["ending"]>, string> = {
  ran: "ran",
  rejected: "you rejected it",
  not_run: "did not run",
  pass: "check passed",
  fail: "check failed",
  partial: "part of a check passed",
  not_shown: "check's result hidden",
};

const SPEECH = { message: "you wrote", reply: "agent replied", claim: "claim stands" };
const PERMISSIONS = { requested: "you had asked", approved: "you had said yes" };
const TEXT_LABELS = { message: "Message", call: "Call", claim: "Message", reply: "Message" };

const COLUMNS: Column[] = [
  { name: "Time", look: "time" },
  { name: "Session", story: true, look: "list" },
  { name: "Decision", look: "badge", filter: true },
  { name: "Call or message", look: "code" },
  { name: "Operation", look: "list", filter: true },
  { name: "Rule", filter: true, isHidden: true },
  { name: "Then", filter: true },
];

/** An outcome with its texts masked. It takes a fraction of the memory of the row that it becomes. */
interface KeptRow extends Omit<Replayed, "key"> {
  /** Keeps rows with the same time in order. */
  order: number;
}

/** Collects the outcomes of a replay under way, and then makes its page. */
export class ReplayPage {
  readonly #findings = new Latest<KeptRow>(MAX_ROWS);
  readonly #routine = new Latest<KeptRow>(MAX_ROWS);
  readonly #times = new Map(CHARTED.map((decision) => [decision, [] as number[]]));
  readonly #sessionNames = new Map<string, string>();
  #outcomes = 0;

  add({ key, ...outcome }: Replayed): void {
    const { at, decision, session, project, text, grounds } = outcome;
    const shown = grounds.map((each) => ({ ...each, operation: masked(each.operation), detail: masked(each.detail) }));
    const kept = Object.assign(outcome, { text: masked(text), grounds: shown, order: this.#outcomes++ });
    (grounds.length === 0 && decision === "continue" ? this.#routine : this.#findings).add(kept);
    this.#times.get(decision)?.push(at);
    if (this.#sessionNames.has(session)) return;
    const name = [projectName(project), localTime(new Date(at)).slice(0, 10), shortSession(session)];
    this.#sessionNames.set(session, name.join(" ").trim());
  }

  /** `emptyBecause` says why there was nothing to replay. */
  page(report: ReplayReport, contract: Contract, emptyBecause: string): Page {
    const left = omissions(report);
    const found: Section[] = [
      { kind: "totals", totals: answerOf(report, report) },
      ...comparisonIn(report),
      ...this.#charts(report),
      ...suggestionsIn(report),
      this.#table(),
    ];
    return {
      title: "What the guard would have done",
      subtitle: `${headline(report)}, under the contract for “${excerpt(contract.fields.objective)}”`,
      notice: PRIVACY_NOTICE,
      sections: [
        ...(report.sessions > 0 ? found : [{ kind: "text", text: emptyBecause } as const]),
        ...(left.length > 0 ? [{ kind: "text", title: "Left out", text: left.join("\n") } as const] : []),
      ],
    };
  }

  #charts({ operations }: ReplayReport): Section[] {
    const found = [...this.#times].filter(([, times]) => times.length > 0);
    const series = found.map(([decision, times]) => ({ name: DECISION_WORDS[decision], tone: TONES[decision], times }));
    const totals = new Map<string, number[]>();
    for (const group of operations.filter(({ decision }) => decision !== "continue")) {
      const earlier = totals.get(nameOperation(group)) ?? [];
      const values = found.map(([each], index) => (earlier[index] ?? 0) + (each === group.decision ? group.count : 0));
      totals.set(nameOperation(group), values);
    }
    const all = [...totals].map(([label, values]) => ({ label, values }));
    const bars = all.sort((a, b) => sum(b.values) - sum(a.values)).slice(0, MAX_BARS);
    const note = all.length > MAX_BARS ? `The commonest ${MAX_BARS} of ${all.length}.` : undefined;
    return [
      { kind: "bars", title: "By operation", note, half: true, series, bars },
      { kind: "over_time", title: "Over time", half: true, series },
    ];
  }

  #table(): Section {
    const kept = [...this.#findings.oldestFirst(), ...this.#routine.oldestFirst()];
    kept.sort((a, b) => a.at - b.at || a.order - b.order);
    const names = this.#sessionNames;
    const rows = {
      *[Symbol.iterator]() {
        for (const each of kept) yield rowOf(each, names.get(each.session) ?? "");
      },
    };
    const left = this.#outcomes - kept.length;
    const leftOut = left > 0 ? ` Left out: ${counted(left, "older row")}.` : "";
    const note = `Open a row for its reasons and its session's timeline.${leftOut}`;
    return { kind: "table", title: "Findings", note, columns: COLUMNS, rows };
  }
}

function suggestionsIn({ suggestions }: ReplayReport): Section[] {
  const lines = suggestions.map((each) => `# ${describeSuggestion(each)}\n${each.command}`);
  return lines.length === 0 ? [] : [{ kind: "code", title: "To be asked less", text: lines.join("\n\n") }];
}

function comparisonIn(report: ReplayReport): Section[] {
  const { against } = report;
  if (against === undefined) return [];
  const columns: Column[] = [
    { name: "Decision", look: "badge" },
    { name: "Operation" },
    { name: "This contract", look: "number" },
    { name: "The other", look: "number" },
  ];
  const rows = against.differences.map((row) => ({
    cells: [DECISION_WORDS[row.decision], nameOperation(row), row.count, row.against],
    tone: TONES[row.decision],
  }));
  return [
    { kind: "totals", title: "Under the other contract", totals: answerOf(against, report) },
    { kind: "table", title: "Where they differ", columns, rows },
  ];
}

function rowOf(outcome: KeptRow, sessionName: string): Row {
  const { at, project, decision, kind, text, grounds, permission, ending } = outcome;
  const line = excerpt(project.length > 1 ? text.replaceAll(`${project}/`, "") : text, CELL_WIDTH);
  const details = grounds.flatMap(({ rule, detail }): Fact[] => [
    ["Why", detail],
    ["Rule", rule],
  ]);
  if (line !== text) details.push([TEXT_LABELS[kind], text]);
  const listed = (name: (ground: Ground) => string) => [...new Set(grounds.map(name))].join("\n");
  const isSpeech = kind !== "call" && decision === "continue";
  const badge = permission ? PERMISSIONS[permission] : isSpeech ? SPEECH[kind] : DECISION_WORDS[decision];
  return {
    cells: [
      localTime(new Date(at)),
      sessionName,
      badge,
      line,
      listed(({ operation }) => nameOperation({ operation, project })),
      listed(({ name }) => name),
      ending ? ENDINGS[ending] : "",
    ],
    tone: permission ? "good" : kind === "message" ? "accent" : TONES[decision],
    isRoutine: decision === "continue" || decision === "remind" || undefined,
    isHeading: kind === "message" || undefined,
    details: details.filter(([, value]) => value !== ""),
  };
}
