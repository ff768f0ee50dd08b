// The three ways in which a case describes its starting workspace, and their validation.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { sum } from "../../formats/lists.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { formatSize, MIB } from "../../workspace/user-files.ts";
import { isWithin, realPath } from "../paths.ts";
import { git } from "../workspace/git.ts";
import { RelativePath, Text } from "./fields.ts";
import { blaming } from "./read-document.ts";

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

const Commit = z.strictObject({ message: Text, files: Files });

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
    /** The commit to start from, in place of a clean HEAD. */
    commit: z.optional(z.string().check(z.regex(/^[^-\s]\S*$/, "must name a commit."))),
    ...gitExtras,
  }),
};

type Declared<Kind extends keyof typeof FIXTURE_KINDS> = z.infer<(typeof FIXTURE_KINDS)[Kind]>;

/** `head` and `branch` are pinned when the case is loaded, so that every trial starts alike. */
type RepositoryFixture = Declared<"repository"> & { head: string; branch: string };
export type GitFixture = Declared<"generated"> | RepositoryFixture;
export type Fixture = Declared<"inline"> | GitFixture;

const MAX_FILES = 1024;
const MAX_BYTES = 32 * MIB;

export async function loadFixture(declared: Record<string, unknown>, folder: string, source: string): Promise<Fixture> {
  // Choosing the form first gives faults that name a field, where a union could only say that nothing fits.
  const form = z.object({ fixture: FIXTURE_KINDS[kindOf(declared)] });
  const { fixture } = validated(form, { fixture: declared }, source);
  return blaming(`${source}: fixture`, async () => {
    const loaded = fixture.kind === "repository" ? { ...fixture, ...(await pin(folder, fixture)) } : fixture;
    checkFiles(loaded);
    return loaded;
  });
}

/** A trial gets the repository's whole history, so a case that was ever committed there would show its checks. */
export async function refuseCaseInFixture(fixture: Fixture, caseFile: string): Promise<void> {
  const file = realPath(caseFile);
  if (fixture.kind !== "repository" || !isWithin(file, fixture.sourceRef)) return;
  if ((await git(fixture.sourceRef, ["rev-list", "--max-count=1", fixture.head, "--", file])) === "") return;
  const advice = "Keep the case outside that repository, or in a folder that it ignores.";
  throw new UserError(`${caseFile}: is committed in its own fixture, so a candidate could read its checks. ${advice}`);
}

function kindOf(declared: Record<string, unknown>): keyof typeof FIXTURE_KINDS {
  if (declared.kind === "generated" || "commits" in declared) return "generated";
  return declared.kind === "repository" || "sourceRef" in declared ? "repository" : "inline";
}

async function pin(folder: string, { sourceRef: path, commit }: Declared<"repository">) {
  const sourceRef = realPath(resolve(folder, path));
  if (!existsSync(join(sourceRef, ".git"))) throw new Error(`${sourceRef} is not the top of a Git repository.`);
  // What counts as a change depends on the user's own ignore file and line endings.
  const env = { HOME: process.env.HOME, XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME };
  if (commit === undefined && (await git(sourceRef, ["status", "--porcelain"], { env })) !== "") {
    throw new Error(`${sourceRef} has uncommitted changes, which a trial would not get. Commit or stash them.`);
  }
  const head = await git(sourceRef, ["rev-parse", "--verify", `${commit ?? "HEAD"}^{commit}`]);
  return { sourceRef, head, branch: (await git(sourceRef, ["branch", "--show-current"])) || "main" };
}

function checkFiles(fixture: Fixture): void {
  const commits = fixture.kind === "generated" ? fixture.commits.map((commit) => commit.files) : [];
  const files = [...commits, fixture.files ?? {}].flatMap((set) => Object.entries(set));
  if (files.length > MAX_FILES) throw new Error(`has ${files.length} files; the limit is ${MAX_FILES}.`);
  const bytes = sum(files.map(([, text]) => Buffer.byteLength(text)));
  if (bytes > MAX_BYTES) throw new Error(`is larger than the limit of ${formatSize(MAX_BYTES)}.`);
  checkCollisions(files.map(([path]) => path));
  const unknown = fixture.kind !== "inline" && fixture.staged?.find((path) => fixture.files?.[path] === undefined);
  if (unknown) throw new Error(`"${unknown}" is in "staged" but not in "files".`);
}

/** A fixture must give the same workspace on a file system that ignores letter case. */
function checkCollisions(paths: string[]): void {
  const seen = new Map<string, string>();
  for (const entry of paths.flatMap(withFolders)) {
    const key = entry.replace(/\/$/, "").normalize().toLowerCase();
    const earlier = seen.get(key) ?? entry;
    if (earlier !== entry) throw new Error(`"${earlier}" and "${entry}" collide. Rename one.`);
    seen.set(key, entry);
  }
}

function withFolders(path: string): string[] {
  return [...[...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index + 1)), path];
}
