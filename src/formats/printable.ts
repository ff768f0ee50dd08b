// Keeps other people's text from acting on a terminal.

export function printable(text: string): string {
  // Control characters move the cursor; bidirectional overrides reorder what a reader sees.
  const active = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
  return text.replace(active, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The text on one printable line of about `width` characters at most. */
export function excerpt(text: string, width = 120): string {
  const line = text
    .slice(0, width * 8)
    .replace(/\s+/g, " ")
    .trim();
  const isCut = line.length > width || text.length > width * 8;
  return printable(isCut ? `${[...line].slice(0, width - 1).join("")}…` : line);
}
