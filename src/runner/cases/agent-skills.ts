// Reads a skill's `evals/evals.json`, the Agent Skills convention, as cases.
import { existsSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import * as z from "zod/mini";
import { validated } from "../../formats/validate.ts";
import { realPath } from "../paths.ts";
import { readFolder } from "./bundles.ts";
import { type Case, Id } from "./case-format.ts";
import { loadCase } from "./load-case.ts";
import { blaming } from "./read-document.ts";

const Sentences = z.nullish(z.array(z.string().check(z.regex(/\S/, "must not be blank."))));

// Not strict: the convention belongs to others, and their tools add fields.
const Eval = z.object({
  id: z.union([z.number(), z.string()]),
  prompt: z.string(),
  expected_output: z.nullish(z.string()),
  files: z.nullish(z.array(z.string())),
  assertions: Sentences,
  /** The name that Anthropic's skill-creator uses for `assertions`. */
  expectations: Sentences,
});
const EvalsFile = z.object({ skill_name: Id, evals: z.array(Eval) });

/** The evals of the skill in `folder`, if it is a skill that has some. */
export function evalsFileOf(folder: string): string | undefined {
  const file = join(folder, "evals", "evals.json");
  return existsSync(join(folder, "SKILL.md")) && existsSync(file) ? file : undefined;
}

export function isEvalsFile(file: string): boolean {
  return evalsFileOf(dirname(dirname(file))) === file;
}

export function loadSkillEvals(document: unknown, file: string): Promise<Case[]> {
  const { skill_name, evals } = validated(EvalsFile, document, file);
  return Promise.all(evals.map((entry, index) => loadEval(entry, skill_name, file, `${file}: evals[${index}]`)));
}

async function loadEval(entry: z.infer<typeof Eval>, skillName: string, file: string, source: string): Promise<Case> {
  const folder = realPath(dirname(dirname(file)));
  const inputs = (entry.files ?? []).map((path) => normalize(path.replaceAll("\\", "/")));
  const unnamed = inputs.filter((path) => !entry.prompt.includes(path));
  const prompt = unnamed.length === 0 ? entry.prompt : `${entry.prompt}\n\nInput files: ${unnamed.join(", ")}`;
  const declared = { id: `${skillName}-${entry.id}`, prompt, skills: ["."], checks: checksOf(entry) };
  const loaded = await loadCase(declared, { source, folder });
  return blaming(`${source}: files`, () => ({
    ...loaded,
    mounts: inputs.flatMap((path) => readFolder(folder, realPath(file), path)),
  }));
}

function checksOf({ assertions, expectations, expected_output }: z.infer<typeof Eval>): object[] {
  const check = (id: string, proposition: string) => ({
    id,
    grader: "semantic",
    configuration: { proposition, withFiles: true },
  });
  const sentences = [...(assertions ?? []), ...(expectations ?? [])];
  if (sentences.length > 0) return sentences.map((sentence, index) => check(`assertion-${index + 1}`, sentence));
  return expected_output?.trim() ? [check("expected-output", `The result is as described: ${expected_output}`)] : [];
}
