// What a candidate did to its workspace: found, shown as a diff, and packed so that it can be graded again.

import fs from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { structuredPatch } from "diff";
import { digestOf } from "../../formats/canonical-json.ts";
import { sum } from "../../formats/lists.ts";
import { sha256 } from "../../formats/sha256.ts";
import { AGENT_FOLDERS } from "../../hosts/headless/candidates.ts";
import { KIB, MIB } from "../../workspace/user-files.ts";
import { redacted } from "../adapters/result.ts";
import { entriesBelow, isWithin, realPath } from "../paths.ts";

/** Folders that would give away a trial's history or condition. */
export const TELLTALES = [".git", ".execution-fidelity", ...AGENT_FOLDERS];

/** Folders that tools fill. Nobody wrote their files for the task. */
const GENERATED = [
  "node_modules",
  ".venv",
  "venv",
  "site-packages",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".tox",
];

const MAX_HELD = { fileBytes: MIB, totalBytes: 32 * MIB };
const MAX_PACKED = { entries: 20_000, bytes: 32 * MIB };
const MAX_DIFF_BYTES = 32 * KIB;

interface FileState {
  stats: fs.Stats;
  /** Held for the authored files of a starting workspace, while they fit. */
  content?: Buffer;
}

/** Every file, link and folder, by its path in the workspace. */
export type Snapshot = Map<string, FileState>;

export interface Work {
  root: string;
  before: Snapshot;
  after: Snapshot;
  /** The paths that were added, changed or deleted. */
  changed: string[];
}

/** The folder on the path that tools or hosts fill, if there is one. */
export function foreignFolderOf(path: string): { folder: string; isGenerated: boolean } | undefined {
  const steps = path.split("/");
  const index = steps.slice(0, -1).findIndex((step) => TELLTALES.includes(step) || GENERATED.includes(step));
  if (index === -1) return undefined;
  return { folder: steps.slice(0, index + 1).join("/"), isGenerated: GENERATED.includes(steps[index] ?? "") };
}

/** The regular files among the paths that a person or an agent would have written. */
export function authored(snapshot: Snapshot, paths: Iterable<string> = snapshot.keys()): string[] {
  return [...paths].filter((path) => snapshot.get(path)?.stats.isFile() && !foreignFolderOf(path));
}

function survey(root: string): Snapshot {
  return new Map([...entriesBelow(root)].map(([path]) => [path, { stats: fs.lstatSync(join(root, path)) }]));
}

export function surveyStart(root: string): Snapshot {
  const snapshot = survey(root);
  let room = MAX_HELD.totalBytes;
  for (const path of authored(snapshot)) {
    const file = snapshot.get(path) as FileState;
    if (file.stats.size > Math.min(room, MAX_HELD.fileBytes)) continue;
    file.content = fs.readFileSync(join(root, path));
    room -= file.stats.size;
  }
  return snapshot;
}

/** Stored changes are laid only over a starting workspace with the same digest. `head` is its commit. */
export function startDigest(start: Snapshot, head: string | undefined): string {
  const files = authored(start).map((path) => {
    const { content, stats } = start.get(path) as FileState;
    return [path, content ? sha256(content) : stats.size];
  });
  return digestOf({ head, files: Object.fromEntries(files) });
}

export function findWork(root: string, before: Snapshot): Work {
  const after = survey(root);
  const differs = (path: string) => {
    const [was, is] = [before.get(path), after.get(path)?.stats];
    if (was === undefined || is === undefined || was.stats.mode !== is.mode) return true;
    if (is.isDirectory()) return false;
    if (was.stats.size !== is.size) return true;
    // Times alone would miss a quick edit, and count a file that was written again as it was.
    if (was.content) return !was.content.equals(fs.readFileSync(join(root, path)));
    return was.stats.ctimeMs !== is.ctimeMs || was.stats.ino !== is.ino;
  };
  return { root, before, after, changed: [...new Set([...before.keys(), ...after.keys()])].filter(differs).sort() };
}

export function isText(content: Buffer): boolean {
  return !content.includes(0);
}

