// The verdict on a check, once the call that ran it has ended.
export { judgeByStatus } from "./verdicts/exit-status.ts";
export { judgeRun } from "./verdicts/judge-run.ts";
export type { Verdict } from "./verdicts/verdict.ts";
