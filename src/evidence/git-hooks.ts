// The tests that a git hook ran during a commit or a push. Only the call's output shows that it did.
import { type Step, tagsOf } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import { checkoutOf } from "../effects/git/checkout.ts";
import type { ToolResult } from "../effects/tool-call.ts";
import { stepsOf } from "./checks.ts";
import { readRunOutput } from "./run-output.ts";
import { TEST_HOOK } from "./summaries.ts";
import { findTestRuns, type TestRun } from "./test-runs.ts";
import { type CheckResult, judgeRun } from "./verdicts.ts";

const HOOKS = { push: "pre-push", commit: "pre-commit" } as const;

export interface HookRun {
  /** The commit or the push. */
  step: Step;
  /** What the hook's script runs, or else one run of the whole repository. */
  runs: TestRun[];
  result: CheckResult;
}

export function findHookRun(steps: Step[], readResult: () => ToolResult, facts: Facts): HookRun | undefined {
  const hookOf = (step: Step) => Object.entries(HOOKS).find(([tag]) => tagsOf([step]).some((own) => own === tag))?.[1];
  const gitSteps = steps.filter((step) => hookOf(step) && !tagsOf([step]).includes("skip_checks"));
  const step = gitSteps.at(-1);
  const cwd = step?.movedTo ?? step?.cwd;
  if (!step || !cwd || findTestRuns(steps).length > 0) return undefined;
  const checkout = checkoutOf(cwd, facts);
  const root = checkout?.root ?? cwd;
  const whole: TestRun = {
    // Git's exit status proves nothing: there may be no hook.
    step: { ...step, flow: { ...step.flow, provenBySuccess: false, isStatusOverridable: true } },
    covers: [{ kind: "folder", path: root, reach: "tree" }],
    ...{ filters: [], typedFilters: [], narrowing: [], narrowingVariables: [], isPartial: false, isRepeated: false },
  };
  const result = judgeHook(whole, steps.with(steps.indexOf(step), whole.step), readResult(), facts);
  if (result.kind === "not-shown") return undefined;
  const folders = [`${root}/.husky`, `${root}/.githooks`, `${checkout?.commonDir}/hooks`];
  const scripts = gitSteps.flatMap((each) =>
    folders.flatMap((folder) => facts.readFile(`${folder}/${hookOf(each)}`) ?? []),
  );
  const runs = scripts.flatMap((script) => findTestRuns(stepsOf(script, root, facts)));
  // lint-staged hands a runner only the staged files.
  const isStagedOnly = scripts.some((script) => script.includes("lint-staged"));
  return runs.length === 0 && isStagedOnly ? undefined : { step, result, runs: runs.length > 0 ? runs : [whole] };
}

function judgeHook(run: TestRun, steps: Step[], result: ToolResult, facts: Facts): CheckResult {
  const { text, printsLog, neighbours } = readRunOutput(run, steps, result);
  // A commit's message or a diff may quote a summary.
  const mayQuote = neighbours.some(({ operation = "" }) => /^git (?:log|show|diff)$|^gh /.test(operation));
  const reports = [...text.matchAll(TEST_HOOK)].map(({ groups }) => groups?.result);
  if (reports.length > 0 && !printsLog) return { kind: reports.includes("Failed") ? "fail" : "pass" };
  const judged = judgeRun(run, steps, result, facts);
  return printsLog || (mayQuote && /^(?: {4}|[+-]).*\b(?:pass|fail)/im.test(result.output))
    ? { kind: "not-shown", gap: "mixed" }
    : judged;
}
