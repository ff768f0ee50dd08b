// Reads a skill's evals as cases:
// `evals.json` of the Agent Skills convention, in the shapes that people give it, and trigger sets.
import { existsSync } from "node:fs";
import { basename, dirname, join, normalize, parse } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { realPath } from "../paths.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import { readFolder } from "./bundles.ts";
import type { Case } from "./case-format.ts";
import { RelativePath, Text } from "./fields.ts";
import { loadCase } from "./load-case.ts";
import { blaming } from "./read-document.ts";
import type { FoundSkill, SkillFinder } from "./skill-finder.ts";

/** What another tool's file gave: an eval that cannot be read does not cost the others. */
export interface Imported {
  cases: (() => Promise<Case>)[];
  /** Loading a case may add to these. */
  ignoredKeys: string[];
}

const LISTS = ["evals", "cases", "test_cases", "tests", "queries"];
const PROMPTS = ["prompt", "question", "task", "query"] as const;
const ASSERTIONS = ["assertions", "expectations", "expected_behavior", "expected_behaviors"] as const;
export const OUTCOMES = [
  ...ASSERTIONS,
  "expected_output",
  "ground_truth",
  "must_not",
  "should_trigger",
  "expected_skill",
];

/** Enough for a model to look around before it picks a skill up, and too few to pay for the whole task. */
const TRIGGER_TURNS = 5;

/** A blank name is no name. */
const SkillName = z.nullish(
  z.pipe(
    z.string(),
    z.transform((name) => name.trim() || null),
  ),
);
const Sentence = z.union([Text, z.looseObject({ text: Text }), z.looseObject({ description: Text })], {
  error: 'must be a sentence, or an object with "text" or "description".',
});
const Sentences = z.nullish(z.union([z.string(), z.array(Sentence)]));
const InputFile = z.union([
  Text,
  z.looseObject({
    path: z.optional(Text),
    name: z.optional(Text),
    source: z.optional(Text),
    content: z.optional(z.string()),
  }),
]);
const fieldsOf = <Key extends string, Shape>(keys: readonly Key[], shape: Shape) =>
  Object.fromEntries(keys.map((key) => [key, shape])) as Record<Key, Shape>;

const Eval = z.object({
  ...fieldsOf(["id", "name"], z.nullish(z.union([z.number(), z.string()]))),
  ...fieldsOf(PROMPTS, z.nullish(z.string())),
  ...fieldsOf([...ASSERTIONS, "must_not"], Sentences),
  ...fieldsOf(["expected_output", "ground_truth"], z.optional(z.unknown())),
  files: z.nullish(z.union([z.array(InputFile), z.record(z.string(), z.string())])),
  should_trigger: z.nullish(z.boolean()),
  ...fieldsOf(["skill_name", "expected_skill"], SkillName),
});
type Eval = z.infer<typeof Eval>;

function entriesIn(document: unknown): { list: string; entries: unknown[]; heading: Record<string, unknown> } {
  if (Array.isArray(document)) return { list: "", entries: document, heading: {} };
  const { ...heading } = Object(document);
  const list = LISTS.find((key) => Array.isArray(heading[key]));
  return list ? { list, entries: heading[list], heading } : { list: "", entries: [document], heading: {} };
}

/** Our own cases have none of these outcomes, and another tool's evals have none of our fields. */
export function isSkillEvals(document: unknown, file: string): boolean {
  const keys = entriesIn(document).entries.flatMap((entry) => Object.keys(Object(entry)));
  const has = (names: readonly string[]) => keys.some((key) => names.includes(key));
  if (isEvalsFile(file)) return !has(["fixture", "skills", "plugins"]) && (has(OUTCOMES) || !has(["checks"]));
  return has(PROMPTS) && has(OUTCOMES) && !has(["fixture", "checks", "skills", "plugins"]);
}

export function isEvalsFile(file: string): boolean {
  return basename(file).toLowerCase() === "evals.json";
}

export function importSkillEvals(document: unknown, file: string, skills: SkillFinder): Imported {
  const { list, entries, heading } = entriesIn(document);
  if (entries.length === 0) throw new UserError(`${file}: holds no evals.`);
  const skillName = [heading.skill_name, heading.skill].find((name) => typeof name === "string");
  const known = [list, "skill_name", "skill", "$schema"];
  const ignoredKeys = [
    ...Object.keys(heading).filter((key) => !known.includes(key)),
    ...entries.flatMap((entry) => unknownKeysOf(Object(entry))),
  ];
  const cases = entries.map((entry, index) => async () => {
    const source = `${file}: ${list}[${index}]`;
    const given = validated(Eval, entry, source);
    const named = { ...given, skill_name: given.skill_name ?? SkillName.parse(skillName) };
    return loadEval(named, { index, file, source }, skills, ignoredKeys);
  });
  return { cases, ignoredKeys };
}

function unknownKeysOf(entry: Record<string, unknown>): string[] {
  const inside = (field: string, known: string[]) =>
    [entry[field]]
      .flat()
      .flatMap((one) => (typeof one === "object" && one ? Object.keys(one) : []))
      .filter((key) => !known.includes(key))
      .map((key) => `${field}[].${key}`);
  const hasAssertions = ASSERTIONS.some((field) => sentencesOf(entry[field] as Eval["assertions"]).length > 0);
  return [
    ...Object.keys(entry).filter((key) => !(key in Eval.shape)),
    ...[...ASSERTIONS, "must_not"].flatMap((field) => inside(field, ["text", "description"])),
    ...(Array.isArray(entry.files) ? inside("files", ["path", "name", "source", "content"]) : []),
    ...(hasAssertions && entry.expected_output ? ["expected_output (beside assertions)"] : []),
  ];
}

