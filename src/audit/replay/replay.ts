// Replays transcripts and receipt exports under a contract. It runs nothing and stores nothing.

import type { Contract } from "../../contract/contract.ts";
import { isInside } from "../../effects/paths.ts";
import type { Places } from "../../engine/places.ts";
import { excerpt } from "../../formats/printable.ts";
import { UserError } from "../../formats/user-error.ts";
import { WINDOWS_PATH } from "../../hosts/payload.ts";
import type { Allowance } from "../../session/world.ts";
import { readExport } from "../../store/export.ts";
import { describeFault, type History, trimmedCount } from "../../store/history.ts";
import { namedAmong } from "../../store/lookup.ts";
import { sessionRef } from "../../store/session.ts";
import type { Settings } from "../../workspace/settings.ts";
import { diskPlaces } from "../../world/disk-places.ts";
import type { Workspace } from "../../world/root.ts";
import { replayReceipts } from "./export-replay.ts";
import { type PastSession, sessionsOf } from "./past-sessions.ts";
import type { Replayed } from "./report-format.ts";
import { REPLAY_KIND, type ReplayReport } from "./report-format.ts";
import { type Source, sourcesAt, sourcesInHistory } from "./sources.ts";
import { Tally } from "./tally.ts";
import { type Batch, batchesOf, bytesIn, playOnAllCores } from "./threads.ts";

export interface ReplayRequest {
  contract: Contract;
  /** Applies beside it, as the user's layer. */
  userContract?: Contract;
  /** What the user allows for good. */
  allowances?: Allowance[];
  settings: Settings;
  workspace: Workspace;
  /** With none, the workspace's own history in every host. */
  paths: string[];
  /** Takes every project's history instead. */
  all?: boolean;
  /** In milliseconds since 1970. */
  since?: number;
  /** A session's id or reference, or a unique prefix of either. */
  session?: string;
  onOutcome?(outcome: Replayed): void;
  onProgress?(readBytes: number, totalBytes: number): void;
}

export function replay(request: ReplayRequest): ReplayReport {
  const { job, take, finish } = begin(request);
  for (const batch of batchesOf(job)) take(batch);
  return finish();
}

/** Gives the same report. `threadCommand` is a script and its arguments that lead to `serveThread`. */
export async function replayOnAllCores(request: ReplayRequest, threadCommand: string[]): Promise<ReplayReport> {
  const { job, take, finish } = begin(request);
  await playOnAllCores(job, threadCommand, take);
  return finish();
}

function begin(request: ReplayRequest) {
  const { contract, userContract, allowances = [], since = 0, onOutcome } = request;
  const contracts = userContract === contract ? { user: contract } : { project: contract, user: userContract };
  const terms = { contracts, allowances, settings: { ...request.settings, env: { ...request.settings.env } } };
  const { sessions, exports, unread } = select(request);
  const job = { terms, sessions, keepsTexts: onOutcome !== undefined };
  const tally = new Tally();
  const skipped = { torn: 0, unknown: 0, too_large: 0 };
  const progress = { read: 0, total: bytesIn(job) };

  // A resumed or forked session repeats earlier entries, and two exports of one session overlap.
  const seen = new Set<string>();
  function count(outcome: Replayed): void {
    if (outcome.at < since || seen.size === seen.add(outcome.key).size) return;
    tally.add(outcome);
    onOutcome?.(outcome);
  }

  // A copy counts in the session where it was first seen, so a later session waits for the earlier ones.
  const waiting = sessions.map((): Batch[] => []);
  let due = 0;
  function take(arrived: Batch): void {
    progress.read += arrived.bytes;
    request.onProgress?.(progress.read, progress.total);
    waiting[arrived.session]?.push(arrived);
    for (let batch = waiting[due]?.shift(); batch; batch = waiting[due]?.shift()) {
      batch.outcomes.forEach(count);
      for (const why of batch.skipped) skipped[why]++;
      unread.push(...batch.unread);
      if (batch.isLast) due++;
    }
  }

  function finish(): ReplayReport {
    for (const { history } of exports) if (!history.fault) replayReceipts(history, terms).forEach(count);
    const totals = tally.totals();
    if (exports.length > 0) totals.decisions.unknown ??= 0;
    return {
      kind: REPLAY_KIND,
      schema_version: "1.0",
      contract_ref: contract.ref,
      ...totals,
      skipped_rows: skipped,
      unread_files: [...unread, ...exports.flatMap(brokenChain)],
      exports: exports.map(({ path, history }) => ({
        path,
        chain_whole: history.fault === undefined,
        trimmed_receipts: trimmedCount(history),
      })),
    };
  }
  return { job, take, finish };
}

function brokenChain({ path, history }: { path: string; history: History }): ReplayReport["unread_files"] {
  return history.fault ? [{ path, problem: describeFault(history.fault) }] : [];
}

function select({ paths, all, since = 0, session, settings, workspace }: ReplayRequest) {
  const isOwnHistory = paths.length === 0 && !all;
  const sources = paths.length > 0 ? sourcesAt(paths) : sourcesInHistory(settings.env, settings.home, since);
  const ofKind = <Kind extends Source["kind"]>(kind: Kind) =>
    sources.filter((source): source is Extract<Source, { kind: Kind }> => source.kind === kind);

  const project = diskPlaces(workspace, settings)();
  const isOwn = ({ files, cwd }: PastSession) => files.some((file) => file.cwd) && isInProject(cwd, project);
  const sessions = sessionsOf(ofKind("transcript"), workspace.root).filter((each) => !isOwnHistory || isOwn(each));
  const exports = ofKind("export").map(({ path }) => ({ path, history: readExport(path) }));
  const wanted = session === undefined ? undefined : namedSession(session, sessions, exports);
  return {
    sessions: sessions.filter(({ id }) => !wanted || sessionRef(id) === wanted),
    exports: exports.filter(({ history }) => !wanted || history.ref === wanted),
    // Nothing says which project an unreadable file belongs to, so it may be this one's.
    unread: ofKind("unread").map(({ path, problem }) => ({ path, problem })),
  };
}

function namedSession(name: string, sessions: PastSession[], exports: { history: History }[]): string {
  const transcribed = sessions.map(({ id }) => ({ hostSessionId: id, ref: sessionRef(id) }));
  const ref = namedAmong([...transcribed, ...exports.map(({ history }) => history)], name);
  if (ref !== undefined) return ref;
  throw new UserError(`session_not_found: no session "${excerpt(name, 80)}" is among those to replay.`);
}

/** Whether a session that started in `cwd` worked on this project, in its folder or in one of its linked worktrees. */
function isInProject(cwd: string, project: Places): boolean {
  if (WINDOWS_PATH.test(cwd) !== WINDOWS_PATH.test(project.root)) return false;
  const path = project.realPath(cwd);
  return isInside(path, project.worktreeRootOf(path) ?? project.root) || isInside(path, project.root);
}
