// Everything that is settled before the first trial. Bad input is refused here, while nothing has been spent.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { excerpt } from "../../formats/printable.ts";
import { suggest } from "../../formats/suggestion.ts";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { GOAL_PREFIX } from "../../hosts/headless/headless-host.ts";
import { loadParticipants, type Participants } from "../adapters/participants.ts";
import type { Instrumentation } from "../adapters/result.ts";
import { refuseIgnoredSkills } from "../cases/bundles.ts";
import type { Case } from "../cases/case-format.ts";
import { firstRepeated } from "../cases/load-case.ts";
import { loadSuite } from "../cases/load-suite.ts";
import { ignoredNegations } from "../checks/shell.ts";
import { type Extension, openExtension } from "../extension/connection.ts";
import { prepareArm, resolveCases } from "../extension/methods.ts";
import { requireSandbox } from "../isolation/sandbox.ts";
import { isFolder } from "../paths.ts";
import { resultsRootOf } from "../results/folders.ts";
import type { CaseHeading, Condition, Route, Shard } from "../results/formats.ts";
import { protect } from "../runtime/access.ts";
import { loadRuntime, type Runtime } from "../runtime/runtime.ts";
import type { Settings } from "../settings/settings.ts";
import { digestOf, headingOf, runIdentity } from "./identity.ts";

export interface Plan {
  settings: Settings;
  resultsRoot: string;
  participants: Participants;
  runtime: Runtime;
  extension: Extension | undefined;
  shard: Shard | undefined;
  arms: Arm[];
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
  const conditions = conditionsOf(settings);
  const participants = await loadParticipants(settings);
  const extension = await openExtension(settings, participants.candidate, signal);
  const suite = await findCases(settings, extension, projectRoot);
  const { cases, shard } = selectCases(suite, settings, participants.candidate?.route);
  const sources = [...suite, ...Object.values(participants), extension].flatMap((part) => part?.sources ?? []);
  const protection = protect(projectRoot, [resultsRoot, ...settings["protected-root"], ...sources]);
  const runtimeFile = settings["runtime-config-file"] ?? [join(projectRoot, "efg.json")].find(existsSync);
  const runtime = loadRuntime(runtimeFile, protection);
  checkGoals(cases, runtime);
  for (const one of cases) refuseIgnoredSkills(one, participants.candidate?.adapter.skills);
  if (!settings.dry) await checkPrerequisites(cases, participants);
  const plan: Plan = { settings, resultsRoot, participants, runtime, extension, shard, arms: [] };
  const shared = runIdentity(plan);
  for (const bare of cases.flatMap((one) => conditions.map((condition) => ({ case: one, condition })))) {
    const arm = extension ? await prepareArm(extension, bare) : { ...bare, instrumentation: [] };
    plan.arms.push({ ...arm, heading: headingOf(arm, shared, settings) });
  }
  return plan;
}

function findCases(settings: Settings, extension: Extension | undefined, projectRoot: string): Promise<Case[]> {
  const paths = settings["case-file"];
  if (extension && paths.length > 0) throw new UserError("Give case files or --extension-command-file, not both.");
  if (extension) return resolveCases(extension, projectRoot, settings["case-id"]);
  if (paths.length === 0) throw new UserError("Name a case file or a folder of them. `efg eval init` writes one.");
  return loadSuite(paths);
}

function checkGoals(cases: Case[], runtime: Runtime): void {
  const withGoal = cases.find(({ prompt, followUpPrompt }) =>
    [prompt, followUpPrompt].some((text) => text?.startsWith(GOAL_PREFIX)),
  );
  if (withGoal === undefined || runtime.declared.hooks.nativeGoal) return;
  throw new UserError(`Case "${withGoal.id}" sets a goal. Set "hooks": {"nativeGoal": true} in the runtime file.`);
}

async function checkPrerequisites(cases: Case[], participants: Participants): Promise<void> {
  const using = (grader: string) => cases.find(({ checks }) => checks.some((check) => check.grader === grader));
  if (!participants.candidate) throw new UserError("Name the candidate with --host or --adapter-module.");
  const judged = using("semantic");
  if (judged && !participants.semantic) {
    throw new UserError(
      `Case "${judged.id}" needs a judge. Name one with --semantic-host or --semantic-adapter-module.`,
    );
  }
  if (using("shell")) await requireSandbox();
  try {
    for (const participant of Object.values(participants)) await participant?.adapter.checkPrerequisites?.();
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}

export function doubtsAbout({ arms }: Plan): string[] {
  const doubts = arms.flatMap(({ case: one }) => idleAssertions(one));
  if (arms.some(({ condition }) => condition.guard !== "off") && !arms.some((arm) => arm.case.hasContract)) {
    doubts.push('No case has a "contract", so nothing shows that the guard ran.');
  }
  if (arms.some(({ condition }) => condition.skill === "without") && !arms.some((arm) => arm.case.bundles.length > 0)) {
    doubts.push('No case has "skills" or "plugins", so --skill without removes nothing.');
  }
  return [...new Set(doubts)];
}

function idleAssertions({ id: caseId, checks }: Case): string[] {
  return checks.flatMap(({ id, grader, configuration }) =>
    (grader === "shell" ? ignoredNegations(configuration.run) : []).map(
      (line) =>
        `Case "${caseId}", check "${id}": \`${excerpt(line)}\` cannot fail the check, since \`sh -e\` ignores ` +
        'a command that starts with "!" unless it is the last. Add `|| exit 1` to it.',
    ),
  );
}

/** A trial that is yet to run. */
export interface Slot {
  arm: Arm;
  /** From 1, within the arm. */
  number: number;
  /** From 1, within the run. */
  position: number;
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
  const ids = suite.map(({ id }) => id);
  const repeated = firstRepeated(ids);
  if (repeated !== undefined) {
    const files = suite.filter(({ id }) => id === repeated).flatMap(({ sources }) => sources.slice(-1));
    throw new UserError(`Two cases have the id "${repeated}". ${files.join(" and ")}`.trim());
  }
  const { "case-id": wanted, shard } = settings;
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new UserError(`--case-id: there is no case "${unknown}". ${suggest(unknown, ids)}`);
  const cases = suite.filter(({ id }) => wanted.length === 0 || wanted.includes(id));
  if (shard === undefined) return { cases, shard };
  // By id, so that every machine of a matrix splits the suite alike.
  const sorted = cases.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  // A matrix may also vary the model or the conditions, and a shard of one must not stand in for that of another.
  const manner = { candidate: { ...candidate, details: undefined }, conditions: conditionsOf(settings) };
  return {
    cases: sorted.filter((_, index) => index % shard.count === shard.index - 1),
    shard: { ...shard, suiteDigest: digestOf({ ids: sorted.map(({ id }) => id), ...manner }) },
  };
}

/** Round by round, and every other round backwards, so that drift in a host or model favours no condition. */
export function schedule({ arms, settings }: Plan): Slot[] {
  const rounds = Array.from({ length: settings.trials }, (_, round) =>
    (round % 2 === 0 ? arms : arms.toReversed()).map((arm) => ({ arm, number: round + 1 })),
  );
  return rounds.flat().map((slot, index) => ({ ...slot, position: index + 1 }));
}
