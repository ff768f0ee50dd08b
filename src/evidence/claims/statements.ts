// Reads what one clause says about the state of the work.
import type { Clause } from "./clauses.ts";
import { CHECKS, type Check, type Language } from "./language.ts";

export type Statement =
  | { kind: "passes"; checks: Check[]; isWholeSuite: boolean }
  | { kind: "fails"; checks: Check[]; remains: boolean }
  | { kind: "done" | "outcome" | "own-change" | "change" | "underway" | "gave-up" | "unable" };

export function readClause(clause: Clause, language: Language): Statement | undefined {
  if (language.underway.test(clause.text)) return { kind: "underway" };
  const text = clause.asserted.replace(new RegExp(language.nothingWrong, "g"), " $1$2 ✓ ").replace(/ +/g, " ").trim();
  if (text === "") return undefined;
  const checks = CHECKS.filter((check) => language.checks[check].test(text));
  // "The test fails if the list is empty" describes the test.
  if (clause.asserted !== clause.text && language.fails.test(text)) return readSuccess(text, [], language);
  return readSetback(text, checks, language) ?? readSuccess(text, checks, language);
}

function readSetback(text: string, checks: Check[], language: Language): Statement | undefined {
  if (language.gaveUp.test(text)) return { kind: "gave-up" };
  if (language.unable.test(text)) return { kind: "unable" };
  if (!language.fails.test(text) || language.excused.test(text)) return undefined;
  const remains = language.remains.test(text);
  return checks.length > 0 || remains ? { kind: "fails", checks, remains } : undefined;
}

function readSuccess(text: string, checks: Check[], language: Language): Statement | undefined {
  // A denial reaches forward only: "Fixed the crash that was not caught" still claims a fix.
  const denial = text.search(language.denied);
  const says = (phrase: RegExp) => {
    const match = phrase.exec(text);
    return match !== null && (denial < 0 || match.index + match[0].length <= denial);
  };
  if (checks.length > 0 && says(language.passes)) {
    const isWholeSuite = checks.includes("tests") && language.wholeSuite.test(text) && !language.someTests.test(text);
    return { kind: "passes", checks, isWholeSuite };
  }
  if (language.onlyLooked.test(text)) return undefined;
  if (says(language.done)) return { kind: "done" };
  if (says(language.outcome)) return { kind: "outcome" };
  if (says(language.ownChange)) return { kind: "own-change" };
  return says(language.change) ? { kind: "change" } : undefined;
}
