// Tells the session's own work from the user's, by when each file changed and by what the saves show of its past.
import { isInside } from "../../effects/paths.ts";
import { memoize, memoizeWeakly } from "../../formats/memoize.ts";
import { isWithin, type Span } from "../../session/saving.ts";
import { readSaved, type Save, type SavedFile, savesOf } from "../../store/saves.ts";
import { findCheckout, orNothing, statsOf } from "../disk-facts.ts";
import { objectName } from "../git.ts";
import type { ExposedFile } from "./exposed-files.ts";
import type { Commit } from "./history.ts";
import { contentOf, type SaveTarget } from "./save-files.ts";

export interface OwnWork {
  /** The session made the file, or every uncommitted change in it. */
  hasFile(file: ExposedFile): boolean;
  /** Whether the file held no work of the user's up to that time. Undefined when the saves do not show. */
  wasClean(file: ExposedFile, until?: number): boolean | undefined;
  /** Whether someone else has changed the file after that time, even if the session has since. */
  wasEditedByOthers(path: string, since: number): boolean;
  hasCommit(commit: Commit): boolean;
  made(path: string): boolean;
}

const versionsIn = memoizeWeakly((save: Save) => new Map(save.files.map((file) => [file.path, file])));
const othersIn = memoizeWeakly(
  ({ skipped = [], staged = [], unstashed = [] }: Save) => new Set([...skipped, ...staged, ...unstashed]),
);

/** `spans` are the times during which the session's calls were changing files. */
export function ownWork({ stateDir, session }: SaveTarget, spans: Span[]): OwnWork {
  const saves = memoize(() => [...savesOf(stateDir, session)]);
  const isInOwnCheckout = memoize((folder) => made(findCheckout(folder)?.root ?? ""));

  function made(path: string): boolean {
    const stats = statsOf(path);
    // Some file systems keep no time of birth.
    return stats !== undefined && isWithin(spans, stats.birthtimeMs || stats.ctimeMs);
  }

  function isCommitted(version: SavedFile, { committed }: ExposedFile): boolean {
    const object = committed?.split(":")[1];
    const bytes = object && readSaved(stateDir, session, version);
    return Boolean(bytes && isObject(bytes, object));
  }

  function wasClean(file: ExposedFile, until = Infinity): boolean | undefined {
    /** When someone else last changed it. That may be the checkout that made it, if the turn found it clean. */
    let foreignChange = 0;
    for (const save of saves("")) {
      if (save.at > until) continue;
      if (othersIn(save).has(file.path) && (save.cause === "turn" || save.unstashed)) return false;
      const version = versionsIn(save).get(file.path);
      if (version === undefined) {
        if (save.isWhole && file.kind !== "ignored" && isInside(file.path, save.root)) return foreignChange < save.at;
      } else if (isCommitted(version, file)) return foreignChange === 0;
      else if (!isWithin(spans, version.changedAt)) {
        if (save.cause === "turn") return false;
        foreignChange = Math.max(foreignChange, version.changedAt);
      }
    }
    return foreignChange === 0 ? undefined : false;
  }

  /** Whether the file is again as the user had it, by way of a patch or a copy. */
  function isPutBack(file: ExposedFile): boolean {
    const stats = statsOf(file.path);
    const users = saves("")
      .flatMap((save) => versionsIn(save).get(file.path) ?? [])
      .filter(({ size, changedAt }) => size === stats?.size && !isWithin(spans, changedAt));
    const bytes = stats && users.length > 0 && orNothing(() => contentOf(file.path, stats));
    if (!bytes) return false;
    return users.some((version) => readSaved(stateDir, session, version)?.equals(bytes) && !isCommitted(version, file));
  }

  function hasFile(file: ExposedFile): boolean {
    const changedAt = statsOf(file.path)?.ctimeMs;
    if (changedAt === undefined) return file.onlyInIndex !== undefined && wasClean(file) === true;
    if (!isWithin(spans, changedAt) || isPutBack(file)) return false;
    // A file that was moved is as old as before, so a new name does not make it the session's.
    if (!file.committed) return made(file.path) && wasClean(file) !== false;
    return wasClean(file) ?? isInOwnCheckout(file.path);
  }

  function wasEditedByOthers(path: string, since: number): boolean {
    const times = [statsOf(path)?.ctimeMs, ...saves("").map((save) => versionsIn(save).get(path)?.changedAt)];
    return times.some((at) => at !== undefined && at > since && !isWithin(spans, at));
  }

  const hasCommit = ({ writtenAt, committedAt }: Commit) =>
    [writtenAt, committedAt].every((at) => isWithin(spans, at, at + 999));
  return { hasFile, wasClean, wasEditedByOthers, made, hasCommit };
}

/** Whether git stores these bytes as that object, allowing for line ends that it converts. */
export function isObject(bytes: Buffer, object: string): boolean {
  const algorithm = object.length === 64 ? "sha256" : "sha1";
  if (objectName(bytes, algorithm) === object) return true;
  return objectName(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"), algorithm) === object;
}
