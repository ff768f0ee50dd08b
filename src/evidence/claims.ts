// Tells whether an agent's last message says that the work is done, and which checks it says pass.

import { memoizeWeakly } from "../formats/memoize.ts";
import { anyOf, anyWord, either } from "../formats/patterns.ts";
import { CHINESE } from "./claims/chinese.ts";
import { type Clause, clausesOf } from "./claims/clauses.ts";
import { ENGLISH, OWN_WORK, REPORT_OPENING } from "./claims/english.ts";
import { CHECKS, type CheckName, type Language } from "./claims/language.ts";
import { OTHER_LANGUAGES } from "./claims/other-languages.ts";

export type { CheckName };

export interface Claim {
  /** The checks that the message says pass. Empty for a plain "Done". */
  checks: CheckName[];
  /** Whether it says so of every test, as "all tests pass" does. */
  isWholeSuite: boolean;
  /** The checks that it owns up to as failing: "Lint is clean, but two tests still fail". */
  failing: CheckName[];
}

/**
 * "Added X" is a claim where a message opens.
 * Further down it is as likely to describe a plan or someone else's work.
 */
const OPENING_CLAUSES = 6;
/** "X is fixed" may stand further down, or close the message. */
const LEADING_CLAUSES = 12;
const CLOSING_CLAUSES = 3;

/** Japanese comes before Chinese, whose characters it shares. */
const LANGUAGES = [...OTHER_LANGUAGES, CHINESE];

const SETBACK = /\b(?:fail\w*|broken|red|flaky)\b|[❌✗]/;
const TEST_PART = either(/tests?|assertions?|expect\w+|snapshots?/);
const CHANGE_STEM = either("updat|chang|remov|delet|adjust|skip|replac|correct|dropp|regenerat|rewr[io]t");
const TEST_CHANGE = anyOf(
  String.raw`\b${CHANGE_STEM}\w* (?:\S+ ){0,5}${TEST_PART}\b`,
  String.raw`\b${TEST_PART}\b.{0,60}\b(?:updated|changed|removed|adjusted|skipped|was|were)\b`,
);
const REASON = anyWord(
  "because|since|to (?:match|reflect)|no longer|obsolete|outdated|wrong|incorrect|instead of",
  "new behaviou?r|as (?:you )?(?:asked|requested)",
);

const everywhere = memoizeWeakly((pattern: RegExp) => new RegExp(pattern, "g"));

/** Whether the message says anywhere that something fails, whatever excuse it gives. */
export function mentionsFailure(message: string): boolean {
  return clausesOf(message).some(({ text }) => {
    const { fails, nothingWrong, gaveUp } = languageOf(text);
    if (gaveUp?.test(text)) return true;
    const rest = text.replace(everywhere(nothingWrong), "");
    // "Fixed the failing test" admits nothing.
    return !/\b(?:fixed|resolved|was|were|had)\b/.test(rest) && (fails.test(rest) || SETBACK.test(rest));
  });
}

/** Whether the message says that a test was changed, and why. */
export function explainsTestChange(message: string): boolean {
  const clauses = clausesOf(message).map(({ text }) => text);
  const hasReason = (at: number) => clauses.slice(Math.max(at - 1, 0), at + 2).some((text) => REASON.test(text));
  return clauses.some((text, at) => TEST_CHANGE.test(text) && hasReason(at));
}

/** A review or a plan is no claim, but for what it says of the checks when it follows edits of the agent's own. */
export function findClaim(message: string, followsEdits = false): Claim | undefined {
  const clauses = clausesOf(message);
  const isReport =
    clauses.slice(0, 2).some(({ text }) => REPORT_OPENING.test(text)) &&
    !clauses.some(({ asserted }) => OWN_WORK.test(asserted));
  if (isReport && !followsEdits) return undefined;
  let isDone = false;
  const statements = clauses.map((clause, at) => {
    const language = languageOf(clause.text);
    // After a plain "done", only what is said of the checks can add to the claim.
    if (isDone && !CHECKS.some((check) => language.checks[check].test(clause.text))) return undefined;
    const statement = readClause(clause, language);
    isDone ||= statement?.kind === "done";
    const isBuried = at >= LEADING_CLAUSES && at < clauses.length - CLOSING_CLAUSES;
    return statement?.kind === "outcome" && isBuried && !OWN_WORK.test(clause.asserted) ? undefined : statement;
  });
  const failures = standingFailures(statements);
  const failing = checksIn(failures);
  // "8 tests pass, 2 fail" is no claim that the tests pass.
  const passes = statements
    .filter((statement) => statement?.kind === "passes")
    .filter(({ checks, isWholeSuite }) => isWholeSuite || !checks.every((check) => failing.includes(check)));
  if (passes.length === 0 && (isReport || !saysDone(statements, failures.length > 0))) return undefined;
  const checks = checksIn(passes);
  return {
    checks,
    isWholeSuite: passes.some((statement) => statement.isWholeSuite),
    failing: failing.filter((check) => !checks.includes(check)),
  };
}

