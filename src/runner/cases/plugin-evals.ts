// Reads a case of a host's own `plugin eval` command: a folder with case.yaml, or with prompt.md and graders/*.md.

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { PLUGIN_MANIFESTS } from "../../hosts/headless/candidates.ts";
import { MIB, readText } from "../../workspace/user-files.ts";
import { compilePattern } from "../checks/patterns.ts";
import { foldersUpFrom, isFolder, realPath } from "../paths.ts";
import type { Imported } from "./agent-skills.ts";
import { type Bundle, loadBundle, readFolder, splitFrontMatter } from "./bundles.ts";
import { loadCase } from "./load-case.ts";
import { blaming, MAX_DOCUMENT_BYTES, readDocument } from "./read-document.ts";

/** The default of the host's own runner. */
const DEFAULT_TURNS = 10;

const Source = z.union([
  z.enum(["last_message", "trace", "files"]),
  z.object({ source: z.literal("file"), path: z.string() }),
]);
const Call = z.object({ tool: z.string(), input_match: z.optional(z.string()) });
const grader = <Type extends string, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), name: z.string(), arm: z.optional(z.enum(["with-only", "both"])), ...shape });

const Grader = z.discriminatedUnion("type", [
  grader("regex", {
    pattern: z.string(),
    flags: z.optional(z.string()),
    match: z._default(
      z.string().check(z.regex(/^(contains|not_contains|count:\d+)$/, "must be contains, not_contains or count:N.")),
      "contains",
    ),
    target: z._default(Source, "last_message"),
  }),
  grader("tool_used", { ...Call.shape, min: z.optional(z.int()), max: z.optional(z.int()) }),
  grader("tool_order", { before: z.union([z.string(), Call]), after: z.union([z.string(), Call]) }),
  grader("file_exists", { path: z.string(), exists: z.optional(z.boolean()) }),
  grader("llm", { criteria: z.string(), focus: z._default(Source, "last_message") }),
]);
type Grader = z.infer<typeof Grader>;

/** With `context` and `execution` spread out, as the front matter of prompt.md has them. */
const Fields = z.object({
  schema_version: z.optional(z.unknown()),
  name: z.optional(z.string()),
  description: z.optional(z.string()),
  plugins: z.optional(z.array(z.string())),
  prompt: z.string(),
  max_turns: z._default(z.int(), DEFAULT_TURNS),
  timeout_seconds: z.optional(z.number()),
  scaffold_script: z.optional(z.string()),
  add_dirs: z._default(z.array(z.string()), []),
  graders: z.array(Grader),
});

export function isPluginEval(folder: string): boolean {
  const yaml = join(folder, "case.yaml");
  if (existsSync(yaml)) return /^schema_version:/m.test(readText(yaml, MAX_DOCUMENT_BYTES));
  return existsSync(join(folder, "prompt.md")) && isFolder(join(folder, "graders"));
}

export async function importPluginEval(path: string): Promise<Imported> {
  const folder = realPath(path);
  const written = await readFields(folder);
  if (written.history_file)
    throw new UserError(`${folder}: history_file is not supported: a trial starts a new session.`);
  const unsupported = written.graders.find(
    ({ type }) => !Grader.def.options.some(({ shape }) => shape.type.safeParse(type).success),
  );
  if (unsupported) throw new UserError(`${folder}: graders of the type "${unsupported.type}" are not supported.`);
  const fields = validated(Fields, written, folder);
  const ignoredKeys = [
    ...Object.keys(written).filter((key) => !(key in Fields.shape)),
    ...written.graders
      .flatMap((one, index) => Object.keys(one).filter((key) => !(key in (fields.graders[index] ?? {}))))
      .map((key) => `graders[].${key}`),
    ...([folder, dirname(folder)].some((one) => isFolder(join(one, "mocks"))) ? ["mocks/"] : []),
  ];
  return { cases: [() => loadFields(fields, folder)], ignoredKeys };
}

async function readFields(folder: string): Promise<Record<string, unknown> & { graders: Record<string, unknown>[] }> {
  const page = (file: string) => splitFrontMatter(readText(file, MIB));
  const yaml = join(folder, "case.yaml");
  const promptFile = join(folder, "prompt.md");
  const graderFolder = join(folder, "graders");
  const { context, execution, graders = [], ...top } = Object(existsSync(yaml) ? await readDocument(yaml) : {});
  const prompt = existsSync(promptFile) ? await page(promptFile) : undefined;
  const names = isFolder(graderFolder)
    ? readdirSync(graderFolder)
        .filter((name) => name.endsWith(".md"))
        .sort()
    : [];
  const pages = names.map(async (name) => {
    const { fields, body } = await page(join(graderFolder, name));
    const text = body.trim() && { [fields.type === "regex" ? "pattern" : "criteria"]: body.trim() };
    return { name: basename(name, ".md"), ...text, ...fields };
  });
  const all = [...[graders].flat().map(Object), ...(await Promise.all(pages))];
  return {
    ...top,
    ...context,
    ...execution,
    ...prompt?.fields,
    ...(prompt && { prompt: prompt.body.trim() }),
    graders: all,
  };
}

