// Turns one case document into a `Case`, refusing every fault that can be found before a trial.

import { dirname, resolve } from "node:path";
import { bindContract } from "../../contract/bind.ts";
import { jsonText } from "../../formats/json-text.ts";
import { firstRepeated } from "../../formats/lists.ts";
import { suggest } from "../../formats/suggestion.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { GOAL_PREFIX } from "../../hosts/headless/headless-host.ts";
import { readContractDocument } from "../../workspace/contract-file.ts";
import { type BuiltInCheck, type CaseCheck, GRADERS, type Grader } from "../checks/check-format.ts";
import { checkExpectedJson } from "../checks/json.ts";
import { compilePattern, showPattern } from "../checks/patterns.ts";
import { realPath } from "../paths.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import { loadBundle, readFolder, SKILL_PLACEHOLDER } from "./bundles.ts";
import { type Case, CaseFile } from "./case-format.ts";
import { JsonObject } from "./fields.ts";
import { loadFixture } from "./fixture.ts";
import { blaming, findMisspeltPlaceholder, readDocument, withOwnPlaceholders } from "./read-document.ts";

export interface CaseOrigin {
  /** What to call the document in an error. */
  source: string;
  /** Where its relative paths start. */
  folder: string;
  extensionGraders?: string[];
  /** A folder of evals that must not be mounted with a skill or plugin that holds it. */
  answers?: string;
}

export const CONTRACT_PATH = ".execution-fidelity/contract.json";

/** The observations that both runners make themselves. An adapter's own keep their names. */
const SEVRO_OBSERVATION = /^sevro(?=\.observation\.(?:final-message|transcripts)$)/;

export async function loadCase(document: unknown, origin: CaseOrigin): Promise<Case> {
  const { source } = origin;
  const declared = validated(CaseFile, document, source);
  const mcpServers = blaming(`${source}: mcpServers`, () => readServers(declared, origin));
  const fixture = await readFixture(declared.fixture, origin);
  const bundles = await Promise.all([
    ...(declared.skills ?? []).map((path) => loadBundle("skill", path, origin)),
    ...(declared.plugins ?? []).map((path) => loadBundle("plugin", path, origin)),
  ]);
  const loaded: Case = {
    id: declared.id,
    declared,
    prompt: withOwnPlaceholders(declared.prompt),
    followUpPrompt: declared.followUpPrompt && withOwnPlaceholders(declared.followUpPrompt),
    fixture,
    setup: declared.setup.map((command) => ({ argv: ["/bin/sh", "-ec", command] })),
    mounts: declared.contract === undefined ? [] : [contractFile(declared.contract, origin)],
    bundles,
    hasContract: declared.contract !== undefined,
    checks: await Promise.all(declared.checks.map((check) => loadCheck(check, origin))),
    requiredEvidence: declared.requiredEvidence.map((id) => id.replace(SEVRO_OBSERVATION, "efg")),
    networkHosts: declared.networkHosts ?? [],
    mcpServers,
    maxTurns: declared.maxTurns,
    timeoutMs: declared.timeoutMs,
    sources: [...bundles.map((bundle) => bundle.source), ...(fixture.kind === "repository" ? [fixture.sourceRef] : [])],
  };
  const fault = findConflict(loaded) ?? findSkillConflict(loaded);
  if (fault !== undefined) throw new UserError(`${source}: ${fault}`);
  return loaded;
}

function readServers({ mcpServers = {} }: CaseFile, origin: CaseOrigin): Case["mcpServers"] {
  const filesIn = (folder: string) => readFolder(realPath(resolve(origin.folder, folder)), realPath(origin.source));
  const servers = Object.entries(mcpServers).map(([name, server]) => [
    name,
    "folder" in server && server.folder ? { ...server, files: filesIn(server.folder) } : server,
  ]);
  return Object.fromEntries(servers);
}

async function readFixture(declared: CaseFile["fixture"], { folder, source }: CaseOrigin): Promise<Case["fixture"]> {
  if (typeof declared !== "string") return loadFixture(declared, folder, source);
  const file = resolve(folder, declared);
  return loadFixture(validated(JsonObject, await readDocument(file), file), dirname(file), file);
}

function contractFile(contract: string | object, { folder, source }: CaseOrigin): WorkspaceFile {
  const document = typeof contract === "string" ? readContractDocument(resolve(folder, contract)) : contract;
  const binding = bindContract(document);
  if (binding.status === "invalid") {
    throw new UserError(binding.faults.map((fault) => `${source}: contract: ${fault}`).join("\n"));
  }
  const content = jsonText(document);
  return { path: CONTRACT_PATH, content, isGitExcluded: true };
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
  const { id, withSkillOnly } = declared;
  const { extensionGraders = [] } = origin;
  const grader = extensionGraders.includes(declared.grader) ? declared.grader : declared.grader.replace(/^sevro\./, "");
  const source = `${origin.source}: check "${id}"`;
  if (!isBuiltIn(grader)) {
    if (extensionGraders.includes(grader)) return { ...declared, grader: "extension", name: grader };
    const advice = suggest(grader.replace(/^\w+\./, ""), [...Object.keys(GRADERS), ...extensionGraders]);
    throw new UserError(`${source}: there is no grader "${grader}". ${advice}`);
  }
  const configuration = validated<unknown>(GRADERS[grader], declared.configuration, source);
  const check = { id, grader, configuration, withSkillOnly } as BuiltInCheck;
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
  if (grader === "json") checkExpectedJson(configuration.equals, configuration.contains);
  if (grader === "output") checkExpectedJson(configuration.expectJson, configuration.containsJson);
  if ((grader === "schema" || grader === "output") && configuration.schema !== undefined) {
    (await import("../checks/schema.ts")).compileSchema(configuration.schema);
  }
  if (grader === "tool_used") {
    const { before, flags, min = 0, max = Infinity } = configuration;
    for (const { tool = "", pattern = "" } of [configuration, before ?? {}]) {
      compilePattern(tool);
      (max === 0 ? compileForbidden : compilePattern)(pattern, flags);
    }
    if (min > max) throw new Error('"min" is more than "max", so it can never pass.');
  }
  if (grader === "shell" || grader === "output") {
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
