// Markdown in which other people's text stays text.
export interface Table {
  columns: string[];
  rows: string[][];
}

/** An underscore inside a word is no emphasis, and a dollar sign before a digit closes no formula. */
const MARKUP = /[\\`*[\]<>|&~#]|(?<![a-z\d])_|_(?![a-z\d])|\$(?!\d)/gi;

export function text(plain: string): string {
  const escaped = plain.replace(/\s+/g, " ").replace(MARKUP, "\\$&");
  // Keeps a bare address from becoming a link, or a name from mentioning someone on GitHub.
  return escaped.replace(/:(?=\/\/)|(?<=www)\.|@/gi, "$&<!-- -->");
}

export function table({ columns, rows }: Table): string {
  const line = (cells: string[]) => `| ${cells.map(text).join(" | ")} |`;
  return [line(columns), line(columns.map(() => "---")), ...rows.map(line)].join("\n");
}

export function list(items: string[]): string {
  return items.map((item) => `- ${text(item)}`).join("\n");
}

/** Leaves out the blocks that are empty. */
export function document(blocks: string[]): string {
  return blocks.filter((block) => block !== "").join("\n\n");
}
