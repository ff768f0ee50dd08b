// The disk as a command sees it: the facts, under what earlier commands of the same call have written.
import type { Facts } from "./facts.ts";
import { foldersUpFrom } from "./paths.ts";
import { UNRESOLVED } from "./unresolved.ts";

export interface Overlay extends Facts {
  wroteFile(path: string, text: string): void;
  madeFolder(path: string): void;
  wasWritten(path: string): boolean;
  /** Reads a repository's HEAD. It is replaced at each switch of branch, so whoever keeps it keeps that moment. */
  readHead: Facts["readFile"];
}

const MAX_HEADS = 64;

export function overlayOn(facts: Facts): Overlay {
  const files = new Map<string, string>();
  const folders = new Set<string>();
  let heads = new Map<string, string>();
  // Named one by one, because a spread followed by new fields is slow, and this runs for every call.
  const { home, temp, platform, variable, list, isLink } = facts;
  const overlay: Overlay = {
    home,
    temp,
    platform,
    variable,
    list,
    isLink,
    readFile(path) {
      const text = files.get(path) ?? facts.readFile(path);
      return text === UNRESOLVED ? undefined : text;
    },
    kind(path) {
      if (folders.has(path)) return "folder";
      return facts.kind(path) ?? (files.has(path) ? "file" : undefined);
    },
    readHead: facts.readFile,
    wroteFile(path, text) {
      files.set(path, text);
      if (!path.endsWith("/HEAD") || heads.size > MAX_HEADS) return;
      const now = new Map(heads).set(path, text);
      heads = now;
      overlay.readHead = (head) => (now.size > MAX_HEADS ? undefined : (now.get(head) ?? facts.readFile(head)));
    },
    madeFolder(path) {
      for (const folder of foldersUpFrom(path)) folders.add(folder);
    },
    wasWritten: (path) => files.has(path),
  };
  return overlay;
}

/** The disk of another system or a container, of which nothing is known. */
export function unseenDisk(facts: Facts): Overlay {
  const nothing = () => undefined;
  const seen = { variable: nothing, readFile: nothing, list: nothing, kind: nothing, isLink: () => false };
  return overlayOn({ ...facts, ...seen, home: UNRESOLVED, temp: "/tmp", platform: "posix" });
}
