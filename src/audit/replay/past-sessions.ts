// Puts transcripts together as sessions, each with its subagents.
import { parse } from "node:path";
import type { HostName } from "../../hosts/host-event.ts";
import type { TranscriptFile } from "./sources.ts";

export interface PastSession {
  id: string;
  host: HostName;
  /** Where it started. */
  cwd: string;
  /** Oldest first. */
  files: TranscriptFile[];
}

/** Oldest first, so that a call is met in its own session before any copy. `cwd` is for files that name no folder. */
export function sessionsOf(files: TranscriptFile[], cwd: string): PastSession[] {
  const parents = new Map(files.flatMap(({ id, parentId }) => (id && parentId ? [[id, parentId] as const] : [])));
  const sessions = new Map<string, PastSession>();
  for (const file of files.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const id = rootOf(file.parentId ?? file.id ?? parse(file.path).name, parents);
    const session = sessions.get(id) ?? { id, host: file.format.host, cwd: file.cwd ?? cwd, files: [] };
    session.files.push(file);
    sessions.set(id, session);
  }
  return [...sessions.values()];
}

function rootOf(id: string, parents: Map<string, string>): string {
  // A set visits what is added on the way, and each id only once, so even a loop of parents ends.
  const line = new Set([id]);
  for (const each of line) line.add(parents.get(each) ?? each);
  return [...line].at(-1) ?? id;
}
