// Compiles a regular expression that the agent typed, such as a test filter or what `grep` looks for.
const LONGEST = 2000;
const MOST_REPEATS = 3;

/** Undefined when it is not valid here, or could take long to match. */
export function typedPattern(source: string, flags = ""): RegExp | undefined {
  const isRisky = (choice: string) => (choice.match(/[*+?{]/g)?.length ?? 0) > MOST_REPEATS;
  const repeats = source.includes("(") ? [source] : source.split("|");
  if (source.length > LONGEST || /\)[*+{]|\[\[:|\\[<>]/.test(source) || repeats.some(isRisky)) return undefined;
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
