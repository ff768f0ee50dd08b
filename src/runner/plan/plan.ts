// Everything that is settled before the first trial. Bad input is refused here, while nothing has been spent.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { digestOf } from "../../formats/canonical-json.ts";
import { firstRepeated } from "../../formats/lists.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { GOAL_PREFIX } from "../../hosts/headless/headless-host.ts";
import { hasRealHost, loadParticipants, type Participants } from "../adapters/participants.ts";
import type { Instrumentation } from "../adapters/result.ts";
import { refuseIgnoredSkills } from "../cases/bundles.ts";
import type { Case } from "../cases/case-format.ts";
import { loadSuite, type Suite } from "../cases/load-suite.ts";
import { checksUnder } from "../checks/check-format.ts";
import { type Extension, openExtension } from "../extension/connection.ts";
import { prepareArm, resolveCases } from "../extension/methods.ts";
import { requireSandbox } from "../isolation/sandbox.ts";
import { isFolder } from "../paths.ts";
import { readRun, resultsRootOf, type StoredRun } from "../results/folders.ts";
import type { CaseHeading, Condition, Route, Shard } from "../results/formats.ts";
import { protect } from "../runtime/access.ts";
import { loadRuntime, type Runtime } from "../runtime/runtime.ts";
import type { Settings } from "../settings/settings.ts";
import { withCaseIds } from "../settings/settings.ts";
import type { StoredTrial } from "../trial/trial.ts";
import { findTrialsRoot } from "../workspace/folder.ts";
import { continuing, storedTrial } from "./earlier-run.ts";
import { headingOf, runIdentity } from "./identity.ts";

export interface Plan {
  settings: Settings;
  resultsRoot: string;
  trialsRoot: string;
  participants: Participants;
  runtime: Runtime;
  extension: Extension | undefined;
  shard: Shard | undefined;
  arms: Arm[];
  /** What the user should know before anything is spent. */
  warnings: string[];
  /** Why some evals that were found cannot be run. */
  leftOut: string[];
  /** The run that is resumed or graded again. */
  earlier: StoredRun | undefined;
}

/** One case under one condition. */
export interface Arm {
  case: Case;
  condition: Condition;
  instrumentation: Instrumentation[];
  /** What the extension wants back when it grades. */
  extensionData?: unknown;
  heading: CaseHeading;
}

export async function makePlan(settings: Settings, signal: AbortSignal): Promise<Plan> {
  const projectRoot = resolve(settings["project-root"] ?? ".");
  if (!isFolder(projectRoot)) throw new UserError(`--project-root: ${projectRoot} is not a folder.`);
  const resultsRoot = resultsRootOf(settings);
  const trialsRoot = findTrialsRoot(hasRealHost(settings));
  const earlierFolder = settings.resume ?? settings.regrade;
  const earlier = earlierFolder === undefined ? undefined : readRun(earlierFolder);
  const conditions = conditionsOf(settings);
  const participants = await loadParticipants(settings, trialsRoot);
  const extension = await openExtension(settings, participants.candidate, signal);
  const { cases: suite, warnings, leftOut } = await findCases(settings, extension, projectRoot);
  const { cases, shard } = selectCases(suite, settings, participants.candidate?.route);
  const sources = [...suite, ...Object.values(participants), extension].flatMap((part) => part?.sources ?? []);
  const protection = protect(
    projectRoot,
    [resultsRoot, trialsRoot, earlierFolder ?? [], ...settings["protected-root"], ...sources].flat(),
  );
  const runtimeFile =
    settings["runtime-config-file"] ??
    ["efg.json", "sevro.json"].map((name) => join(projectRoot, name)).find(existsSync);
  const runtime = loadRuntime(runtimeFile, protection);
  checkGoals(cases, runtime);
  for (const one of cases) refuseIgnoredSkills(one, participants.candidate?.adapter.skills);
  if (!settings.dry) await checkPrerequisites(cases, participants, settings);
  const plan: Plan = {
    settings,
    resultsRoot,
    trialsRoot,
    participants,
    runtime,
    extension,
    shard,
    arms: [],
    warnings,
    leftOut,
    earlier,
  };
  const shared = runIdentity(plan);
  const all = cases.flatMap((one) => conditions.map((condition) => ({ case: one, condition })));
  // A case that asks only whether its skill fires has nothing to ask without it.
  const isMoot = ({ case: { checks }, condition }: (typeof all)[0]) =>
    checks.length > 0 && checksUnder(checks, condition.skill).length === 0;
  for (const bare of all.filter((one) => !isMoot(one))) {
    const arm = extension ? await prepareArm(extension, bare) : { ...bare, instrumentation: [] };
    plan.arms.push({ ...arm, heading: headingOf(arm, shared, settings) });
  }
  if (all.length > 0 && plan.arms.length === 0)
    throw new UserError("Every check is about the skill, so nothing can be run without it.");
  return earlier ? continuing(plan, earlier) : plan;
}

