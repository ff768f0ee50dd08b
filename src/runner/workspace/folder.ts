// The throwaway folder in which one trial lives, and how files are written there: never through a link.

import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { UserError } from "../../formats/user-error.ts";
import { CANDIDATE_HOSTS } from "../../hosts/headless/candidates.ts";
import { KIB, MIB } from "../../workspace/user-files.ts";
import { foldersUpFrom, hasAccess, isWithin, realPath } from "../paths.ts";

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

/**
 * All trials of all runs lie below one folder, so that one rule hides them from each other, later ones included.
 * For a real host it is outside /tmp where it can be, so that each trial can have a /tmp of its own.
 */
export function findTrialsRoot(hasRealHost: boolean): string {
  const places = [tmpdir(), "/var/tmp", "/tmp"].filter((place) => hasAccess(place, fs.constants.W_OK)).map(realPath);
  const clean = places.filter((place) => inheritedBy(place) === undefined);
  const place = (hasRealHost && clean.find((one) => !isWithin(one, "/tmp"))) || clean[0];
  if (place === undefined) {
    const cause = places[0] ? `every trial would see ${inheritedBy(places[0])}` : "none can be written to";
    throw new UserError(`No temp folder can hold the trials: ${cause}. Set TMPDIR to another folder.`);
  }
  const uid = process.getuid?.() ?? 0;
  const root = join(place, `efg-trials-${uid}`);
  fs.mkdirSync(root, { recursive: true, mode: 0o700 });
  const stats = fs.lstatSync(root);
  if (!stats.isDirectory() || stats.uid !== uid) throw new Error(`${root} is not yours. Set TMPDIR to another folder.`);
  return root;
}

/** Hosts and Git look in every folder above a workspace, so a user's own skills there would reach every condition. */
function inheritedBy(folder: string): string | undefined {
  const names = [".git/HEAD", ...CANDIDATE_HOSTS.flatMap(({ headless }) => headless.inheritedFiles)];
  return foldersUpFrom(folder)
    .flatMap((above) => names.map((name) => join(above, name)))
    .find(fs.existsSync);
}

/** A program that ran out of room may have removed its half-written file, so its error output counts too. */
export function isDiskFull({ root }: TrialFolder, output: string): boolean {
  const { bavail, bsize, files, ffree } = fs.statfsSync(root);
  const hasComplained = /No space left on device|ENOSPC/.test(output);
  return bavail * bsize < (hasComplained ? 1024 * MIB : 64 * KIB) || (files > 0 && ffree === 0);
}

export function createTrialFolder(trialsRoot: string): TrialFolder {
  const root = fs.mkdtempSync(join(trialsRoot, "trial-"));
  const make = (name: string) => fs.mkdirSync(join(root, name), { recursive: true }) as string;
  const [workspace, bin] = [make("workspace"), make("bin")];
  return { root, workspace, bin, state: make("state"), transcripts: make("transcripts") };
}

/** The roles' homes always go, since a host's home may hold a credential. */
export function cleanUp(folder: TrialFolder, keepsWorkspace: boolean): void {
  if (!fs.existsSync(folder.root)) return;
  const parts = fs.readdirSync(folder.root).map((name) => join(folder.root, name));
  const doomed = keepsWorkspace ? parts.filter((part) => part !== folder.workspace) : [folder.root];
  for (const path of doomed) removeTree(path);
}

export async function removeExpiredTrials(root: string): Promise<void> {
  for (const name of fs.readdirSync(root)) {
    const stats = fs.lstatSync(join(root, name), { throwIfNoEntry: false });
    if (stats !== undefined && Date.now() - stats.mtimeMs > KEEP_MS) removeTree(join(root, name));
  }
}

function removeTree(path: string): void {
  try {
    fs.rmSync(path, { recursive: true, force: true });
  } catch {
    // Some tools, such as Go with its module cache, leave folders read-only.
    makeWritable(path);
    fs.rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
}

function makeWritable(path: string): void {
  if (!fs.lstatSync(path).isDirectory()) return;
  fs.chmodSync(path, 0o700);
  for (const name of fs.readdirSync(path)) makeWritable(join(path, name));
}

export interface WorkspaceFile {
  /** Relative, with "/" between its parts. */
  path: string;
  content: string | Uint8Array;
  isExecutable?: boolean;
  isGitExcluded?: boolean;
}

export function filesFrom(texts: Record<string, string> = {}, isExecutable = false): WorkspaceFile[] {
  return Object.entries(texts).map(([path, content]) => ({ path, content, isExecutable }));
}

export function writeFiles(folder: string, files: WorkspaceFile[]): void {
  for (const { path, content, isExecutable } of files) {
    refuseLinks(folder, path);
    const target = join(folder, path);
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(target, content);
    if (isExecutable) fs.chmodSync(target, 0o755);
  }
}

/** A repository fixture can hold links, which may point anywhere on this machine. */
function refuseLinks(folder: string, path: string): void {
  for (let step = path; step !== "."; step = dirname(step)) {
    if (fs.lstatSync(join(folder, step), { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new Error(`${path} cannot be written, because ${step} is a symbolic link.`);
    }
  }
}
