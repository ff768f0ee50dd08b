// Grades a trial whose candidate finished: runs the case's checks on what it left, and gives the verdict.

import { join } from "node:path";
import * as z from "zod/mini";
import { groupBy } from "../../formats/lists.ts";
import { messageOf } from "../../formats/user-error.ts";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import { KIB, MIB } from "../../workspace/user-files.ts";
import { consultant } from "../adapters/consult.ts";
import { unmountSkills } from "../cases/bundles.ts";
import { ExtensionError } from "../extension/connection.ts";
import { type GradingInput, gradeByExtension } from "../extension/methods.ts";
import type { CheckResult, Diagnostic, Observation, TrialEvidence } from "../results/formats.ts";
import { states } from "../results/verdicts.ts";
import { createPolicy, type RuntimePolicy } from "../runtime/role-policy.ts";
import { FINAL_MESSAGE } from "../trial/candidate.ts";
import { receiptsIn } from "../trial/guard.ts";
import type { Start } from "../trial/set-up.ts";
import type { Trial } from "../trial/trial.ts";
import type { Work } from "../workspace/changes.ts";
import { tryGit } from "../workspace/git.ts";
import {
  type BuiltInCheck,
  type CaseCheck,
  type CheckOutcome,
  type Configuration,
  checksUnder,
  failed,
  passed,
  unavailable,
} from "./check-format.ts";
import { filesIn, gradeFile, readArtifact } from "./files.ts";
import { gradeGuard } from "./guard.ts";
import { gradeJson } from "./json.ts";
import { findMismatch, gradeRegex } from "./patterns.ts";
import { judge } from "./semantic.ts";
import { gradeShell } from "./shell.ts";
import { gradeSkill } from "./skill.ts";
import { callsIn, gradeToolUsed } from "./tool-calls.ts";

type Grades = Partial<TrialEvidence>;

/** `work` is absent if the workspace is not as the candidate left it. */
export async function gradeTrial(
  trial: Trial,
  start: Start,
  evidence: TrialEvidence,
  work: Work | undefined,
): Promise<Grades> {
  const { plan, arm, folder } = trial;
  const complete = completeEvidence(evidence);
  let policy: RuntimePolicy | undefined;
  const checksPolicy = () => (policy ??= createPolicy(plan.runtime, "checks", folder));
  const answer = complete.has(FINAL_MESSAGE) ? (evidence.finalMessage ?? undefined) : undefined;
  const subject = { ...trial, ...start, evidence, answer, work, checksPolicy };
  const { checks, errors } = await gradeBuiltIn(checksUnder(arm.case.checks, arm.condition.skill), subject);
  if (errors.length > 0) return broken(trial, checks, { code: "grader", message: errors.join("\n") });
  if (plan.extension === undefined) return assess(trial, checks, complete);
  try {
    const added = await gradeByExtension(plan.extension, arm, gradingInput(trial, evidence, checks));
    return { ...added, ...assess(trial, [...checks, ...added.checks], complete) };
  } catch (error) {
    if (!(error instanceof ExtensionError)) throw error;
    return broken(trial, checks, { code: "extension", message: error.message });
  }
}

/** The ids of all that is there in full. A partial observation stays so even if a file or check has its id. */
function completeEvidence({ observations, artifacts }: TrialEvidence, checks: CheckResult[] = []): Set<string> {
  const decided = checks.filter(({ status }) => status !== "unavailable");
  const ids = new Set([...observations, ...artifacts, ...decided].map(({ id }) => id));
  for (const { id, completeness } of observations) if (completeness !== "complete") ids.delete(id);
  return ids;
}

function gradingInput({ runFolder }: Trial, evidence: TrialEvidence, builtinChecks: CheckResult[]): GradingInput {
  return {
    observations: evidence.observations.map((observation) =>
      observation.id === FINAL_MESSAGE ? { ...observation, data: { text: evidence.finalMessage } } : observation,
    ),
    artifacts: [...evidence.artifacts, ...evidence.transcripts].map((file) => ({
      ...file,
      path: join(runFolder, file.path),
    })),
    builtinChecks,
    completeEvidence: completeEvidence(evidence, builtinChecks),
  };
}

function broken(trial: Trial, checks: CheckResult[], diagnostic: Diagnostic): Grades {
  return { ...states("completed", "error"), checks: inCaseOrder(trial, checks), diagnostic };
}

