// Finds the parts of a call that can be evidence for a requirement, and the files that it is about.
import type { Requirement } from "../contract/contract.ts";
import type { EvidenceKind } from "../contract/evidence-kinds.ts";
import type { PathGlob } from "../contract/glob.ts";
import type { Observable } from "../contract/requirement.ts";
import { analyse } from "../effects/analyse.ts";
import { anyHasTag, hasTag, lineage, type Step, tagsOf } from "../effects/effect.ts";
import type { Facts } from "../effects/facts.ts";
import { resolvePath } from "../effects/paths.ts";
import type { ToolCall } from "../effects/tool-call.ts";
import { overlap } from "../engine/path-overlap.ts";
import type { Places } from "../engine/places.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { sha256 } from "../formats/sha256.ts";
import type { CheckName } from "./claims.ts";
import type { HiddenRun } from "./hidden-runs.ts";
import { descendants, isInert, nameOf } from "./step-tree.ts";
import { findTestRuns, isRepeatedBy, type TestRun } from "./test-runs.ts";
import type { CheckResult } from "./verdicts.ts";

/** Each check is weighed against every other step of its call, so a call with more than this counts for nothing. */
const MAX_CHECKS = 500;

const BROWSER_TOOL = /browser|playwright|puppeteer|chrome|screenshot|navigate/i;

export type ObservedCheck = {
  requirement: Requirement;
  /** In the order in which they run. */
  steps: [Step, ...Step[]];
  /** Absent when it runs outside the workspace and its worktrees, or nobody can tell where. */
  site?: string;
} /** `byOutput` is the result of a hidden run. */ & (
  | { kind: "tests"; run: TestRun; byOutput?: CheckResult }
  | { kind: "pinned"; command: string }
  | { kind: "call" }
);

interface CallInPlace {
  call: ToolCall;
  steps: Step[];
  facts: Facts;
  places: Places;
  hiddenRun?: HiddenRun;
}

export function findChecks(requirements: Requirement[], seen: CallInPlace): ObservedCheck[] {
  const checks = requirements.flatMap((requirement) => {
    const { observable, sources } = requirement;
    if (observable === undefined || observable.companions.length > 0 || !sources.includes(observable.kind)) return [];
    const { kind, tag, command } = observable;
    if (tag !== undefined && !anyHasTag(seen.steps, tag)) return [];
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

function testChecks(requirement: Requirement, { call, steps, places, hiddenRun }: CallInPlace): ObservedCheck[] {
  const all = call.kind === "shell" ? findTestRuns(steps) : [];
  const isFinal = (run: TestRun) => all.length > MAX_CHECKS || !all.some((later) => isRepeatedBy(run, later, steps));
  return (hiddenRun?.runs ?? all.filter(isFinal)).map((run) => {
    const [covered] = run.covers;
    const site = covered && places.siteOf(covered.kind === "folder" ? covered.path : covered.from);
    return { kind: "tests", requirement, steps: [hiddenRun?.step ?? run.step], site, run, byOutput: hiddenRun?.result };
  });
}

function pinnedChecks(
  requirement: Requirement,
  command: string,
  { call, steps, facts, places }: CallInPlace,
): ObservedCheck[] {
  const cwd = call.kind === "shell" ? steps.find((step) => mayRun(command, step))?.cwd : undefined;
  const site = cwd ? places.siteOf(cwd) : undefined;
  const [first, ...rest] = site === undefined ? [] : pinnedSteps(command, steps, site, facts, places.realPath);
  return first ? [{ kind: "pinned", requirement, steps: [first, ...rest], site, command }] : [];
}

function plainChecks(requirement: Requirement, { call, steps, places }: CallInPlace): ObservedCheck[] {
  const { kind, tag, paths = [] } = requirement.observable ?? {};
  const isDelivery = (path: string) => (paths.length > 0 || places.siteOf(path)) && concerns(requirement, path, places);
  const tests = new Set(kind === "command" ? findTestRuns(steps).flatMap((run) => lineage(run.step)) : []);
  const qualifies = (step: Step) => {
    if (kind === "file") return step.effects.some(({ path }) => path && isDelivery(path.path));
    if (tests.has(step)) return false;
    if (tag !== undefined) return hasTag(step, tag);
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

const TOOLS: [CheckName, RegExp][] = [
  ["tests", /test|\bspec\b/],
  ["lint", /lint|biome|ruff|clippy|rubocop|flake8|\bvet\b/],
  ["types", /types?\b|type-?check|\btsc\b|mypy|pyright/],
  ["build", /build|compile/],
];

/** The checks that a command runs, going by its words. */
export function checksNamedBy(command: string): CheckName[] {
  return TOOLS.flatMap(([check, names]) => (names.test(command) ? [check] : []));
}

/** Whether a change of this file bears on the requirement, by its `path:` qualifiers. */
export function concerns({ observable }: Requirement, path: string, places: Places): boolean {
  return observable === undefined || knownConcerns(places)(observable)(path);
}

const knownConcerns = memoizeWeakly((places: Places) =>
  memoizeWeakly((observable: Observable) => memoize((path) => matchesPaths(observable, path, places))),
);

function matchesPaths(observable: Observable, path: string, places: Places): boolean {
  const matches = (glob: PathGlob) => isUnder(glob, path, places);
  return (observable.paths.length === 0 || observable.paths.some(matches)) && !observable.exemptPaths.some(matches);
}

export function isUnder(glob: PathGlob, path: string, places: Places): boolean {
  return overlap(glob, { path: places.realPath(path), reach: "file" }, places) === "all";
}

const LAUNCHER_WORD = /^(?:run|run-script|-s|--silent|--quiet)$/;
const INTERPRETER = /^(?:node|tsx|bun|deno|python[\d.]*|ruby|perl|php)$/;
/** `node scripts/check.js` defines a check. In `node src/cli.js --version`, the file is what is checked. */
const CHECKING_SCRIPT = /script|tool|\bci\b|test|check|verify|lint/i;

export function stepsOf(command: string, site: string, facts: Facts): Step[] {
  return analysesUnder(facts)(site)(command);
}

/** A project's few test commands are asked about again and again. */
const analysesUnder = memoizeWeakly((facts: Facts) =>
  memoize((cwd) =>
    memoize((command) => analyse({ tool: "Bash", kind: "shell", command, cwd, dialect: "bash" }, facts)),
  ),
);

/** A cheap test that spares most calls the full one. */
function mayRun(command: string, step: Step): boolean {
  const operand = step.words.findLast((word) => word !== null && /^[\w:.-]+$/.test(word) && !LAUNCHER_WORD.test(word));
  return !isInert(step) && command.includes(nameOf(step)) && command.includes(operand ?? "");
}

/** The steps that are the command's own, run in the same folders. Empty unless all of them are there. */
function pinnedSteps(command: string, steps: Step[], site: string, facts: Facts, real: (path: string) => string) {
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

/** `npm run --silent test` is `npm test`. What a launcher hands on to its task is kept as it is. */
function spelling(step: Step): string {
  const { words, task } = step;
  const isLaunchers = (word: string | null) => task && LAUNCHER_WORD.test(word ?? "") && !task.args.includes(word);
  return JSON.stringify([nameOf(step), words.slice(1).filter((word) => !isLaunchers(word))]);
}
