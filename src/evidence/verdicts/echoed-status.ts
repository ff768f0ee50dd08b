// Reads the exit status that a call prints itself, as in `npm test >/dev/null; echo "exit: $?"`.
import type { Step } from "../../effects/effect.ts";
import type { ToolResult } from "../../effects/tool-call.ts";
import { bystanders, nameOf, outermost } from "../step-tree.ts";

const LAST_STATUS = /\$\?|\$\{\?\}/;
/** Of a pipeline's first stage, in bash and in zsh. */
const FIRST_STATUS = /\$\{PIPESTATUS(?:\[0\])?\}|\$\{?pipestatus\[1\]\}?/;

export function echoedStatus(step: Step, steps: Step[], result: ToolResult): number | undefined {
  const typed = outermost(step);
  const stages = typed.flow.pipedInto;
  const isPipedInItsScript = step.flow.pipedInto.length > stages.length;
  const { isBackground, isStatusOverridable } = step.flow;
  if (isBackground || isStatusOverridable || isPipedInItsScript || !result.hasEnd) return undefined;
  const [echo, ...later] = bystanders(step, steps).after.filter((other) => !stages.includes(outermost(other)));
  if (echo === undefined || echo.parent || nameOf(echo) !== "echo" || echo.flow.stdout !== "shown") return undefined;
  const isFirstStage = !steps.some((other) => other.flow.pipedInto.includes(typed));
  const variable =
    (isFirstStage && FIRST_STATUS.exec(echo.text)) || (stages.length === 0 && LAST_STATUS.exec(echo.text));
  if (!variable) return undefined;
  const [prefix = "", suffix = ""] = echo.text.replace(/^echo\s+|["']/g, "").split(variable[0]);
  const statuses = result.output.split("\n").flatMap((line) => numberBetween(prefix, suffix, line.trim()));
  return statuses.length === 1 || later.length === 0 ? statuses.at(-1) : undefined;
}

function numberBetween(prefix: string, suffix: string, line: string): number[] {
  if (!line.startsWith(prefix) || !line.endsWith(suffix)) return [];
  const middle = line.slice(prefix.length, line.length - suffix.length);
  return /^\d{1,3}$/.test(middle) ? [Number(middle)] : [];
}
