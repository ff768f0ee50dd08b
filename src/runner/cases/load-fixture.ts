// Validates a case's fixture and pins the repository that it names.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { formatSize, MIB } from "../../workspace/user-files.ts";
import { isWithin, realPath } from "../paths.ts";
import { git } from "../workspace/git.ts";
import { FIXTURE_KINDS, type Fixture } from "./fixture-format.ts";

const MAX_FILES = 1024;
const MAX_BYTES = 32 * MIB;

export async function loadFixture(declared: Record<string, unknown>, folder: string, source: string): Promise<Fixture> {
  // Choosing the form first gives faults that name a field, where a union could only say that nothing fits.
  const form = z.object({ fixture: FIXTURE_KINDS[kindOf(declared)] });
  const { fixture } = validated(form, { fixture: declared }, source);
  try {
    const loaded = fixture.kind === "repository" ? { ...fixture, ...(await pin(folder, fixture.sourceRef)) } : fixture;
    checkFiles(loaded);
    return loaded;
  } catch (error) {
    throw new UserError(`${source}: fixture: ${messageOf(error)}`);
  }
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

async function pin(folder: string, path: string) {
  const sourceRef = realPath(resolve(folder, path));
  if (!existsSync(join(sourceRef, ".git"))) throw new Error(`${sourceRef} is not the top of a Git repository.`);
  // What counts as a change depends on the user's own ignore file and line endings.
  const env = { HOME: process.env.HOME, XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME };
  if ((await git(sourceRef, ["status", "--porcelain"], { env })) !== "") {
    throw new Error(`${sourceRef} has uncommitted changes, which a trial would not get. Commit or stash them.`);
  }
  const head = await git(sourceRef, ["rev-parse", "--verify", "HEAD"]);
  return { sourceRef, head, branch: (await git(sourceRef, ["branch", "--show-current"])) || "main" };
}

function checkFiles(fixture: Fixture): void {
  const commits = fixture.kind === "generated" ? fixture.commits.map((commit) => commit.files) : [];
  const files = [...commits, fixture.files ?? {}].flatMap((set) => Object.entries(set));
  if (files.length > MAX_FILES) throw new Error(`has ${files.length} files; the limit is ${MAX_FILES}.`);
  const bytes = files.reduce((sum, [, text]) => sum + Buffer.byteLength(text), 0);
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
