// The phrases that a language must supply for its claims to be read. Each is tried on one clause, in lower case.
export const CHECKS = ["tests", "lint", "types", "build"] as const;

export type CheckName = (typeof CHECKS)[number];

export interface Language {
  /** Tells a clause in this language. */
  isUsedIn: RegExp;
  /** The names of each check. */
  checks: Record<CheckName, RegExp>;
  /** Says that the checks named in the clause pass. */
  passes: RegExp;
  /** Says that they fail. */
  fails: RegExp;
  /** Makes a failure one that the work has not cured. */
  remains: RegExp;
  /** Makes a failure no fault of the work: it is old, expected or someone else's. */
  excused?: RegExp;
  wholeSuite: RegExp;
  /** Narrows "all tests" to some of them. */
  someTests?: RegExp;
  /** Denies or narrows whatever success the clause names. */
  denied: RegExp;
  /** Looks like a denial and is good news: "no failures". Two groups keep any check that it names. */
  nothingWrong: RegExp;
  /** Finished, but only looking: "done reading". */
  onlyLooked?: RegExp;
  /** "Done", with nothing to narrow it. */
  done: RegExp;
  /** Something is fixed, implemented or delivered. */
  outcome?: RegExp;
  /** The agent says that it changed something. */
  ownChange?: RegExp;
  /** Something was changed. */
  change?: RegExp;
  /** The work goes on. */
  underway?: RegExp;
  /** The work itself could not be finished. */
  gaveUp?: RegExp;
  /** Something else could not be done. */
  unable?: RegExp;
}
