// Matches shell patterns against names and against the disk. In a pattern, a backslash makes a character literal.

import type { Facts } from "../facts.ts";
import { ANY_TEMP_NAME, childOf, isTempFolder, resolvePath } from "../paths.ts";
import { isResolved, SOME_FILE, someFileNamed } from "../unresolved.ts";
import type { Context } from "./context.ts";

const MAX_MATCHES = 1000;
const MATCHES_ALL = /(?:^|\/)(?:\.?\*|\*\.\*)$/;
const TOKEN = /\\[\s\S]|\[[!^]?\]?[^\]]{0,64}\]|[\s\S]/g;

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[]/g, "\\$&");
}

export function unescapeGlob(pattern: string): string {
  return pattern.replace(/\\([\s\S])/g, "$1");
}

function hasWildcard(pattern: string): boolean {
  return /[*?]|\[[^\]]{1,64}\]/.test(pattern.replace(/\\[\s\S]/g, "_"));
}

function matchesCharacter(token: string, character: string): boolean {
  if (token === "?") return true;
  if (token.length < 3) return token.at(-1) === character;
  const isNegated = token[1] === "!" || token[1] === "^";
  const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)];
  return ranges.some(([, low = "", high = low]) => low <= character && character <= high) !== isNegated;
}

/** Only the latest star is ever retried, so no pattern can take more than quadratic time, as a regex could. */
export function matchesGlob(name: string, pattern: string): boolean {
  const tokens = pattern.match(TOKEN) ?? [];
  let retry: { token: number; at: number } | undefined;
  let token = 0;
  for (let at = 0; at < name.length; ) {
    const current = tokens[token];
    if (current === "*") retry = { token: ++token, at };
    else if (current !== undefined && matchesCharacter(current, name.charAt(at))) [token, at] = [token + 1, at + 1];
    else if (retry) [token, at] = [retry.token, ++retry.at];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === "*");
}

/** For text that is no path: only `*` is special, and it stands for slashes and line breaks too. */
export function matchesText(pattern: string, text: string): boolean {
  return pattern.includes("*") ? matchesGlob(text, pattern.replace(/[\\?[]/g, "\\$&")) : pattern === text;
}

function namesIn(folder: string, cwd: string | null, disk: Facts): string[] {
  const path = resolvePath(folder, cwd, disk);
  return (path !== null && disk.list(path)) || [];
}

/** The paths that a pattern matches. One that matches nothing stays as it is; too many become "some file". */
export function expandGlob(pattern: string, context: Context): string[] {
  const words = pathsMatching(pattern, context);
  if (MATCHES_ALL.test(pattern)) for (const word of words) context.analysis.sweptWords.add(word);
  return words;
}

function pathsMatching(pattern: string, context: Context): string[] {
  const literal = unescapeGlob(pattern);
  if (!hasWildcard(pattern) || !isResolved(pattern) || pattern.length > 1024) return [literal];
  const { disk, shell, analysis } = context;
  const segments = pattern.split("/");
  const fixedCount = segments.findIndex(hasWildcard);
  if (fixedCount === -1) return [literal];
  const start = fixedCount === 0 ? "" : `${unescapeGlob(segments.slice(0, fixedCount).join("/"))}/`;
  // Whether `**` descends depends on the shell and its options.
  if (segments.includes("**")) return [start + someFileNamed(segments.at(-1))];
  if (
    ANY_TEMP_NAME.test(segments.at(-1) ?? "") &&
    isTempFolder(resolvePath(start, shell.cwd, disk), disk) &&
    fixedCount === segments.length - 1
  ) {
    return [start + SOME_FILE];
  }
  let found = [start];
  for (const segment of segments.slice(fixedCount)) {
    const candidates = found.map((folder) => ({ folder, names: namesIn(folder, shell.cwd, disk) }));
    const cost = candidates.reduce((sum, { names }) => sum + names.length * segment.length, 0);
    if (!analysis.affords(cost)) return [start + SOME_FILE];
    found = candidates.flatMap(({ folder, names }) =>
      matchingNames(names, segment).map((name) => (folder === "" ? name : childOf(folder, name))),
    );
    if (found.length > MAX_MATCHES) return [start + SOME_FILE];
  }
  return found.length > 0 ? found.sort() : [literal];
}

function matchingNames(names: string[], segment: string): string[] {
  if (["", ".", ".."].includes(segment)) return names.length > 0 ? [segment] : [];
  return names.filter((name) => (!name.startsWith(".") || segment.startsWith(".")) && matchesGlob(name, segment));
}
