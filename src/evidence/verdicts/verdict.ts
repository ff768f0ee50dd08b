// What a finished call shows about one check in it.
export type Verdict =
  | { kind: "pass" }
  | { kind: "fail" }
  /** Neither passes nor erases a pass. */
  | {
      kind: "not-shown";
      gap: Gap;
      /** Completes "The run does not count, because …". */
      cause: string;
      /** One that would count, where there is one. It works as printed. */
      command?: string;
    };

const CAUSES = {
  running: "it is still running",
  idle: "it does not run the tests to a result",
  empty: "no test ran",
  unstarted: "it could not start",
  masked: "the call's exit status is not its own",
  discarded: "its exit status is hidden and its output is discarded",
  filtered: "its exit status is hidden and its output is filtered",
  cut: "its exit status is hidden and part of its output is cut off",
  unsummarised: "its exit status is hidden and the output holds no summary of it",
  elsewhere: "it did not run in this workspace, or its folder cannot be told",
  swapped: "the same call changes the files before it and again after it",
  mixed: "its exit status is hidden and the summary could come from another command in the call",
};

export type Gap = keyof typeof CAUSES;

export function notShown(gap: Gap, command?: string): Verdict {
  return { kind: "not-shown", gap, cause: CAUSES[gap], command };
}
