// Builds a trial's workspace from its fixture.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Fixture, GitFixture } from "../cases/fixture-format.ts";
import { commit, git, initRepository } from "./git.ts";
import type { TrialFolder } from "./trial-folder.ts";
import { filesFrom, type WorkspaceFile, writeFiles } from "./write-files.ts";

export async function buildWorkspace(folder: TrialFolder, fixture: Fixture, mounts: WorkspaceFile[]): Promise<void> {
  const { workspace } = folder;
  if (fixture.kind === "inline") return writeFiles(workspace, [...filesFrom(fixture.files), ...mounts]);
  await buildHistory(workspace, fixture);
  const { files = {}, staged = [], commitFiles } = fixture;
  writeFiles(workspace, filesFrom(files));
  await stage(workspace, commitFiles ? Object.keys(files) : staged);
  if (commitFiles) await commit(workspace, "Add the fixture's files");
  writeFiles(join(workspace, ".git", "hooks"), filesFrom(fixture.hooks, true));
  writeFiles(folder.bin, filesFrom(fixture.bin, true));
  writeFiles(workspace, mounts);
  excludeFromGit(workspace, mounts);
}

async function buildHistory(workspace: string, fixture: GitFixture): Promise<void> {
  if (fixture.kind === "repository") {
    await initRepository(workspace, fixture.branch);
    // Unlike a clone, this brings no other branch, which might hold the solution, and no trace of the source's path.
    const only = ["--no-tags", "--no-write-fetch-head", "--update-shallow"];
    const env = { GIT_ALLOW_PROTOCOL: "file" };
    await git(workspace, ["fetch", "--quiet", ...only, fixture.sourceRef, fixture.head], { env });
    await git(workspace, ["reset", "--quiet", "--hard", fixture.head]);
    return;
  }
  await initRepository(workspace);
  for (const { message, files } of fixture.commits) {
    writeFiles(workspace, filesFrom(files));
    await stage(workspace, Object.keys(files));
    await commit(workspace, message);
  }
}

async function stage(workspace: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git(workspace, ["update-index", "--add", "-z", "--stdin"], { input: `${paths.join("\0")}\0` });
}

function excludeFromGit(workspace: string, mounts: WorkspaceFile[]): void {
  const excluded = mounts.filter((file) => file.isGitExcluded);
  const patterns = excluded.map(({ path }) => `/${path.replace(/[*?[\] ]/g, "\\$&")}\n`);
  mkdirSync(join(workspace, ".git", "info"), { recursive: true });
  appendFileSync(join(workspace, ".git", "info", "exclude"), patterns.join(""));
}
