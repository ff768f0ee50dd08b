// A case: one task for the candidate, and the checks that grade it.
import * as z from "zod/mini";
import type { CaseCheck } from "../checks/check-format.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import type { Bundle } from "./bundles.ts";
import type { Fixture } from "./fixture.ts";

export const Id = z
  .string()
  .check(z.regex(/^\S(.*\S)?$/, "must be one line of text, with no space at either end."), z.maxLength(256));
export const JsonObject = z.record(z.string(), z.unknown());
const Text = z.string().check(z.regex(/\S/, "must not be blank."));

/** Fixtures and the graders' configurations are checked in a second step, once their kind is known. */
export const CaseFile = z.strictObject({
  $schema: z.optional(z.string()),
  id: Id,
  description: z.optional(z.string()),
  prompt: Text,
  followUpPrompt: z.optional(Text),
  /** A fixture, or the path of one relative to the case file. */
  fixture: z._default(z.union([Text, JsonObject]), { files: {} }),
  /** Shell commands that finish the workspace. They are trusted: no sandbox. */
  setup: z._default(z.array(Text), []),
  /** A contract, or the path of one relative to the case file. */
  contract: z.optional(z.union([Text, JsonObject])),
  /** Folders, relative to the case file. */
  skills: z.optional(z.array(Text)),
  plugins: z.optional(z.array(Text)),
  checks: z._default(z.array(z.strictObject({ id: Id, grader: Id, configuration: z._default(JsonObject, {}) })), []),
  requiredEvidence: z._default(z.array(Id), []),
  extensionData: z.optional(z.unknown()),
});
export type CaseFile = z.infer<typeof CaseFile>;

/** A case that has been validated, with everything that it names read from disk. */
export interface Case {
  id: string;
  /** The case as it was written. */
  declared: CaseFile;
  prompt: string;
  followUpPrompt?: string;
  fixture: Fixture;
  setup: SetupCommand[];
  /** Written into the workspace after the fixture, under every condition. */
  mounts: WorkspaceFile[];
  /** Skills and plugins, there only under the condition "with skill". */
  bundles: Bundle[];
  hasContract: boolean;
  checks: CaseCheck[];
  requiredEvidence: string[];
  /** Files and folders that the case came from, which no trial may read. */
  sources: string[];
}

export interface SetupCommand {
  argv: string[];
  env?: Record<string, string>;
}
