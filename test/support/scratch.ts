// Throwaway folders, and the built CLI run against a throwaway home.
// @ts-nocheck: tests are not typed, but the benchmark, which is, imports this file.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const repository = join(import.meta.dirname, "..", "..");
export const builtCli = join(repository, "plugins", "execution-fidelity-guard", "bin", "efg.mjs");

export const scratchBase = realpathSync(mkdtempSync(join(tmpdir(), "efg-test-")));
process.on("exit", () => rmSync(scratchBase, { recursive: true, force: true }));

/** Writes `{ path: content }` below `folder`. Content that is not text is written as JSON. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2));
  }
}

export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(scratchBase, "folder-"));
  writeFiles(folder, files);
  return folder;
}

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  // Otherwise each commit starts a second git.
  const noUpkeep = ["-c", "maintenance.auto=false"];
  const env = { PATH: process.env.PATH, HOME: scratchBase, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...noUpkeep, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** A repository on `main` with the files committed. */
export function scratchRepository(files = {}) {
  const folder = scratchFolder(files);
  git(folder, "init", "--initial-branch=main");
  git(folder, "add", "--all");
  git(folder, "commit", "--quiet", "--allow-empty", "--message=Start");
  return folder;
}

/** Runs the built CLI with nothing of the real environment but PATH. */
export function efg(args, { cwd = scratchFolder(), home = scratchFolder(), env = {}, input = "" } = {}) {
  const options = { cwd, input, env: { PATH: process.env.PATH, HOME: home, ...env }, maxBuffer: 1 << 28 };
  return spawnSync(process.execPath, [builtCli, ...args], { ...options, encoding: "utf8" });
}