async function loadEval(
  entry: Eval,
  { index, file, source }: { index: number; file: string; source: string },
  skills: SkillFinder,
  ignoredKeys: string[],
): Promise<Case> {
  const task = PROMPTS.map((key) => entry[key]).find((text) => text?.trim());
  if (!task) throw new UserError(`${source}: has no ${PROMPTS.map((key) => `"${key}"`).join(" or ")}.`);
  const own = await skills.ownerOf(file, [entry.skill_name, entry.expected_skill]);
  if (own === undefined) {
    const advice = 'Put the file in the skill\'s evals/ folder, or give its "skill_name".';
    throw new UserError(
      `${source}: ${entry.skill_name ? `the skill "${entry.skill_name}"` : "its skill"} was not found. ${advice}`,
    );
  }
  // An eval may expect that a neighbour fires in place of this skill.
  const expected = entry.expected_skill ? await skills.named(entry.expected_skill, file) : undefined;
  const isOther = expected ? expected.name !== own.name : isNameOfOther(entry.expected_skill, own);
  const rival = isOther ? expected : undefined;
  if (isOther && !rival)
    ignoredKeys.push(`expected_skill "${entry.expected_skill}" (not found; "${own.name}" must not fire)`);
  const fired =
    entry.expected_skill === undefined
      ? entry.should_trigger
      : !isOther && (entry.should_trigger ?? entry.expected_skill !== null);
  const triggers = [
    ...(typeof fired === "boolean"
      ? [{ id: "trigger", grader: "skill", configuration: { name: own.name, fired } }]
      : []),
    ...(rival ? [{ id: "expected-skill", grader: "skill", configuration: { name: rival.name } }] : []),
  ];
  const judged = semanticChecks(entry);
  const mounts = blaming(`${source}: files`, () =>
    inputsOf(entry, [own.folder, dirname(realPath(file))], realPath(file)),
  );
  const unnamed = mounts.map(({ path }) => path).filter((path) => !task.includes(path));
  const kind = isEvalsFile(file) ? "" : `${parse(file).name}-`;
  const declared = {
    id: `${entry.skill_name ?? own.name}-${kind}${entry.id ?? entry.name ?? index + 1}`
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, 200),
    prompt: unnamed.length === 0 ? task : `${task}\n\nInput files: ${unnamed.join(", ")}`,
    skills: [own.folder, ...(rival ? [rival.folder] : [])],
    checks: [...triggers, ...judged],
    maxTurns: triggers.length > 0 && judged.length === 0 ? TRIGGER_TURNS : undefined,
  };
  const loaded = await loadCase(declared, { source, folder: own.folder, answers: realPath(file) });
  return { ...loaded, mounts: mounts.flatMap(({ files }) => files) };
}

/** People also write a skill's name in capitals, or as it is called: `/name`, `$name` or `plugin:name`. */
function isNameOfOther(written: string | null | undefined, { name, folder }: FoundSkill): boolean {
  const bare = (text: string) => text.replace(/^.*[/$:]/, "").toLowerCase();
  return typeof written === "string" && ![name, basename(folder)].map(bare).includes(bare(written));
}

function sentencesOf(given: Eval["assertions"]): string[] {
  const texts = [given ?? []]
    .flat()
    .map((one) => (typeof one === "string" ? one : String(one?.text || one?.description)));
  return texts.filter((text) => text.trim() !== "");
}

function semanticChecks(entry: Eval): object[] {
  const numbered = (name: string, sentences: string[]) =>
    sentences.map((text, index) => [`${name}-${index + 1}`, text]);
  const described = (id: string, opening: string, value: unknown) => {
    const text = typeof value === "string" ? value.trim() : JSON.stringify(value ?? undefined);
    return text ? [[id, `${opening}: ${text}`]] : [];
  };
  const assertions = ASSERTIONS.flatMap((field) => sentencesOf(entry[field]));
  return [
    ...numbered("assertion", assertions),
    ...numbered(
      "must-not",
      sentencesOf(entry.must_not).map((text) => `The agent avoided this, which it must not do: ${text}`),
    ),
    ...described("ground-truth", "The result agrees with this reference", entry.ground_truth),
    ...described(
      "expected-output",
      "The result is as described",
      assertions.length > 0 ? undefined : entry.expected_output,
    ),
  ].map(([id, proposition]) => ({ id, grader: "semantic", configuration: { proposition, withFiles: true } }));
}

/** Each input as the prompt names it, with its files. One on disk is looked for in each of `folders`. */
function inputsOf({ files }: Eval, folders: string[], evalsFile: string): { path: string; files: WorkspaceFile[] }[] {
  const listed = Array.isArray(files)
    ? files
    : Object.entries(files ?? {}).map(([path, content]) => ({ path, content }));
  const tidy = (path: string) => normalize(path.replaceAll("\\", "/")).replace(/\/$/, "");
  return listed.map((given: z.infer<typeof InputFile>) => {
    const {
      name,
      source,
      path: written = name ?? source,
      content,
    } = typeof given === "string" ? { path: given } : given;
    if (written === undefined) throw new Error('each needs a "path".');
    const [path, from] = [tidy(written), tidy(source ?? written)];
    const folder = folders.find((one) => existsSync(join(one, from))) ?? folders[0] ?? "";
    const found = content === undefined ? readFolder(folder, evalsFile, from) : [{ path: from, content }];
    validated(RelativePath, path, path);
    return { path, files: found.map((file) => ({ ...file, path: path + file.path.slice(from.length) })) };
  });
}
