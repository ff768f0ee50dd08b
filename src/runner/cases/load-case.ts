// Turns one case document into a `Case`, refusing every fault that can be found before a trial.
import { dirname, resolve } from "node:path";
import { bindContract } from "../../contract/bind.ts";
import { suggest } from "../../formats/suggestion.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { GOAL_PREFIX } from "../../hosts/headless/headless-host.ts";
import { readContractDocument } from "../../workspace/contract-file.ts";
import { type BuiltInCheck, type CaseCheck, GRADERS, type Grader } from "../checks/check-format.ts";
import { patternsIn, refuseRoundedNumbers } from "../checks/json.ts";
import { compilePattern, showPattern } from "../checks/patterns.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import { loadBundle, SKILL_PLACEHOLDER } from "./bundles.ts";
import { type Case, CaseFile, JsonObject } from "./case-format.ts";
import { loadFixture } from "./fixture.ts";
import { blaming, findMisspeltPlaceholder, readDocument } from "./read-document.ts";

export interface CaseOrigin {
  /** What to call the document in an error. */
  source: string;
  /** Where its relative paths start. */
  folder: string;
  extensionGraders?: string[];
}

export async function loadCase(document: unknown, origin: CaseOrigin): Promise<Case> {
  const { source } = origin;
  const declared = validated(CaseFile, document, source);
  const fixture = await readFixture(declared.fixture, origin);
  const bundles = await Promise.all([
    ...(declared.skills ?? []).map((path) => loadBundle("skill", path, origin)),
    ...(declared.plugins ?? []).map((path) => loadBundle("plugin", path, origin)),
  ]);
  const loaded: Case = {
    id: declared.id,
    declared,
    prompt: declared.prompt,
    followUpPrompt: declared.followUpPrompt,
    fixture,
    setup: declared.setup.map((command) => ({ argv: ["/bin/sh", "-ec", command] })),
    mounts: declared.contract === undefined ? [] : [contractFile(declared.contract, origin)],
    bundles,
    hasContract: declared.contract !== undefined,
    checks: await Promise.all(declared.checks.map((check) => loadCheck(check, origin))),
    requiredEvidence: declared.requiredEvidence,
    sources: [...bundles.map((bundle) => bundle.source), ...(fixture.kind === "repository" ? [fixture.sourceRef] : [])],
  };
  const fault = findConflict(loaded) ?? findSkillConflict(loaded);
  if (fault !== undefined) throw new UserError(`${source}: ${fault}`);
  return loaded;
}

async function readFixture(declared: CaseFile["fixture"], { folder, source }: CaseOrigin): Promise<Case["fixture"]> {
  if (typeof declared !== "string") return loadFixture(declared, folder, source);
  const file = resolve(folder, declared);
  return loadFixture(validated(JsonObject, await readDocument(file), file), dirname(file), file);
}

export function firstRepeated(ids: string[]): string | undefined {
  const seen = new Set<string>();
  return ids.find((id) => seen.size === seen.add(id).size);
}

function contractFile(contract: string | object, { folder, source }: CaseOrigin): WorkspaceFile {
  const document = typeof contract === "string" ? readContractDocument(resolve(folder, contract)) : contract;
  const binding = bindContract(document);
  if (binding.status === "invalid") {
    throw new UserError(binding.faults.map((fault) => `${source}: contract: ${fault}`).join("\n"));
  }
  const content = `${JSON.stringify(document, null, 2)}\n`;
  return { path: ".execution-fidelity/contract.json", content, isGitExcluded: true };
}