function assess(trial: Trial, results: CheckResult[], complete: Set<string>): Grades {
  const checks = inCaseOrder(trial, results);
  const gaps = [
    ...trial.arm.case.requiredEvidence.filter((id) => !complete.has(id)).map((id) => `required evidence "${id}"`),
    ...checks.filter(({ status }) => status === "unavailable").map(({ id }) => `the input of check "${id}"`),
  ];
  const unassessed = (message: string): Grades => ({
    ...states("completed", "unavailable"),
    checks,
    diagnostic: { code: "evidence", message },
  });
  if (gaps.length > 0) return unassessed(`Missing or partial: ${gaps.join(", ")}.`);
  if (checks.length === 0 && trial.arm.case.needsVerdict) return unassessed("The eval asserts nothing.");
  if (checks.length === 0) return states("completed");
  const verdict = checks.every(({ status }) => status === "passed") ? "passed" : "failed";
  return { ...states("completed", "completed", verdict), checks };
}

function inCaseOrder({ arm }: Trial, results: CheckResult[]): CheckResult[] {
  const byId = new Map(results.map((result) => [result.id, result]));
  return arm.case.checks.flatMap(({ id }) => byId.get(id) ?? []);
}

/** What there is to grade. `answer` is the final message, if the host gave the whole of it. */
interface Subject extends Trial, Start {
  answer: string | undefined;
  evidence: TrialEvidence;
  work: Work | undefined;
  checksPolicy(): CommandLimits;
}

interface Graded {
  checks: CheckResult[];
  /** One line for each grader that broke. */
  errors: string[];
}

type SemanticCheck = Extract<CaseCheck, { grader: "semantic" }>;

const NO_WORKSPACE = unavailable("the workspace that the candidate left could not be read or built again");
/** A check may run a skill's script, itself or through the candidate's code. */
const NEEDS_SKILLS = /\/skills\b|SKILL\.md/;
const MAX_JUDGED_BYTES = 64 * KIB;
const MAX_SEARCHED_BYTES = 16 * MIB;

/** A candidate that used up its turns without answering has failed; a host that lost the answer has not. */
function noAnswer({ evidence: { turnLimit } }: Subject): CheckOutcome {
  if (turnLimit === undefined) return unavailable("the host gave no complete final message");
  return failed(`the candidate had not answered at the limit of ${turnLimit} turns`);
}

async function gradeBuiltIn(all: CaseCheck[], subject: Subject): Promise<Graded> {
  const graded: Graded = { checks: [], errors: [] };
  const record = async (checks: BuiltInCheck[], grade: () => Promise<CheckOutcome[]>) => {
    subject.signal.throwIfAborted();
    const outcomes = await grade().catch((error) => {
      graded.errors.push(`check "${checks[0]?.id}": ${messageOf(error)}`);
      return checks.map(() => unavailable(`grading error: ${messageOf(error)}`));
    });
    graded.checks.push(
      ...checks.map(({ id, grader }, index) => ({ id, grader, ...(outcomes[index] as CheckOutcome) })),
    );
  };
  // The judge is asked once about each thing that it is shown.
  const semantic = all.filter((check) => check.grader === "semantic");
  const bySource = groupBy(semantic, ({ configuration }) =>
    [configuration.artifactPath, configuration.withFiles].join(),
  );
  for (const group of bySource.values()) await record(group, () => gradeSemantic(group, subject));
  for (const check of all) {
    if (check.grader === "semantic" || check.grader === "extension" || check.grader === "shell") continue;
    await record([check], async () => [await gradeOne(check, subject)]);
  }
  // Shell checks come last because they can change the workspace.
  const shell = all.filter((check) => check.grader === "shell");
  const { arm, plan, work, evidence } = subject;
  if (work && shell.length > 0 && !NEEDS_SKILLS.test(JSON.stringify([shell, evidence.diff])))
    unmountSkills(arm, work, plan.participants.candidate?.adapter.skills);
  for (const check of shell) await record([check], async () => [await gradeOne(check, subject)]);
  return graded;
}

async function gradeOne(check: Exclude<BuiltInCheck, SemanticCheck>, subject: Subject): Promise<CheckOutcome> {
  const { answer, work, base, signal } = subject;
  const { observations } = subject.evidence;
  const { grader, configuration } = check;
  switch (grader) {
    case "regex":
      return gradeSearch(configuration, subject);
    case "json":
      return answer === undefined ? noAnswer(subject) : gradeJson(answer, configuration);
    case "schema":
      return answer === undefined
        ? noAnswer(subject)
        : (await import("./schema.ts")).gradeSchema(answer, configuration);
    case "output":
      return answer === undefined ? noAnswer(subject) : gradeOutput(answer, configuration);
    case "file":
      return work ? gradeFile(configuration, work) : NO_WORKSPACE;
    case "shell":
      return work ? gradeShell(configuration, subject.checksPolicy(), signal) : NO_WORKSPACE;
    case "git-head":
      if (base === undefined) return unavailable("there is no history");
      return work ? gradeGitHead(configuration, work.root, base, signal) : NO_WORKSPACE;
    case "tool_used":
      return gradeToolUsed(configuration, callsIn(observations));
    case "skill":
      return gradeSkill(configuration, observations);
    case "goal":
      return gradeGoal(configuration, observations);
    case "guard":
      return gradeGuard(configuration, receiptsIn(subject.evidence));
  }
}

