// The glob dialect of contracts, kept small enough that no pattern can stall a hook.

import { braceAlternatives } from "../effects/shell/braces.ts";
import { LineFault } from "./line.ts";

const MAX_LENGTH = 1024;
const MAX_WILDCARDS = 6;
const MAX_WILDCARDS_IN_A_NAME = 3;
const MAX_ALTERNATIVES = 256;

/** An innermost list or range. Other braces are ordinary characters, as in a shell. */
const BRACES = /\{[^{},]*,[^{}]*\}|\{(?:\d+\.\.\d+|[a-z]\.\.[a-z])\}/i;

/** A path pattern, split where its first wildcard is. Whatever it matches, it also matches all below. */
export interface PathGlob {
  /** As it is written. */
  text: string;
  anchor: "workspace" | "temp" | "home" | "absolute";
  /** The leading folders, free of wildcards. */
  base: string;
  /** The pattern below `base`; empty when all of `base` matches. */
  rest: string;
}

const ANCHORS: [RegExp, PathGlob["anchor"]][] = [
  [/^\$(?:TMPDIR|\{TMPDIR\})(?:\/|$)/i, "temp"],
  [/^(?:~|\$HOME|\$\{HOME\})(?:\/|$)/, "home"],
  [/^(?=\/|[a-z]:\/)/i, "absolute"],
];

export function parsePathGlob(text: string): PathGlob {
  const glob = text.replaceAll("\\", "/");
  const [prefix, anchor] = ANCHORS.find(([pattern]) => pattern.test(glob)) ?? [/^/, "workspace"];
  if (anchor === "workspace" && /^\$\{?[A-Z_]+\}?(?:\/|$)/.test(glob)) {
    throw new LineFault("only $TMPDIR, $HOME and ~ are expanded in a path. Write the folder out.");
  }
  if (glob.startsWith("!"))
    throw new LineFault('a glob cannot start with "!". Write !path:GLOB, or use scope.exclude.');
  const names = checkGlob(glob.replace(prefix, "")).split("/");
  while (names.at(-1) === "**" || names.at(-1) === "") names.pop();
  const firstWild = names.findIndex((name) => /[*?[{]/.test(name));
  const baseLength = firstWild === -1 ? names.length : firstWild;
  return { text, anchor, base: names.slice(0, baseLength).join("/"), rest: names.slice(baseLength).join("/") };
}

export function checkLength(glob: string): string {
  if (glob.length > MAX_LENGTH) throw new LineFault(`a glob may have at most ${MAX_LENGTH} characters.`);
  return glob;
}

export function checkGlob(glob: string): string {
  checkLength(glob);
  const wildcardsIn = (part: string) => part.match(/\*+|\{/g)?.length ?? 0;
  const isTooWild = glob.split("/").some((name) => wildcardsIn(name) > MAX_WILDCARDS_IN_A_NAME);
  if (isTooWild || wildcardsIn(glob) > MAX_WILDCARDS) {
    const limit = `${MAX_WILDCARDS} of *, ** and {…}, and ${MAX_WILDCARDS_IN_A_NAME} in one name`;
    throw new LineFault(`a glob may have at most ${limit}. Split it into simpler ones.`);
  }
  if (glob.split("{").length !== glob.split("}").length) throw new LineFault("its braces do not pair up.");
  expandBraces(glob);
  return glob;
}

export function expandBraces(glob: string): string[] {
  const [braces] = BRACES.exec(glob) ?? [];
  if (braces === undefined) return [glob];
  const found = new Set<string>();
  // A shell would also read quotes in a list, but here they are part of a name.
  const alternatives = braces.includes(",") ? braces.slice(1, -1).split(",") : braceAlternatives(braces);
  for (const alternative of alternatives ?? []) {
    for (const each of expandBraces(glob.replace(braces, () => alternative))) found.add(each);
    if (found.size > MAX_ALTERNATIVES) break;
  }
  if (alternatives !== undefined && found.size <= MAX_ALTERNATIVES) return [...found];
  throw new LineFault(`its braces may stand for at most ${MAX_ALTERNATIVES} names. Use a wildcard instead.`);
}
