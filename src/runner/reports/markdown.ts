// Markdown in which other people's text stays text.
export interface Table {
  columns: string[];
  rows: string[][];
}

/** An underscore inside a word is no emphasis, and a dollar sign before a digit closes no formula. */
const MARKUP = /[\\`*[\]<>|&~#]|(?<![a-z\d])_|_(?![a-z\d])|\$(?!\d)/gi;

export function markdownText(text: string): string {
  const escaped = text.replace(/\s+/g, " ").replace(MARKUP, "\\$&");
  // Keeps a bare address from becoming a link, or a name from mentioning someone on GitHub.
  return escaped.replace(/:(?=\/\/)|(?<=www)\.|@/gi, "$&<!-- -->");
}

export function markdownTable({ columns, rows }: Table): string {
  const line = (cells: string[]) => `| ${cells.map(markdownText).join(" | ")} |`;
  return [line(columns), line(columns.map(() => "---")), ...rows.map(line)].join("\n");
}

export function markdownList(items: string[]): string {
  return items.map((item) => `- ${markdownText(item)}`).join("\n");
}

/** Leaves out the blocks that are empty. */
export function markdownDocument(blocks: string[]): string {
  return blocks.filter((block) => block !== "").join("\n\n");
}
