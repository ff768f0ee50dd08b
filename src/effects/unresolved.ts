// Marks for the parts of a word that only running the command would tell. The rest of the word stays usable:
// `https://example.com/$ID` still names its host. The marks are Unicode noncharacters, which real text lacks.
import type { Effect, Tag } from "./effect.ts";

export const UNRESOLVED = "\uFFFF";

/** As the end of a path: some file below that folder, such as a result of `find`. */
export const SOME_FILE = "\uFFFE";

/** Encloses what is known of where an unresolved value came from. */
const ORIGIN = /\uFDD0[\da-f]+\uFDD0/g;

const MAX_ORIGINS = 8;
const MARKS = /[\uFFFE\uFFFF]/g;
const PLAIN_NAME = /^[\w.*-]{1,99}$/;
const NAMED_FILE = /\uFFFE([\w.*-]{1,99})\uFFFE$/;

/** Some file whose name matches a pattern such as `*.pyc`. Any other kind of pattern is left out. */
export function someFileNamed(pattern = ""): string {
  return PLAIN_NAME.test(pattern) ? SOME_FILE + pattern + SOME_FILE : SOME_FILE;
}

/** Takes apart a word that `someFileNamed` ends. */
export function splitName(word: string): { word: string; name: string | undefined } {
  const named = NAMED_FILE.exec(word);
  return { word: named ? word.slice(0, named.index) + SOME_FILE : word, name: named?.[1] };
}

export function isResolved(word: string): boolean {
  return !word.includes(UNRESOLVED) && !word.includes(SOME_FILE);
}

export function resolvedOrNull(word: string | undefined): string | null {
  return word !== undefined && isResolved(word) ? word : null;
}

export function displayed(text: string): string {
  return isResolved(text) ? withoutOrigins(text) : splitName(withoutOrigins(text)).word.replace(MARKS, "…");
}

/**
 * An unresolved value that keeps its origin through pipes, variables and files, as the effects that using it has:
 * printing a `secret`, running an `unknown` download, or signalling processes to `kill` them.
 */
export function valueFrom(origins: Effect[]): string {
  if (origins.length === 0) return UNRESOLVED;
  return `${UNRESOLVED}\uFDD0${Buffer.from(JSON.stringify(origins.slice(0, MAX_ORIGINS))).toString("hex")}\uFDD0`;
}

export function originsOf(text: string | undefined, ...tags: Tag[]): Effect[] {
  if (!text?.includes("\uFDD0")) return [];
  return [...new Set(text.match(ORIGIN))].flatMap(decoded).filter(({ tag }) => tags.includes(tag));
}

function decoded(mark: string): Effect[] {
  try {
    return JSON.parse(Buffer.from(mark.slice(1, -1), "hex").toString()).filter(Boolean);
  } catch {
    // A command can spell out something that looks like a mark.
    return [];
  }
}

export function withoutOrigins(text: string): string {
  return text.includes("\uFDD0") ? text.replace(ORIGIN, "") : text;
}
