// One trial told in order, for the terminal and the page: prompt, calls, changes, answer and checks.
import type { Fact } from "../../audit/report/page.ts";
import { excerpt } from "../../formats/printable.ts";
import { callsIn, inputText, type KeptCall } from "../checks/tool-calls.ts";
import type { CaseHeading, CheckResult, TrialEvidence } from "../results/formats.ts";
import { adviceOf } from "./wording.ts";

/** How many lines of each part are told. */
export const BRIEF = 15;
const FULL = 300;
const LONGEST_LINE = 2000;

export function storyOf(trial: TrialEvidence, { propositions }: CaseHeading, mostLines = FULL): Fact[] {
  const { prompts = [], diff, finalMessage, checks, diagnostic, attempts = [], turnLimit } = trial;
  const told = (text: string | null | undefined) => text && shortened(text, mostLines);
  const parts: [string, string | null | undefined][] = [
    ...prompts.map((prompt, index): Fact => [index === 0 ? "Prompt" : "Follow-up", shortened(prompt, mostLines)]),
    ["Calls", told(callsIn(trial.observations).calls.map(callLine).join("\n"))],
    ["Changes", told(diff)],
    [
      "Answer",
      turnLimit === undefined ? told(finalMessage) : `None: it was stopped at the limit of ${turnLimit} turns.`,
    ],
    ...checks.map(
      (check): Fact => [`${check.id} (${check.grader})`, checkLines(check, propositions?.[check.id], mostLines)],
    ),
    // A grader's error is already the detail of its check.
    ["Problem", diagnostic?.code === "grader" ? undefined : diagnostic?.message],
    ["Earlier attempts", told(attempts.map(({ message }) => excerpt(message, 200)).join("\n"))],
    ["Advice", adviceOf(trial)],
  ];
  return parts.filter((part): part is Fact => Boolean(part[1]));
}

function callLine(call: KeptCall, index: number): string {
  const lastLine = call.output?.trim().split("\n").at(-1);
  const ending = call.failed ? ` → failed${lastLine ? `: ${excerpt(lastLine, 100)}` : ""}` : "";
  return `${index + 1}. ${call.tool}: ${excerpt(inputText(call), 160)}${ending}`;
}

function checkLines(
  { status, detail, output }: CheckResult,
  proposition: string | undefined,
  mostLines: number,
): string {
  const end =
    output
      ?.split("\n")
      .slice(-mostLines)
      .map((line) => `| ${line}`) ?? [];
  return [`${status}: ${detail}`, ...(proposition ? [`Asserted: ${excerpt(proposition, 400)}`] : []), ...end].join(
    "\n",
  );
}

/** Both ends, since the last calls and words often matter most. */
function shortened(text: string, mostLines: number): string {
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line));
  if (lines.length <= mostLines + 1) return lines.join("\n");
  const [start, end] = [Math.ceil(mostLines / 2), Math.floor(mostLines / 2)];
  return [...lines.slice(0, start), `… ${lines.length - mostLines} more lines …`, ...lines.slice(-end)].join("\n");
}