function findConflict({ checks, requiredEvidence, fixture, hasContract }: Case): string | undefined {
  const repeatedCheck = firstRepeated(checks.map((check) => check.id));
  if (repeatedCheck !== undefined) return `checks: the id "${repeatedCheck}" is used twice.`;
  const repeatedEvidence = firstRepeated(requiredEvidence);
  if (repeatedEvidence !== undefined) return `requiredEvidence: "${repeatedEvidence}" is listed twice.`;
  for (const { id, grader } of checks) {
    if (grader === "git-head" && fixture.kind === "inline") return `check "${id}" needs a fixture with Git history.`;
    if (grader === "guard" && !hasContract) return `check "${id}" needs the case to have a "contract".`;
  }
  return undefined;
}

function findSkillConflict({ bundles, checks, prompt, followUpPrompt = "" }: Case): string | undefined {
  const repeated = firstRepeated(bundles.map(({ kind, name }) => `${kind}s are named "${name}"`));
  if (repeated !== undefined) return `two ${repeated}.`;
  const misspelt = findMisspeltPlaceholder(`${prompt}\n${followUpPrompt}`, SKILL_PLACEHOLDER);
  if (misspelt !== undefined) return misspelt;
  const names = bundles.flatMap(({ skills }) => skills.map(({ name }) => name));
  const advice = (name: string) => (names.length > 0 ? suggest(name, names) : 'Add it to "skills".');
  for (const text of [prompt, followUpPrompt].filter((one) => one.includes(SKILL_PLACEHOLDER))) {
    if (names.length === 0) return `${SKILL_PLACEHOLDER} needs the case to have a skill.`;
    if (text.split(SKILL_PLACEHOLDER).length > 2) return `a prompt may hold ${SKILL_PLACEHOLDER} only once.`;
    if (text.startsWith(GOAL_PREFIX)) return "one prompt cannot both set a goal and call a skill.";
  }
  for (const { id, grader, configuration } of checks) {
    if (grader !== "skill" || names.includes(configuration.name)) continue;
    return `check "${id}": the case has no skill "${configuration.name}". ${advice(configuration.name)}`;
  }
  return undefined;
}

async function loadCheck(declared: CaseFile["checks"][number], origin: CaseOrigin): Promise<CaseCheck> {
  const { id, grader } = declared;
  const { extensionGraders = [] } = origin;
  const source = `${origin.source}: check "${id}"`;
  if (!isBuiltIn(grader)) {
    if (extensionGraders.includes(grader)) return { ...declared, grader: "extension", name: grader };
    const advice = suggest(grader.replace(/^\w+\./, ""), [...Object.keys(GRADERS), ...extensionGraders]);
    throw new UserError(`${source}: there is no grader "${grader}". ${advice}`);
  }
  const configuration = validated<unknown>(GRADERS[grader], declared.configuration, source);
  const check = { id, grader, configuration } as BuiltInCheck;
  await blaming(source, () => compile(check));
  return check;
}

function isBuiltIn(grader: string): grader is Grader {
  return Object.hasOwn(GRADERS, grader);
}

async function compile({ grader, configuration }: BuiltInCheck): Promise<void> {
  if (grader === "regex") {
    const { pattern, flags, negate } = configuration;
    (negate ? compileForbidden : compilePattern)(pattern, flags);
  }
  if (grader === "json") {
    for (const pattern of patternsIn(configuration.contains)) compilePattern(pattern);
    refuseRoundedNumbers([configuration.equals, configuration.contains]);
  }
  if (grader === "schema") (await import("../checks/schema.ts")).compileSchema(configuration.schema);
  if (grader === "shell") {
    const { expectRegex = "", notRegex = "", flags } = configuration;
    compilePattern(expectRegex, flags);
    compileForbidden(notRegex, flags);
  }
}

/** YAML's `|` and `>` add a line break, and with it the pattern would let nearly everything through. */
function compileForbidden(pattern: string, flags: string): void {
  compilePattern(pattern, flags);
  if (!pattern.endsWith("\n")) return;
  const advice = 'In YAML, write "|-" or ">-". If the line break is meant, write it as an escape.';
  throw new Error(`the pattern ${showPattern(pattern)} ends in a line break. ${advice}`);
}
