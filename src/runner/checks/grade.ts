// Runs a case's built-in checks on what one trial left behind.

import { messageOf } from "../../formats/user-error.ts";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import type { Observation } from "../adapters/adapter.ts";
import type { Consult } from "../adapters/consult.ts";
import type { CheckResult } from "../results/trial-format.ts";
import type { TrialReceipts } from "../trial/receipts.ts";
import { type BuiltInCheck, type Check, type Finding, unavailable } from "./check-format.ts";
import { gradeGitHead } from "./git-head.ts";
import { gradeGoal } from "./goal.ts";
import { gradeGuard } from "./guard.ts";
import { gradeJson } from "./json.ts";
import { gradeRegex } from "./patterns.ts";
import { judge, readArtifact } from "./semantic.ts";
import { gradeShell } from "./shell.ts";
import { gradeSkill } from "./skill.ts";
import { withFiles } from "./workspace-text.ts";

/** What there is to grade. */
interface Subject {
  /** The final message, if the host gave the whole of it. */
  answer: string | undefined;
  observations: Observation[];
  workspace: string;
  /** The fixture's last commit. */
  base: string | undefined;
  receipts: TrialReceipts | undefined;
  checksPolicy(): CommandLimits;
  consultJudge: Consult;
  signal: AbortSignal;
}

interface Graded {
  checks: CheckResult[];
  /** One line for each grader that broke. */
  errors: string[];
}

type SemanticCheck = Extract<Check, { grader: "semantic" }>;

const NO_ANSWER = unavailable("the host gave no complete final message");

export async function gradeBuiltIn(all: Check[], subject: Subject): Promise<Graded> {
  const graded: Graded = { checks: [], errors: [] };
  const record = async (checks: BuiltInCheck[], grade: () => Promise<Finding[]>) => {
    subject.signal.throwIfAborted();
    const findings = await grade().catch((error) => {
      graded.errors.push(`check "${checks[0]?.id}": ${messageOf(error)}`);
      return checks.map(() => unavailable(`grading error: ${messageOf(error)}`));
    });
    graded.checks.push(...checks.map(({ id, grader }, index) => ({ id, grader, ...(findings[index] as Finding) })));
  };
  for (const group of groupBySource(all)) await record(group, () => gradeSemantic(group, subject));
  // Shell checks come last because they can change the workspace.
  for (const check of all.toSorted((a, b) => Number(a.grader === "shell") - Number(b.grader === "shell"))) {
    if (check.grader === "semantic" || check.grader === "extension") continue;
    await record([check], async () => [await gradeOne(check, subject)]);
  }
  return graded;
}

async function gradeOne(check: Exclude<BuiltInCheck, SemanticCheck>, subject: Subject): Promise<Finding> {
  const { answer, workspace, base } = subject;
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
      return gradeGitHead(configuration, workspace, base, subject.signal);
    case "skill":
      return gradeSkill(configuration, subject.observations);
    case "goal":
      return gradeGoal(configuration, subject.observations);
    case "guard":
      return gradeGuard(configuration, subject.receipts);
  }
}

function groupBySource(all: Check[]): SemanticCheck[][] {
  const semantic = all.filter((check) => check.grader === "semantic");
  const sourceOf = ({ configuration }: SemanticCheck) => [configuration.artifactPath, configuration.withFiles].join();
  const sources = new Set(semantic.map(sourceOf));
  return [...sources].map((source) => semantic.filter((check) => sourceOf(check) === source));
}

async function gradeSemantic(checks: SemanticCheck[], subject: Subject): Promise<Finding[]> {
  const path = checks[0]?.configuration.artifactPath;
  const text = path === undefined ? subject.answer : readArtifact(subject.workspace, path);
  if (text === undefined) return checks.map(() => (path ? unavailable(`the workspace has no ${path}`) : NO_ANSWER));
  const propositions = checks.map(({ id, configuration }) => ({ id, proposition: configuration.proposition }));
  const material = checks[0]?.configuration.withFiles ? withFiles(text, subject.workspace) : text;
  return judge(material, propositions, subject.consultJudge);
}
