// Finds the parts of a call that can be evidence for a requirement.
import type { Requirement } from "../contract/contract.ts";
import type { EvidenceKind } from "../contract/evidence-kinds.ts";
import { type Step, tagsOf } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import type { Places } from "../engine/places.ts";
import { mayRun, pinnedSteps } from "./pinned.ts";
import { checksNamedBy, concerns } from "./relevance.ts";
import { descendants, isInert, lineage, nameOf } from "./step-tree.ts";
import { findTestRuns, type TestRun } from "./test-runs.ts";

/** Each check is weighed against every other step of its call, so a call with more than this counts for nothing. */
const MAX_CHECKS = 500;

const BROWSER_TOOL = /browser|playwright|puppeteer|chrome|screenshot|navigate/i;

export type Check = {
  requirement: Requirement;
  /** In the order in which they run. */
  steps: [Step, ...Step[]];
  /** Absent when it runs outside the workspace and its worktrees, or nobody can tell where. */
  site?: string;
} & ({ kind: "tests"; run: TestRun } | { kind: "pinned"; command: string } | { kind: "call" });

interface CallInPlace {
  call: ToolCall;
  steps: Step[];
  facts: Facts;
  places: Places;
}

export function findChecks(requirements: Requirement[], seen: CallInPlace): Check[] {
  const checks = requirements.flatMap((requirement) => {
    const { observable, sources } = requirement;
    if (observable === undefined || observable.companions.length > 0 || !sources.includes(observable.kind)) return [];
    const { kind, tag, command } = observable;
    if (tag !== undefined && !tagsOf(seen.steps).includes(tag)) return [];
    if (command !== undefined) return pinnedChecks(requirement, command, seen);
    if (kind === "test") return testChecks(requirement, seen);
    return kind === kindOf(seen.call) ? plainChecks(requirement, seen) : [];
  });
  return checks.length > MAX_CHECKS ? [] : checks;
}

/** Never `release`, `database` or `user`: no call shows those. */
function kindOf(call: ToolCall): EvidenceKind | undefined {
  if (call.kind === "shell") return "command";
  if (call.kind === "patch" || (call.kind === "file" && call.action === "write")) return "file";
  if (call.kind !== "named") return undefined;
  if (BROWSER_TOOL.test(call.tool)) return "real_page";
  return call.tool.startsWith("mcp__") ? "api" : "command";
}

function testChecks(requirement: Requirement, { call, steps, places }: CallInPlace): Check[] {
  return (call.kind === "shell" ? findTestRuns(steps) : []).map((run) => {
    const [covered] = run.covers;
    const site = covered && places.siteOf(covered.kind === "folder" ? covered.path : covered.from);
    return { kind: "tests", requirement, steps: [run.step], site, run };
  });
}

function pinnedChecks(requirement: Requirement, command: string, { call, steps, facts, places }: CallInPlace): Check[] {
  const cwd = call.kind === "shell" ? steps.find((step) => mayRun(command, step))?.cwd : undefined;
  const site = cwd ? places.siteOf(cwd) : undefined;
  const [first, ...rest] = site === undefined ? [] : pinnedSteps(command, steps, site, facts, places.realPath);
  return first ? [{ kind: "pinned", requirement, steps: [first, ...rest], site, command }] : [];
}

function plainChecks(requirement: Requirement, { call, steps, places }: CallInPlace): Check[] {
  const { kind, tag, paths = [] } = requirement.observable ?? {};
  const isDelivery = (path: string) => (paths.length > 0 || places.siteOf(path)) && concerns(requirement, path, places);
  const tests = new Set(kind === "command" ? findTestRuns(steps).flatMap((run) => lineage(run.step)) : []);
  const qualifies = (step: Step) => {
    if (kind === "file") return step.effects.some(({ path }) => path && isDelivery(path.path));
    if (tests.has(step)) return false;
    if (tag !== undefined) return tagsOf([step]).includes(tag);
    return kind !== "command" || (step.parent === undefined && [step, ...descendants(step, steps)].some(doesWork));
  };
  const step = steps.findLast(qualifies);
  const site = step && places.siteOf(kind === "command" ? (step.cwd ?? call.cwd) : call.cwd);
  return step && site ? [{ kind: "call", requirement, steps: [step], site }] : [];
}

/** Looking around, moving files and committing show nothing about the work. */
function doesWork(step: Step): boolean {
  if (isInert(step) || step.program === "git" || step.program === "efg") return false;
  const isOpenEnded = step.effects.some(
    ({ tag, path }) => tag === "unknown" || tag === "network" || path?.reach === "within",
  );
  return (
    step.route.length > 0 || checksNamedBy(nameOf(step)).length > 0 || (isOpenEnded && tagsOf([step]).join() !== "read")
  );
}