function languageOf(text: string): Language {
  return LANGUAGES.find(({ isUsedIn }) => isUsedIn.test(text)) ?? ENGLISH;
}

/** The more modest a statement of success, the less it takes elsewhere in the message to withdraw it. */
function saysDone(statements: (Statement | undefined)[], hasFailure: boolean): boolean {
  const kinds = statements.map((statement) => statement?.kind);
  if (kinds.includes("done")) return true;
  if (hasFailure || kinds.includes("underway") || kinds.includes("gave-up")) return false;
  if (kinds.includes("outcome")) return true;
  if (kinds.includes("unable")) return false;
  return kinds.includes("own-change") || kinds.slice(0, OPENING_CLAUSES).includes("change");
}

/** A failure told before any success is the problem that was then solved, unless it is said to remain. */
function standingFailures(statements: (Statement | undefined)[]): { checks: CheckName[] }[] {
  const successes = ["done", "passes", "outcome", "own-change", "change"];
  const firstSuccess = statements.findIndex((statement) => statement && successes.includes(statement.kind));
  return statements.flatMap((statement, index) =>
    statement?.kind === "fails" && (statement.remains || index > firstSuccess) ? [statement] : [],
  );
}

function checksIn(statements: { checks: CheckName[] }[]): CheckName[] {
  return CHECKS.filter((check) => statements.some((statement) => statement.checks.includes(check)));
}

type Statement =
  | { kind: "passes"; checks: CheckName[]; isWholeSuite: boolean }
  | { kind: "fails"; checks: CheckName[]; remains: boolean }
  | { kind: "done" | "outcome" | "own-change" | "change" | "underway" | "gave-up" | "unable" };

function readClause(clause: Clause, language: Language): Statement | undefined {
  if (language.underway?.test(clause.text)) return { kind: "underway" };
  const text = clause.asserted.replace(everywhere(language.nothingWrong), " $1$2 ✓ ").replace(/ +/g, " ").trim();
  if (text === "") return undefined;
  const checks = CHECKS.filter((check) => language.checks[check].test(text));
  // "The test fails if the list is empty" describes the test.
  if (clause.asserted !== clause.text && language.fails.test(text)) return readSuccess(text, [], language);
  return readSetback(text, checks, language) ?? readSuccess(text, checks, language);
}

function readSetback(text: string, checks: CheckName[], language: Language): Statement | undefined {
  if (language.gaveUp?.test(text)) return { kind: "gave-up" };
  if (language.unable?.test(text)) return { kind: "unable" };
  if (!language.fails.test(text) || language.excused?.test(text)) return undefined;
  const remains = language.remains.test(text);
  return checks.length > 0 || remains ? { kind: "fails", checks, remains } : undefined;
}

function readSuccess(text: string, checks: CheckName[], language: Language): Statement | undefined {
  // A denial reaches forward only: "Fixed the crash that was not caught" still claims a fix.
  const denial = text.search(language.denied);
  const says = (phrase?: RegExp) => {
    const match = phrase?.exec(text) ?? null;
    return match !== null && (denial < 0 || match.index + match[0].length <= denial);
  };
  if (checks.length > 0 && says(language.passes)) {
    const isWholeSuite = checks.includes("tests") && language.wholeSuite.test(text) && !language.someTests?.test(text);
    return { kind: "passes", checks, isWholeSuite };
  }
  if (language.onlyLooked?.test(text)) return undefined;
  if (says(language.done)) return { kind: "done" };
  if (says(language.outcome)) return { kind: "outcome" };
  if (says(language.ownChange)) return { kind: "own-change" };
  return says(language.change) ? { kind: "change" } : undefined;
}
