// A requirement's `command:`: where a call runs it, and what it stands for.
import { analyse } from "../effects/analyse.ts";
import type { Step } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import { resolvePath } from "../effects/paths.ts";
import { sha256 } from "../formats/sha256.ts";
import { isInert, nameOf } from "./step-tree.ts";

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn)$/;
const QUIET = /^(?:-s|--silent|--quiet)$/;
const INTERPRETER = /^(?:node|tsx|bun|deno|python[\d.]*|ruby|perl|php)$/;
/** `node scripts/check.js` defines a check. In `node src/cli.js --version`, the file is what is checked. */
const CHECKING_SCRIPT = /script|tool|\bci\b|test|check|verify|lint/i;

function stepsOf(command: string, site: string, facts: Facts): Step[] {
  return analyse({ tool: "Bash", kind: "shell", command, cwd: site, dialect: "bash" }, facts);
}

/** A cheap test that spares most calls the full one. */
export function mayRun(command: string, step: Step): boolean {
  const operand = step.words.findLast((word) => word !== null && /^[\w:.-]+$/.test(word) && !QUIET.test(word));
  return !isInert(step) && command.includes(nameOf(step)) && command.includes(operand ?? "");
}

/** The steps that are the command's own, run in the same folders. Empty unless all of them are there. */
export function pinnedSteps(
  command: string,
  steps: Step[],
  site: string,
  facts: Facts,
  real: (path: string) => string,
) {
  const all = stepsOf(command, site, facts).filter((step) => step.parent === undefined);
  const isFilter = (step: Step) => all.some(({ flow }) => flow.pipedInto.includes(step));
  const isSame = (a: Step, b: Step) =>
    spelling(a) === spelling(b) && a.cwd !== null && b.cwd !== null && real(a.cwd) === real(b.cwd);
  const wanted = all.filter((step) => !isInert(step) && !isFilter(step));
  const found = wanted.map((pinned) => steps.findLast((step) => isSame(step, pinned)));
  return found.every((step) => step !== undefined) ? found : [];
}

/** Hash of the scripts and recipes that the command leads to. */
export function definitionOf(command: string, site: string, facts: Facts): string {
  const parts = stepsOf(command, site, facts).map((step) => [step.text, scriptRunBy(step, facts)]);
  return sha256(JSON.stringify(parts)).slice(0, 16);
}

function scriptRunBy(step: Step, facts: Facts): string | undefined {
  const word = step.words[INTERPRETER.test(nameOf(step)) ? 1 : 0];
  const path = word && CHECKING_SCRIPT.test(word) ? resolvePath(word, step.cwd, facts) : null;
  return path === null ? undefined : facts.readFile(path)?.replaceAll("\r\n", "\n");
}

/** `npm run --silent test` is `npm test`. */
function spelling(step: Step): string {
  const args = withoutQuietFlags(nameOf(step), step.words.slice(1));
  const isScript = PACKAGE_MANAGER.test(nameOf(step)) && (args[0] === "run" || args[0] === "run-script");
  return JSON.stringify([nameOf(step), ...args.slice(isScript ? 1 : 0)]);
}

/** npm and make read their own options wherever they stand. pnpm and Yarn hand on all that follows the script's name. */
function withoutQuietFlags(launcher: string, args: (string | null)[]): (string | null)[] {
  const readsAll = /^(?:npm|make)$/.test(launcher);
  if (!readsAll && !PACKAGE_MANAGER.test(launcher)) return args;
  const last = readsAll ? args.indexOf("--") : args.findIndex((word) => word !== "run");
  return args.filter((word, at) => (last !== -1 && at > last) || !QUIET.test(word ?? ""));
}