function gradeSearch(wanted: Configuration<"regex">, subject: Subject): CheckOutcome {
  const { answer, work, evidence } = subject;
  const { target } = wanted;
  if (target === undefined) return answer === undefined ? noAnswer(subject) : gradeRegex(answer, "the answer", wanted);
  if (target === "tool-calls") {
    const { calls, isComplete } = callsIn(evidence.observations);
    const outcome = gradeRegex(calls.map((call) => JSON.stringify(call)).join("\n"), "the record of calls", wanted);
    const isMatchShown = wanted.count === undefined && (outcome.status === "passed") !== wanted.negate;
    const hasGaps = !isComplete || calls.some(({ isCut }) => isCut);
    return hasGaps && !isMatchShown ? unavailable("the record of calls has gaps") : outcome;
  }
  if (work === undefined) return NO_WORKSPACE;
  if (target === "new-files") return gradeRegex(filesIn(work, true).join("\n"), "the list of new files", wanted);
  const text = readArtifact(work.root, target.file, MAX_SEARCHED_BYTES);
  return text === undefined ? failed(`the workspace has no ${target.file}`) : gradeRegex(text, target.file, wanted);
}

/** Several demands on the answer in one check. The first that is missed is its reason. */
async function gradeOutput(answer: string, wanted: Configuration<"output">): Promise<CheckOutcome> {
  const { validJson, schema, jsonPath: pointer, expectJson: equals, containsJson: contains } = wanted;
  const needsJson = validJson || [pointer, equals, contains].some((demand) => demand !== undefined);
  const mismatch = findMismatch(answer, wanted);
  const outcomes = [
    schema !== undefined && (await import("./schema.ts")).gradeSchema(answer, { schema, exactDocument: false }),
    needsJson && gradeJson(answer, { pointer: pointer ?? "", equals, contains, exactDocument: false }),
    mismatch !== undefined && failed(`the answer ${mismatch}`),
  ];
  return outcomes.find((outcome) => outcome && outcome.status === "failed") || passed("the answer is as expected");
}

async function gradeSemantic(checks: SemanticCheck[], subject: Subject): Promise<CheckOutcome[]> {
  const { answer, work, evidence } = subject;
  const { artifactPath: path, withFiles } = (checks[0] as SemanticCheck).configuration;
  if (work === undefined && (path !== undefined || withFiles)) return checks.map(() => NO_WORKSPACE);
  const text = work && path !== undefined ? readArtifact(work.root, path, MAX_JUDGED_BYTES) : answer;
  if (text === undefined) return checks.map(() => (path ? failed(`the workspace has no ${path}`) : noAnswer(subject)));
  const propositions = checks.map(({ id, configuration }) => ({ id, proposition: configuration.proposition }));
  const calls = path === undefined ? callsIn(evidence.observations) : undefined;
  return judge({ text, calls, work: withFiles ? work : undefined }, propositions, consultant(subject, "semantic"));
}

export const GOAL_OBSERVATION = "efg.observation.goal";

const Observed = z.object({ completeness: z.literal("complete"), data: z.object({ status: z.string() }) });

function gradeGoal({ status }: Configuration<"goal">, observations: Observation[]): CheckOutcome {
  const actual = Observed.safeParse(observations.find(({ id }) => id === GOAL_OBSERVATION)).data?.data.status;
  if (actual === undefined) return unavailable("the host did not show the state of its goal");
  return actual === status
    ? passed(`the goal's status is ${actual}`)
    : failed(`the goal's status is ${actual}, not ${status}`);
}

async function gradeGitHead(
  { kind }: Configuration<"git-head">,
  workspace: string,
  base: string,
  signal: AbortSignal,
): Promise<CheckOutcome> {
  // Named outright, so that Git does not fall back on a repository further up.
  const ask = (...args: string[]) => tryGit(workspace, ["--git-dir=.git", ...args], { signal, timeoutMs: 30_000 });
  const found = await ask("rev-parse", "--verify", "HEAD^{commit}");
  if (found.exitCode !== 0) return failed("the workspace no longer has a readable HEAD");
  const head = found.stdout.trim();
  if (kind === "base-ancestor") {
    const isKept = (await ask("merge-base", "--is-ancestor", base, head)).exitCode === 0;
    return isKept ? passed("HEAD builds on the fixture's commit") : failed("HEAD has lost the fixture's commit");
  }
  const state = head === base ? "unchanged" : "changed";
  return state === kind ? passed(`HEAD is ${state}`) : failed(`HEAD is ${state}, but must be ${kind}`);
}