async function loadFields(fields: z.infer<typeof Fields>, folder: string) {
  const has = (names: string[]) => (one: string) => names.some((name) => existsSync(join(one, name)));
  const owner = foldersUpFrom(folder).find(has([...PLUGIN_MANIFESTS, "SKILL.md"]));
  const tested = fields.plugins?.map((path) => resolve(folder, path)) ?? (owner ? [owner] : []);
  const plugins = tested.filter(has(PLUGIN_MANIFESTS));
  // The whole folder of evals stays behind, whatever it is called.
  const answers = owner && owner !== folder ? join(owner, relative(owner, folder).split("/")[0] ?? "") : undefined;
  const origin = { source: folder, folder, answers };
  const bundles = await Promise.all(
    tested.map((path) => loadBundle(plugins.includes(path) ? "plugin" : "skill", path, origin)),
  );
  const declared = {
    id: fields.name ?? basename(folder),
    description: fields.description,
    prompt: fields.prompt,
    plugins,
    skills: tested.filter((path) => !plugins.includes(path)),
    checks: fields.graders.map((one) => ({ id: one.name, ...checkFor(one, bundles) })),
    maxTurns: fields.max_turns,
    timeoutMs: fields.timeout_seconds && Math.round(fields.timeout_seconds * 1000),
  };
  const script = fields.scaffold_script && resolve(folder, fields.scaffold_script);
  if (script && !existsSync(script)) throw new UserError(`${folder}: scaffold_script: ${script} does not exist.`);
  return {
    ...(await loadCase(declared, origin)),
    mounts: blaming(`${folder}: add_dirs`, () => fields.add_dirs.flatMap((path) => readFolder(folder, "", join(path)))),
    // The host's own runner asks before it runs a scaffold script. We do not ask, so it runs in the sandbox.
    setup: script ? [{ argv: ["/bin/bash", script], confinedTo: folder }] : [],
  };
}

function checkFor(given: Grader, bundles: Bundle[]): object {
  const callOf = (call: string | z.infer<typeof Call>) =>
    typeof call === "string" ? { tool: call } : { tool: call.tool, pattern: call.input_match };
  const isOnSkill = given.type === "tool_used" && given.tool === "Skill";
  const as = (name: string, configuration: object) => {
    const withSkillOnly = given.arm === "with-only" || (isOnSkill && given.arm === undefined);
    return { grader: name, configuration, withSkillOnly: withSkillOnly || undefined };
  };
  switch (given.type) {
    case "regex": {
      const { pattern, flags = "", match, target } = given;
      const targets = { last_message: undefined, trace: "tool-calls", files: "new-files" };
      const count = match.startsWith("count:") ? Number(match.slice("count:".length)) : undefined;
      const where = typeof target === "string" ? targets[target] : { file: target.path };
      return as("regex", {
        pattern,
        flags,
        negate: match === "not_contains",
        count,
        target: where,
        multiline: flags.includes("m"),
      });
    }
    case "tool_used": {
      const { min, max, input_match = "" } = given;
      const isMeant = ({ name }: { name: string }) => compilePattern(input_match).test(JSON.stringify({ skill: name }));
      const [skill, other] = isOnSkill
        ? blaming(given.name, () => bundles.flatMap(({ skills }) => skills).filter(isMeant))
        : [];
      // Not every host has a Skill tool, so "was this skill called?" becomes a `skill` check, which works on all.
      const asksIfFired =
        skill && !other && given.arm !== "both" && (max === 0 || (max === undefined && (min ?? 1) === 1));
      return asksIfFired
        ? as("skill", { name: skill.name, fired: max !== 0 })
        : as("tool_used", { ...callOf(given), min, max });
    }
    case "tool_order":
      return as("tool_used", { ...callOf(given.before), before: callOf(given.after) });
    case "file_exists":
      return as("file", { path: given.path, exists: given.exists, onlyNew: true });
    case "llm": {
      const { criteria: proposition, focus } = given;
      return as(
        "semantic",
        typeof focus === "string"
          ? { proposition, withFiles: focus === "files" }
          : { proposition, artifactPath: focus.path },
      );
    }
  }
}
