// Matches a glob that glob.ts has checked.
import picomatch from "picomatch";

const matchers = new Map<string, (text: string) => boolean>();

export function matchesGlob(glob: string, text: string, ignoresCase = false): boolean {
  const key = `${ignoresCase} ${glob}`;
  let matcher = matchers.get(key);
  if (matcher === undefined) {
    // picomatch would read these as a regular expression, but `app/(auth)/+page.ts` is an ordinary path.
    const literal = glob.replace(/[()+|]/g, "[$&]");
    matcher = picomatch(literal, { dot: true, nocase: ignoresCase, noextglob: true, nonegate: true, windows: false });
    matchers.set(key, matcher);
  }
  return matcher(text);
}
