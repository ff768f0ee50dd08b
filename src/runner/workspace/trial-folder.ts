// The throwaway folder in which one trial lives.
import { chmodSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const KEEP_MS = 24 * 60 * 60 * 1000;

export interface TrialFolder {
  root: string;
  workspace: string;
  /** The fixture's programs. Outside the workspace, so that a candidate cannot change what the checks run. */
  bin: string;
  /** The guard's state folder. */
  state: string;
  /** The host's session files, for graders to read. */
  transcripts: string;
}

/** All trials of all runs lie below one folder, so that one rule hides them from each other, later ones included. */
export function trialsRoot(): string {
  const uid = process.getuid?.() ?? 0;
  const root = join(realpathSync(tmpdir()), `efg-trials-${uid}`);
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const stats = lstatSync(root);
  if (!stats.isDirectory() || stats.uid !== uid) throw new Error(`${root} is not yours. Set TMPDIR to another folder.`);
  return root;
}

export function createTrialFolder(): TrialFolder {
  const root = mkdtempSync(join(trialsRoot(), "trial-"));
  const make = (name: string) => mkdirSync(join(root, name), { recursive: true }) as string;
  return {
    root,
    workspace: make("workspace"),
    bin: make("bin"),
    state: make("state"),
    transcripts: make("transcripts"),
  };
}

/** The roles' homes always go, since a host's home may hold a credential. */
export function cleanUp(folder: TrialFolder, keepsWorkspace: boolean): void {
  const parts = readdirSync(folder.root).map((name) => join(folder.root, name));
  const doomed = keepsWorkspace ? parts.filter((part) => part !== folder.workspace) : [folder.root];
  for (const path of doomed) removeTree(path);
}

export async function removeExpiredTrials(): Promise<void> {
  const root = trialsRoot();
  for (const name of readdirSync(root)) {
    const stats = lstatSync(join(root, name), { throwIfNoEntry: false });
    if (stats !== undefined && Date.now() - stats.mtimeMs > KEEP_MS) removeTree(join(root, name));
  }
}

function removeTree(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // Some tools, such as Go with its module cache, leave folders read-only.
    makeWritable(path);
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
}

function makeWritable(path: string): void {
  if (!lstatSync(path).isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) makeWritable(join(path, name));
}