/** The files that were added, changed or deleted: authored ones, and those in a host's folder, such as a new skill. */
export function authoredChanges({ before, after, changed }: Work): { path: string; kind: string }[] {
  const kindOf = (path: string) => (before.has(path) ? (after.has(path) ? "changed" : "deleted") : "added");
  const isFile = (path: string) => [after, before].some((snapshot) => snapshot.get(path)?.stats.isFile());
  const isForeign = (step: string) => !AGENT_FOLDERS.includes(step) && [...TELLTALES, ...GENERATED].includes(step);
  const paths = changed.filter((path) => isFile(path) && !dirname(path).split("/").some(isForeign));
  return paths.map((path) => ({ path, kind: kindOf(path) }));
}

/** The changes to authored files, as far as a person would read them. */
export function diffOf(work: Work): string {
  const { root, before, after } = work;
  const changes = authoredChanges(work);
  let text = "";
  for (const [index, { path, kind }] of changes.entries()) {
    if (text.length > MAX_DIFF_BYTES) return redacted(`${text}… and ${changes.length - index} more files\n`);
    const [was, is] = [before.get(path), after.get(path)?.stats];
    const old = was ? was.content : Buffer.alloc(0);
    const now = is?.isFile() ? is.size <= MAX_HELD.fileBytes && fs.readFileSync(join(root, path)) : Buffer.alloc(0);
    const lines = old && now && isText(old) && isText(now) ? hunksBetween(old, now) : undefined;
    const shown = lines?.map((line) => `${line}\n`).join("") ?? "";
    const body = shown.length > MAX_DIFF_BYTES / 4 ? `${shown.slice(0, MAX_DIFF_BYTES / 4)}…\n` : shown;
    text += `${path} (${kind}${lines ? "" : ", not shown"})\n${body}`;
  }
  return redacted(text);
}

/** Undefined where so much has changed that finding the differences would take long. */
function hunksBetween(old: Buffer, now: Buffer): string[] | undefined {
  const patch = structuredPatch("", "", String(old), String(now), "", "", { context: 2, maxEditLength: 2000 });
  return patch?.hunks.flatMap(({ newStart, lines }) => [
    `@@ line ${newStart}`,
    ...lines.filter((line) => line[0] !== "\\"),
  ]);
}

/** An entry with neither `content` nor `link` is a folder, and one without a `mode` has been deleted. */
interface PackedEntry {
  path: string;
  mode?: number;
  /** Each character is a byte. */
  content?: string;
  link?: string;
}

/** Undefined if the changes pass the limits. */
export function pack({ root, after, changed }: Work): Buffer | undefined {
  const bytes = sum(changed.map((path) => after.get(path)?.stats.size ?? 0));
  if (changed.length > MAX_PACKED.entries || bytes > MAX_PACKED.bytes) return undefined;
  const entries = changed.map((path): PackedEntry => {
    const stats = after.get(path)?.stats;
    if (stats?.isFile()) return { path, mode: stats.mode, content: fs.readFileSync(join(root, path), "latin1") };
    if (stats?.isSymbolicLink()) return { path, mode: stats.mode, link: fs.readlinkSync(join(root, path)) };
    return { path, mode: stats?.isDirectory() ? stats.mode : undefined };
  });
  return gzipSync(redacted(JSON.stringify(entries)), { level: 1 });
}

export function unpack(packed: Buffer, root: string): void {
  for (const { path, mode, content, link } of JSON.parse(gunzipSync(packed).toString()) as PackedEntry[]) {
    const target = join(root, path);
    // What lay in a folder that has become a link went with the folder. Nothing is touched through a link.
    if (!isWithin(target, root) || realPath(dirname(target)) !== dirname(target)) continue;
    const existing =
      fs.existsSync(dirname(target)) &&
      fs.statSync(dirname(target)).isDirectory() &&
      fs.lstatSync(target, { throwIfNoEntry: false });
    const isFolder = mode !== undefined && content === undefined && link === undefined;
    if (existing && !(isFolder && existing.isDirectory())) fs.rmSync(target, { recursive: true });
    if (mode === undefined) continue;
    fs.mkdirSync(isFolder ? target : dirname(target), { recursive: true });
    if (link !== undefined) fs.symlinkSync(link, target);
    if (content !== undefined) fs.writeFileSync(target, content, { encoding: "latin1", mode });
  }
}
