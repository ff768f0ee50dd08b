// Builds HEAD and commits the marketplace that hosts install from to a branch. It pushes nothing.
// All work happens in a temporary folder, so the working tree and the index stay as they are.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GUARD, TOOLS } from "../src/bundles.ts";
import { UserError } from "../src/formats/user-error.ts";
import { HOSTS } from "../src/hosts/hosts.ts";
import { PLUGIN_NAME } from "../src/hosts/install/installer.ts";

const BRANCH = "marketplace";
const MANIFESTS = HOSTS.map(({ installer }) => `${PLUGIN_NAME}/${installer.manifest}`);

const root = join(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "efg-release-"));

function git(args: string[], env: NodeJS.ProcessEnv = {}): string {
  const options = { cwd: root, env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...env } };
  return execFileSync("git", args, { ...options, encoding: "utf8" }).trim();
}

function runScript(path: string, ...args: string[]): void {
  const { status } = spawnSync(process.execPath, ["--import", "tsx", path, ...args], { cwd: root, stdio: "inherit" });
  if (status !== 0) throw new UserError(`${path} failed.`);
}

const versionIn = (commit: string, file: string): string => JSON.parse(git(["show", `${commit}:${file}`])).version;

function agreedVersion(): string {
  const version = versionIn("HEAD", "package.json");
  for (const file of ["package-lock.json", ...MANIFESTS.map((manifest) => `plugins/${manifest}`)]) {
    const found = versionIn("HEAD", file);
    if (found !== version) throw new UserError(`package.json has version ${version}, but ${file} has ${found}.`);
  }
  return version;
}

/** The release to follow, so that pushing is a fast-forward. A fresh clone has only the remote's branch. */
function lastRelease(): string | undefined {
  const refs = [`refs/heads/${BRANCH}`, `refs/remotes/*/${BRANCH}`];
  return git(["for-each-ref", "--sort=-committerdate", "--count=1", "--format=%(objectname)", ...refs]) || undefined;
}

function buildMarketplace(): string {
  const source = join(scratch, "source");
  git(["clone", "--quiet", "--shared", "--config=advice.detachedHead=false", root, source]);
  symlinkSync(join(root, "node_modules"), join(source, "node_modules"));
  runScript(join(source, "scripts", "build.ts"));
  const marketplace = join(source, "plugins");
  // Only one version of Node can use the cache, and nobody can review it. `efg install` makes one in place.
  for (const { cache } of [GUARD, TOOLS]) rmSync(join(marketplace, PLUGIN_NAME, "lib", cache));
  writeFileSync(join(marketplace, ".gitattributes"), "* -text\n");
  return marketplace;
}

function writeTree(folder: string): string {
  const env = { GIT_INDEX_FILE: join(scratch, "index"), GIT_WORK_TREE: folder };
  git(["add", "--all", "--force"], env);
  return git(["write-tree"], env);
}

function release(): void {
  const changes = git(["status", "--short", "--untracked-files=no"]);
  if (changes !== "") throw new UserError(`A release is built from HEAD. Commit or stash these first:\n${changes}`);
  const version = agreedVersion();
  const parent = lastRelease();
  // Hosts keep a plugin by its version, so they would not fetch another build of the same one.
  if (parent && MANIFESTS.some((manifest) => versionIn(parent, manifest) === version)) {
    throw new UserError(`${version} is already on the branch ${BRANCH}. Raise the version.`);
  }
  const marketplace = buildMarketplace();
  runScript("test/hosts/validate-marketplace.ts", marketplace);
  const message = `Release ${version}\n\nBuilt from ${git(["rev-parse", "HEAD"])}.`;
  const commit = git(["commit-tree", writeTree(marketplace), "-m", message, ...(parent ? ["-p", parent] : [])]);
  git(["branch", "--force", BRANCH, commit]);
  console.log(`${version} is on the branch ${BRANCH}. To publish it: git push origin ${BRANCH}`);
}

try {
  release();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`Nothing was released. ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
