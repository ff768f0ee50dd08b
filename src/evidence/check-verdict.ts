// What a finished call shows about one check in it.
import type { Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import type { ToolResult } from "../effects/tool-call.ts";
import type { Check } from "./checks.ts";
import { lineage } from "./step-tree.ts";
import { findTestRuns } from "./test-runs.ts";
import { judgeByStatus, judgeRun, type Verdict } from "./verdicts.ts";

export function judgeCheck(check: Check, steps: Step[], result: ToolResult, facts: Facts): Verdict {
  if (check.kind === "tests") return judgeRun(check.run, steps, result, facts);
  const runs = check.kind === "pinned" ? findTestRuns(steps) : [];
  const verdicts = check.steps.flatMap((step) => {
    const byStatus = judgeByStatus(step, steps, result);
    const own = runs
      .filter((run) => lineage(run.step).includes(step))
      .map((run) => judgeRun(run, steps, result, facts));
    // The tests' summary says nothing for a script that does more, such as `check`, which also lints.
    const onlyTests =
      own.length > 0 && runs.some((run) => run.task === step || check.requirement.observable?.kind === "test");
    return onlyTests && byStatus.kind !== "fail" ? own : [byStatus, ...own];
  });
  const worst = (kind: Verdict["kind"]) => verdicts.find((verdict) => verdict.kind === kind);
  return worst("fail") ?? worst("not-shown") ?? { kind: "pass" };
}
