// Markdown in which other people's text stays text.
export interface Table {
  columns: string[];
  rows: string[][];
}

export function markdownText(text: string): string {
  // The second step keeps a bare address from becoming a link, or a name from mentioning someone on GitHub.
  const escaped = text.replace(/\s+/g, " ").replace(/[\\`*[\]<>|&~#]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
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
