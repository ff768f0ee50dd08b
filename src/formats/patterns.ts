// Builds a regular expression from parts that are short enough to read.

/** A string is the source of a pattern. Any part may hold alternatives, and its own flags count for nothing. */
type Part = RegExp | string;

const sourceOf = (part: Part) => (typeof part === "string" ? part : part.source);

/** A group of alternatives, for use in a larger pattern. */
export function either(...alternatives: Part[]): string {
  return `(?:${alternatives.map(sourceOf).join("|")})`;
}

/** The ways to join parts, for patterns with these flags: `withFlags("gm").anyOf(/^a/, /^b/)`. */
export function withFlags(flags: string) {
  return {
    /** Matches where any of the alternatives does. */
    anyOf: (...alternatives: Part[]) => new RegExp(alternatives.map(sourceOf).join("|"), flags),
    /** Matches any of the alternatives as whole words. */
    anyWord: (...alternatives: Part[]) => new RegExp(`\\b${either(...alternatives)}\\b`, flags),
    /** Matches a text that is one of the alternatives, from start to end. */
    exactly: (...alternatives: Part[]) => new RegExp(`^${either(...alternatives)}$`, flags),
    /** Matches a path whose last names are one of the alternatives. */
    pathEndingIn: (...alternatives: Part[]) => new RegExp(`(?:^|/)${either(...alternatives)}$`, flags),
    /** Matches the parts one after another. */
    inOrder: (...parts: Part[]) => new RegExp(parts.map((part) => either(part)).join(""), flags),
  };
}

export const { anyOf, anyWord, exactly, inOrder, pathEndingIn } = withFlags("");
export const ignoringCase = withFlags("i");

/** A pattern from a template in which `\` needs no escape. It ignores case. */
export function pattern(template: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(template, ...parts), "i");
}