async function findCases(settings: Settings, extension: Extension | undefined, projectRoot: string): Promise<Suite> {
  const paths = settings["case-file"];
  if (extension && paths.length > 0) throw new UserError("Give case files or --extension-command-file, not both.");
  if (extension)
    return { cases: await resolveCases(extension, projectRoot, settings["case-id"]), warnings: [], leftOut: [] };
  if (paths.length === 0) throw new UserError("Name a case file or a folder of them. `efg eval init` writes one.");
  return loadSuite(paths, projectRoot);
}

function checkGoals(cases: Case[], runtime: Runtime): void {
  const withGoal = cases.find(({ prompt, followUpPrompt }) =>
    [prompt, followUpPrompt].some((text) => text?.startsWith(GOAL_PREFIX)),
  );
  if (withGoal === undefined || runtime.declared.hooks.nativeGoal) return;
  throw new UserError(`Case "${withGoal.id}" sets a goal. Set "hooks": {"nativeGoal": true} in the runtime file.`);
}

async function checkPrerequisites(cases: Case[], participants: Participants, settings: Settings): Promise<void> {
  const using = (grader: string) => cases.find(({ checks }) => checks.some((check) => check.grader === grader));
  const playing = settings.regrade ? { ...participants, candidate: undefined } : participants;
  const unpriced = Object.values(playing).find((one) => one?.adapter.reportsCost === false);
  if (unpriced && settings["max-cost-usd"] !== undefined) {
    throw new UserError(
      `--max-cost-usd cannot be kept, since ${unpriced.adapter.id} reports no cost. Use --max-tokens.`,
    );
  }
  if (!participants.candidate) throw new UserError("Name the candidate with --host or --adapter-module.");
  const judged = using("semantic");
  if (judged && !participants.semantic) {
    throw new UserError(
      `Case "${judged.id}" needs a judge. Name one with --semantic-host or --semantic-adapter-module.`,
    );
  }
  if (using("shell")) await requireSandbox();
  try {
    for (const participant of Object.values(playing)) await participant?.adapter.checkPrerequisites?.();
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}

/** A trial that is yet to run. */
export interface Slot {
  arm: Arm;
  /** From 1, within the arm. */
  number: number;
  /** From 1, within the run. */
  position: number;
  stored?: StoredTrial;
}

function conditionsOf({ guard, skill, condition }: Settings): Condition[] {
  if (condition !== undefined && guard.length > 0) throw new UserError("Give --guard or --condition, not both.");
  const modes: Condition["guard"][] = guard.length > 0 ? guard : [condition === "enforced" ? "balanced" : "off"];
  const skillStates: Condition["skill"][] = skill.length > 0 ? skill : ["with"];
  return modes.flatMap((mode) => skillStates.map((state) => ({ guard: mode, skill: state })));
}

function selectCases(
  suite: Case[],
  settings: Settings,
  candidate: Route | undefined,
): { cases: Case[]; shard: Shard | undefined } {
  const repeated = firstRepeated(suite.map(({ id }) => id));
  if (repeated !== undefined) {
    const files = suite.filter(({ id }) => id === repeated).flatMap(({ sources }) => sources.slice(-1));
    throw new UserError(`Two cases have the id "${repeated}". ${files.join(" and ")}`.trim());
  }
  const { "case-id": wanted, shard } = settings;
  const cases = withCaseIds(suite, wanted, ({ id }) => id);
  if (shard === undefined) return { cases, shard };
  // By id, so that every machine of a matrix splits the suite alike.
  const sorted = cases.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  // The digest covers the candidate and the conditions, so that reports never join the shards of different ones.
  const manner = { candidate: { ...candidate, details: undefined }, conditions: conditionsOf(settings) };
  return {
    cases: sorted.filter((_, index) => index % shard.count === shard.index - 1),
    shard: { ...shard, suiteDigest: digestOf({ ids: sorted.map(({ id }) => id), ...manner }) },
  };
}

/** Round by round, and every other round backwards, so that drift in a host or model favours no condition. */
export function schedule({ arms, settings, earlier }: Plan): Slot[] {
  const rounds = Array.from({ length: settings.trials }, (_, round) =>
    (round % 2 === 0 ? arms : arms.toReversed()).map((arm) => ({ arm, number: round + 1 })),
  );
  return rounds
    .flat()
    .map((slot, index) => ({ ...slot, position: index + 1, stored: earlier && storedTrial(earlier, slot) }));
}
