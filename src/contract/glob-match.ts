// Matches names against the globs of contracts.
import picomatch from "picomatch";
import { memoize } from "../formats/memoize.ts";
import { expandBraces } from "./glob.ts";

/** `partial`: the text does not match, but something below it might. */
export type Fit = "match" | "partial" | "none";

interface NamePattern {
  text: string;
  /** Text that every matching name holds. Most names lack it, so most patterns are never compiled. */
  literal: string;
}

const WILDCARD = /\[.*\]|[*?]/s;
const OPTIONS = { dot: true, posix: true, nobrace: true, noextglob: true, nonegate: true, windows: false };

const patternsOf = memoize((glob) =>
  expandBraces(glob).map((each) => each.split("/").filter(Boolean).map(namePattern)),
);

// picomatch would read these as a regular expression, but `app/(auth)/+page.ts` is an ordinary path.
const compiled = memoize((text) => picomatch(text.replace(/[()+|{}]/g, "[$&]"), OPTIONS));

function namePattern(text: string): NamePattern {
  const literal = text.split(WILDCARD).reduce((longest, run) => (run.length > longest.length ? run : longest));
  return { text, literal };
}

/** Matches one name at a time: a single regular expression can take minutes to fail. */
export function fitOf(glob: string, text: string, ignoresCase = false): Fit {
  const names = text === "" ? [] : folded(text, ignoresCase).split("/");
  let fit: Fit = "none";
  for (const pattern of patternsOf(folded(glob, ignoresCase))) {
    const positions = positionsAfter(names, pattern);
    if (positions.includes(pattern.length)) return "match";
    if (positions.length > 0) fit = "partial";
  }
  return fit;
}

/** False when no path in a listing can match, which is much quicker to tell than trying each. */
export function mayMatchIn(glob: string, listing: string, ignoresCase: boolean): boolean {
  const text = folded(listing, ignoresCase);
  return patternsOf(folded(glob, ignoresCase)).some((pattern) =>
    pattern.every(({ literal }) => text.includes(literal)),
  );
}

function folded(text: string, ignoresCase: boolean): string {
  return ignoresCase ? text.toLowerCase() : text;
}

/** How far into the pattern these names can lead. */
function positionsAfter(names: string[], pattern: NamePattern[]): number[] {
  let positions: number[] = [];
  const reach = (at: number) => {
    if (!positions.includes(at)) positions.push(at);
    if (pattern[at]?.text === "**") reach(at + 1);
  };
  reach(0);
  for (const name of names) {
    const before = positions;
    positions = [];
    for (const at of before) {
      const next = pattern[at];
      if (next?.text === "**") reach(at);
      else if (next && matchesName(next, name)) reach(at + 1);
    }
  }
  return positions;
}

function matchesName({ text, literal }: NamePattern, name: string): boolean {
  return text === literal ? name === text : name.includes(literal) && compiled(text)(name);
}
