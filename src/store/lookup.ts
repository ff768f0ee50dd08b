// Finds sessions by the host's id, by reference, by a prefix of either, or by workspace.
import { realpathSync } from "node:fs";
import { excerpt } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { ensureKey, readKey, sealedFile, type UserKey } from "./sealed-file.ts";
import { digestOf, sessionRef } from "./session.ts";
import { existingFolder, openFolder, type SessionFolder, sessionFolders } from "./session-folders.ts";
import { unless } from "./store-error.ts";

const MAX_NAMES_SHOWN = 3;

interface Origin {
  hostSessionId: string;
  workspaceRoot: string;
}

/** The origin is unknown if its file or the key is lost. */
export type SessionEntry = SessionFolder & Partial<Origin>;

export class SessionNotFound extends UserError {
  constructor(what: string, stateDir: string) {
    const advice = "`efg receipts list --all` shows the sessions there are, and `efg doctor` whether hooks fire.";
    super(`session_not_found: there is no ${what} in ${stateDir}. ${advice}`);
  }
}

const originFile = (key: UserKey, folder: string) => sealedFile<Origin>(key, folder, "origin");
const realRoot = (root: string) => unless(["ENOENT", "ENOTDIR", "EACCES"], () => realpathSync.native(root)) ?? root;

export function noteOrigin(stateDir: string, ref: string, { hostSessionId, workspaceRoot }: Origin): void {
  const file = originFile(ensureKey(stateDir), openFolder(stateDir, ref));
  if (file.read() === undefined) file.write({ hostSessionId, workspaceRoot: realRoot(workspaceRoot) });
}

/** The most recently active first. Lazy, since most callers want only the first. */
export function* sessionsIn(stateDir: string, workspaceRoot?: string): Generator<SessionEntry> {
  const key = readKey(stateDir);
  const root = workspaceRoot && realRoot(workspaceRoot);
  for (const found of sessionFolders(stateDir)) {
    const origin = key && originFile(key, found.folder).read();
    if (root === undefined || origin?.workspaceRoot === root) yield { ...found, ...origin };
  }
}

export function latestSession(stateDir: string, workspaceRoot: string): string {
  const [latest] = sessionsIn(stateDir, workspaceRoot);
  if (latest === undefined) throw new SessionNotFound(`session of the workspace ${workspaceRoot}`, stateDir);
  return latest.ref;
}

export function namedSession(stateDir: string, name: string): string {
  if (existingFolder(stateDir, sessionRef(name))) return sessionRef(name);
  const ref = namedAmong([...sessionsIn(stateDir)], name);
  if (ref === undefined) throw new SessionNotFound(`session "${excerpt(name, 80)}"`, stateDir);
  return ref;
}

/** The reference of the session that a name means, if any. A name that could mean several is an error. */
export function namedAmong(sessions: Pick<SessionEntry, "ref" | "hostSessionId">[], name: string): string | undefined {
  const exact = sessionRef(name);
  if (sessions.some(({ ref }) => ref === exact)) return exact;
  const typed = name.trim().toLowerCase();
  const prefix = typed.replace(/^session:/, "");
  if (prefix === "") throw new UserError("The session's name is empty. Give an id, a reference or a prefix of either.");
  const meant = sessions.filter(
    ({ ref, hostSessionId }) => digestOf(ref).startsWith(prefix) || hostSessionId?.toLowerCase().startsWith(typed),
  );
  const refs = [...new Set(meant.map(({ ref }) => ref))];
  if (refs.length <= 1) return refs[0];
  const some = meant.slice(0, MAX_NAMES_SHOWN).map(({ ref, hostSessionId }) => excerpt(hostSessionId ?? ref, 80));
  const advice = `Give more of it, such as ${some.join(" or ")}.`;
  throw new UserError(`session_ambiguous: "${excerpt(name, 80)}" begins ${refs.length} sessions' names. ${advice}`);
}
