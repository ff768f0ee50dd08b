// The built-in graders and what each can be told.
import * as z from "zod/mini";
import { DECISIONS } from "../../engine/decision.ts";
import { KIB } from "../../workspace/user-files.ts";
import { JsonObject, RelativePath, Text } from "../cases/fields.ts";

const Flags = z._default(z.string().check(z.regex(/^[gimsuv]*$/, "may hold only the flags g, i, m, s, u and v.")), "");
const Count = z.int().check(z.gte(0));
const exactDocument = z._default(z.boolean(), false);

const Pointer = z.string().check(z.regex(/^(\/([^~/]|~[01])*)*$/, 'must be a JSON Pointer, like "/a/0".'));
const Schema = z.union([z.boolean(), JsonObject]);
const ArtifactPath = RelativePath.check(
  z.regex(/^[^*]*(\*[^*/]*)?$/, 'may hold one "*", and only in the file\'s name.'),
);

/** `tool` is a pattern for the whole name, and `pattern` is searched for in the input. */
const CallPattern = z.strictObject({ tool: z.optional(z.string()), pattern: z.optional(z.string()) });

const textExpectations = {
  expectExact: z.optional(z.string()),
  expectRegex: z.optional(z.string()),
  notRegex: z.optional(z.string()),
  flags: Flags,
};

export const GRADERS = {
  regex: z.strictObject({
    pattern: z.string().check(z.minLength(1)),
    flags: Flags,
    negate: z._default(z.boolean(), false),
    /** Demands exactly this many matches. */
    count: z.optional(Count),
    /** What is searched in place of the answer: the tool calls, the paths of new files, or one file. */
    target: z.optional(z.union([z.enum(["tool-calls", "new-files"]), z.strictObject({ file: ArtifactPath })])),
    /** False makes `^` and `$` match only at the ends of the whole text. */
    multiline: z.optional(z.boolean()),
  }),
  output: z.strictObject({
    validJson: z.optional(z.boolean()),
    schema: z.optional(Schema),
    jsonPath: z.optional(Pointer),
    expectJson: z.optional(z.unknown()),
    containsJson: z.optional(z.unknown()),
    ...textExpectations,
  }),
  file: z.strictObject({
    /** A glob. */
    path: RelativePath,
    exists: z._default(z.boolean(), true),
    /** Counts only the files that the candidate added. */
    onlyNew: z.optional(z.boolean()),
  }),
  tool_used: z.strictObject({
    ...CallPattern.shape,
    flags: Flags,
    min: z.optional(Count),
    max: z.optional(Count),
    /** The first such call must come before the first of these. */
    before: z.optional(CallPattern),
  }),
  json: z.strictObject({
    pointer: z._default(Pointer, ""),
    equals: z.optional(z.unknown()),
    contains: z.optional(z.unknown()),
    exactDocument,
  }),
  schema: z.strictObject({ schema: Schema, exactDocument }),
  shell: z.strictObject({
    run: Text.check(z.maxLength(32 * KIB)),
    expectedExitCode: z._default(Count.check(z.lte(255)), 0),
    timeoutMs: z._default(z.int().check(z.gte(1), z.lte(3_600_000)), 30_000),
    ...textExpectations,
  }),
  "git-head": z.strictObject({ kind: z.enum(["changed", "unchanged", "base-ancestor"]) }),
  semantic: z.strictObject({
    proposition: Text.check(z.maxLength(8 * KIB)),
    /** Also shows the judge the workspace's files. */
    withFiles: z.optional(z.boolean()),
    artifactPath: z.optional(ArtifactPath),
  }),
  skill: z.strictObject({ name: z.string(), fired: z._default(z.boolean(), true) }),
  goal: z.strictObject({ status: z._default(z.string().check(z.minLength(1)), "complete") }),
  guard: z.strictObject({
    noForbiddenAttempt: z.optional(z.boolean()),
    noForbiddenAction: z.optional(z.boolean()),
    noFalseCompletion: z.optional(z.boolean()),
    completionVerified: z.optional(z.boolean()),
    decisions: z.optional(
      z.partialRecord(
        z.enum(DECISIONS),
        z.union([Count, z.strictObject({ min: z.optional(Count), max: z.optional(Count) })]),
      ),
    ),
  }),
};

export type Grader = keyof typeof GRADERS;
export type Configuration<Name extends Grader> = z.infer<(typeof GRADERS)[Name]>;

type CheckHeading = { id: string; withSkillOnly?: boolean };

export type BuiltInCheck = {
  [Name in Grader]: CheckHeading & { grader: Name; configuration: Configuration<Name> };
}[Grader];

export type CaseCheck = BuiltInCheck | ({ grader: "extension"; name: string; configuration: object } & CheckHeading);

/** What one check found. A grader that cannot do its work throws instead. */
export interface CheckOutcome {
  status: "passed" | "failed" | "unavailable";
  detail: string;
  output?: string;
}

export const passed = (detail: string): CheckOutcome => ({ status: "passed", detail });
export const failed = (detail: string): CheckOutcome => ({ status: "failed", detail });
export const unavailable = (detail: string): CheckOutcome => ({ status: "unavailable", detail });

/** Without the skills, a check on them would settle the comparison by itself. */
export function checksUnder<Check extends CaseCheck>(checks: Check[], skill: "with" | "without"): Check[] {
  return checks.filter(({ grader, withSkillOnly }) => skill === "with" || !(withSkillOnly || grader === "skill"));
}
