// Grades a trial whose candidate finished: runs the case's checks on what it left, and gives the verdict.
import { join } from "node:path";
import * as z from "zod/mini";
import { messageOf } from "../../formats/user-error.ts";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import { consultant } from "../adapters/call-adapter.ts";
import { ExtensionError } from "../extension/connection.ts";
import { type GradingInput, gradeByExtension } from "../extension/methods.ts";
import type { CheckResult, Diagnostic, Observation, TrialEvidence } from "../results/formats.ts";
import { states } from "../results/verdicts.ts";
import { createPolicy, type RuntimePolicy } from "../runtime/role-policy.ts";
import { FINAL_MESSAGE } from "../trial/candidate.ts";
import type { TrialReceipts } from "../trial/guard.ts";
import type { Start } from "../trial/set-up.ts";
import type { Trial } from "../trial/trial.ts";
import { tryGit } from "../workspace/git.ts";
import {
  type BuiltInCheck,
  type CaseCheck,
  type CheckOutcome,
  type Configuration,
  failed,
  passed,
  unavailable,
} from "./check-format.ts";
import { gradeGuard } from "./guard.ts";
import { gradeJson } from "./json.ts";
import { gradeRegex } from "./patterns.ts";
import { judge, readArtifact, withFiles } from "./semantic.ts";
import { gradeShell } from "./shell.ts";
import { gradeSkill } from "./skill.ts";

type Grades = Partial<TrialEvidence>;

export async function gradeTrial(
  trial: Trial,
  start: Start,
  evidence: TrialEvidence,
  receipts: TrialReceipts | undefined,
): Promise<Grades> {
  const { plan, arm, folder } = trial;
  const complete = completeEvidence(evidence);
  let policy: RuntimePolicy | undefined;
  const checksPolicy = () => (policy ??= createPolicy(plan.runtime, "checks", folder));
  // Without the skills, a check on them would settle the comparison by itself.
  const wanted = arm.case.checks.filter(({ grader }) => grader !== "skill" || arm.condition.skill === "with");
  const answer = complete.has(FINAL_MESSAGE) ? (evidence.finalMessage ?? undefined) : undefined;
  const subject = { ...trial, ...start, answer, observations: evidence.observations, receipts, checksPolicy };
  const { checks, errors } = await gradeBuiltIn(wanted, subject);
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

/** An observation has the last word on its id: a file or check of the same name does not fill its gaps. */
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
  if (gaps.length > 0) {
    const diagnostic: Diagnostic = { code: "evidence", message: `Missing or partial: ${gaps.join(", ")}.` };
    return { ...states("completed", "unavailable"), checks, diagnostic };
  }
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
  observations: Observation[];
  receipts: TrialReceipts | undefined;
  checksPolicy(): CommandLimits;
}

interface Graded {
  checks: CheckResult[];
  /** One line for each grader that broke. */
  errors: string[];
}

type SemanticCheck = Extract<CaseCheck, { grader: "semantic" }>;

const NO_ANSWER = unavailable("the host gave no complete final message");

async function gradeBuiltIn(all: CaseCheck[], subject: Subject): Promise<Graded> {
  const graded: Graded = { checks: [], errors: [] };
  const record = async (checks: BuiltInCheck[], grade: () => Promise<CheckOutcome[]>) => {
    subject.signal.throwIfAborted();
    const findings = await grade().catch((error) => {
      graded.errors.push(`check "${checks[0]?.id}": ${messageOf(error)}`);
      return checks.map(() => unavailable(`grading error: ${messageOf(error)}`));
    });
    graded.checks.push(
      ...checks.map(({ id, grader }, index) => ({ id, grader, ...(findings[index] as CheckOutcome) })),
    );
  };
  for (const group of groupBySource(all)) await record(group, () => gradeSemantic(group, subject));
  // Shell checks come last because they can change the workspace.
  for (const check of all.toSorted((a, b) => Number(a.grader === "shell") - Number(b.grader === "shell"))) {
    if (check.grader === "semantic" || check.grader === "extension") continue;
    await record([check], async () => [await gradeOne(check, subject)]);
  }
  return graded;
}

async function gradeOne(check: Exclude<BuiltInCheck, SemanticCheck>, subject: Subject): Promise<CheckOutcome> {
  const { answer, folder, base } = subject;
  const { grader, configuration } = check;
  switch (grader) {
    case "regex":
      return answer === undefined ? NO_ANSWER : gradeRegex(answer, configuration);
    case "json":
      return answer === undefined ? NO_ANSWER : gradeJson(answer, configuration);
    case "schema":
      return answer === undefined ? NO_ANSWER : (await import("./schema.ts")).gradeSchema(answer, configuration);
    case "shell":
      return gradeShell(configuration, subject.checksPolicy(), subject.signal);
    case "git-head":
      if (base === undefined) return unavailable("there is no history");
      return gradeGitHead(configuration, folder.workspace, base, subject.signal);
    case "skill":
      return gradeSkill(configuration, subject.observations);
    case "goal":
      return gradeGoal(configuration, subject.observations);
    case "guard":
      return gradeGuard(configuration, subject.receipts);
  }
}

function groupBySource(all: CaseCheck[]): SemanticCheck[][] {
  const semantic = all.filter((check) => check.grader === "semantic");
  const sourceOf = ({ configuration }: SemanticCheck) => [configuration.artifactPath, configuration.withFiles].join();
  const sources = new Set(semantic.map(sourceOf));
  return [...sources].map((source) => semantic.filter((check) => sourceOf(check) === source));
}

async function gradeSemantic(checks: SemanticCheck[], subject: Subject): Promise<CheckOutcome[]> {
  const path = checks[0]?.configuration.artifactPath;
  const text = path === undefined ? subject.answer : readArtifact(subject.folder.workspace, path);
  if (text === undefined) return checks.map(() => (path ? unavailable(`the workspace has no ${path}`) : NO_ANSWER));
  const propositions = checks.map(({ id, configuration }) => ({ id, proposition: configuration.proposition }));
  const material = checks[0]?.configuration.withFiles ? withFiles(text, subject.folder.workspace) : text;
  return judge(material, propositions, consultant(subject, "semantic"));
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
