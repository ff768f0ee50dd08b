// Everything that is settled before the first trial. Bad input is refused here, while nothing has been spent.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { GOAL_PREFIX } from "../../hosts/headless/headless-host.ts";
import type { Instrumentation } from "../adapters/adapter.ts";
import { loadParticipants, type Participants } from "../adapters/participants.ts";
import type { Case } from "../cases/case-format.ts";
import { loadSuite } from "../cases/load-suite.ts";
import { refuseIgnoredSkills } from "../cases/skill-mounts.ts";
import type { Condition } from "../condition.ts";
import { type Extension, openExtension } from "../extension/extension.ts";
import { prepareArm, resolveCases } from "../extension/prepare.ts";
import { requireSandbox } from "../isolation/sandbox.ts";
import { isFolder } from "../paths.ts";
import { resultsRootOf } from "../results/results-root.ts";
import type { CaseHeading, Shard } from "../results/run-format.ts";
import { loadRuntime, type Runtime } from "../runtime/load-runtime.ts";
import { protect } from "../runtime/protection.ts";
import type { Settings } from "../settings/flags.ts";
import { headingOf, runIdentity } from "./identity.ts";
import { conditionsOf, selectCases } from "./selection.ts";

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
