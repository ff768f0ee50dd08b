// A case: one task for the candidate, and the checks that grade it.

import * as z from "zod/mini";
import type { CaseCheck } from "../checks/check-format.ts";
import type { WorkspaceFile } from "../workspace/folder.ts";
import type { Bundle } from "./bundles.ts";
import { Id, JsonObject, Text, TimeLimit } from "./fields.ts";
import type { Fixture } from "./fixture.ts";

const HostName = z
  .string()
  .check(
    z.regex(
      /^(\*\.)?[a-z\d]([a-z\d.-]*[a-z\d])?$/,
      'must be a host in lower case, like "example.com" or "*.example.com".',
    ),
  );

const McpServer = z.union([
  z.strictObject({
    command: Text,
    args: z._default(z.array(z.string()), []),
    env: z.optional(z.record(z.string(), z.string())),
    /** The server's own files, relative to the case file. It starts in a copy of them. */
    folder: z.optional(Text),
  }),
  z.strictObject({ url: z.url("must be an address.") }),
]);

const DeclaredCheck = z.strictObject({
  id: Id,
  grader: Id,
  configuration: z._default(JsonObject, {}),
  /** Leaves the check out under `--skill without`. */
  withSkillOnly: z.optional(z.boolean()),
});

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
  checks: z._default(z.array(DeclaredCheck), []),
  networkHosts: z.optional(z.array(HostName)),
  mcpServers: z.optional(z.record(z.string().check(z.regex(/^[\w-]+$/, "must be a plain name.")), McpServer)),
  maxTurns: z.optional(z.int().check(z.gte(1))),
  timeoutMs: z.optional(TimeLimit),
  requiredEvidence: z._default(z.array(Id), []),
  extensionData: z.optional(z.unknown()),
});
export type CaseFile = z.infer<typeof CaseFile>;

/** A case that has been validated, with everything that it names read from disk. */
export interface Case
  extends Pick<CaseFile, "id" | "prompt" | "followUpPrompt" | "requiredEvidence" | "maxTurns" | "timeoutMs"> {
  /** The case as it was written. */
  declared: CaseFile;
  fixture: Fixture;
  setup: SetupCommand[];
  /** Written into the workspace after the fixture, under every condition. */
  mounts: WorkspaceFile[];
  /** Skills and plugins, there only under the condition "with skill". */
  bundles: Bundle[];
  hasContract: boolean;
  checks: CaseCheck[];
  networkHosts: string[];
  mcpServers: Record<string, z.infer<typeof McpServer> & { files?: WorkspaceFile[] }>;
  /** Set on evals imported from other tools: one with no checks is reported as unavailable, and does not exit 0. */
  needsVerdict?: boolean;
  /** Files and folders that the case came from, which no trial may read. */
  sources: string[];
}

export interface SetupCommand {
  argv: string[];
  env?: Record<string, string>;
  /** Runs it in the sandbox, from where it may also read this folder. */
  confinedTo?: string;
}
