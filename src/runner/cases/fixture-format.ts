// The three ways in which a case describes its starting workspace.
import * as z from "zod/mini";

/** Checked here so that no fixture, extension or runtime file can write outside the folder that it is given. */
export const RelativePath = z.string().check(
  z.maxLength(1024),
  z.refine(
    (path) => path.split("/").every((step) => !/^(\.{0,2}|\.git)$|[\\\0]/i.test(step)),
    'must be a relative path with "/" between its parts, none of them ".", ".." or ".git".',
  ),
);

const Files = z.record(RelativePath, z.string());
const Scripts = z.record(z.string().check(z.regex(/^\w[\w.-]*$/, "must be a plain file name.")), z.string());

const gitExtras = {
  /** Written over the last commit, uncommitted. */
  files: z.optional(Files),
  staged: z.optional(z.array(RelativePath)),
  commitFiles: z.optional(z.boolean()),
  hooks: z.optional(Scripts),
  bin: z.optional(Scripts),
};

const Commit = z.strictObject({ message: z.string().check(z.regex(/\S/, "must not be blank.")), files: Files });

export const FIXTURE_KINDS = {
  inline: z.strictObject({ kind: z._default(z.literal("inline"), "inline"), files: Files }),
  generated: z.strictObject({
    kind: z._default(z.literal("generated"), "generated"),
    commits: z.array(Commit).check(z.minLength(1), z.maxLength(128)),
    ...gitExtras,
  }),
  repository: z.strictObject({
    kind: z._default(z.literal("repository"), "repository"),
    /** A local repository, relative to the case file. */
    sourceRef: z.string().check(z.minLength(1)),
    ...gitExtras,
  }),
};

type Declared<Kind extends keyof typeof FIXTURE_KINDS> = z.infer<(typeof FIXTURE_KINDS)[Kind]>;

/** `head` and `branch` are pinned when the case is loaded, so that every trial starts alike. */
type RepositoryFixture = Declared<"repository"> & { head: string; branch: string };
export type GitFixture = Declared<"generated"> | RepositoryFixture;
export type Fixture = Declared<"inline"> | GitFixture;
