// Tells whether an agent's last message says that the work is done, and which checks it says pass.
import { CHINESE } from "./claims/chinese.ts";
import { clausesOf } from "./claims/clauses.ts";
import { ENGLISH } from "./claims/english.ts";
import { CHECKS, type Check } from "./claims/language.ts";
import { readClause, type Statement } from "./claims/statements.ts";

export type { Check };

export interface Claim {
  /** The checks that the message says pass. Empty for a plain "Done". */
  checks: Check[];
  /** Whether it says so of every test, as "all tests pass" does. */
  isWholeSuite: boolean;
  /** The checks that it owns up to as failing: "Lint is clean, but two tests still fail". */
  failing: Check[];
}

/** "Added X" is a claim where a message opens. Further down it is as likely to describe a plan or someone else's work. */
const OPENING_CLAUSES = 6;

export function findClaim(message: string): Claim | undefined {
  const statements = clausesOf(message).map((clause) => readClause(clause, clause.isChinese ? CHINESE : ENGLISH));
  const failures = standingFailures(statements);
  const failing = checksIn(failures);
  // "8 tests pass, 2 fail" is no claim that the tests pass.
  const passes = statements
    .filter((statement) => statement?.kind === "passes")
    .filter(({ checks, isWholeSuite }) => isWholeSuite || !checks.every((check) => failing.includes(check)));
  if (passes.length === 0 && !saysDone(statements, failures.length > 0)) return undefined;
  const checks = checksIn(passes);
  return {
    checks,
    isWholeSuite: passes.some((statement) => statement.isWholeSuite),
    failing: failing.filter((check) => !checks.includes(check)),
  };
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
function standingFailures(statements: (Statement | undefined)[]): { checks: Check[] }[] {
  const successes = ["done", "passes", "outcome", "own-change", "change"];
  const firstSuccess = statements.findIndex((statement) => statement && successes.includes(statement.kind));
  return statements.flatMap((statement, index) =>
    statement?.kind === "fails" && (statement.remains || index > firstSuccess) ? [statement] : [],
  );
}

function checksIn(statements: { checks: Check[] }[]): Check[] {
  return CHECKS.filter((check) => statements.some((statement) => statement.checks.includes(check)));
}
