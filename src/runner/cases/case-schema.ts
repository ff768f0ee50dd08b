// A case with its fixtures and graders spelt out, for editors. Loading checks the same parts one at a time.
import * as z from "zod/mini";
import { GRADERS } from "../checks/check-format.ts";
import { CaseFile, Id } from "./case-format.ts";
import { FIXTURE_KINDS } from "./fixture-format.ts";

const checks = Object.entries(GRADERS).map(([grader, configuration]) =>
  z.strictObject({ id: Id, grader: z.literal(grader), configuration: z.optional(configuration) }),
);

const OneCase = z.extend(CaseFile, {
  fixture: z.optional(z.union([z.string(), ...Object.values(FIXTURE_KINDS)])),
  checks: z.optional(z.array(z.union(checks))),
});

export const CaseSchema = z.union([OneCase, z.array(OneCase)]);
