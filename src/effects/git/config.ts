// Reads git's configuration format into `section.subsection.name` keys.
export type Setting = [key: string, value: string];

const SECTION = /^\[([\w.-]+)(?:\s+"((?:\\.|[^"\\])*)")?\]/;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t" };

/** Git ignores the letter case of a key, apart from its subsection. */
export function normalKey(key: string): string {
  const [section = "", ...rest] = key.split(".");
  const name = rest.pop() ?? "";
  return [section.toLowerCase(), ...rest, name.toLowerCase()].join(".");
}

export function parseConfig(text: string): Setting[] {
  const settings: Setting[] = [];
  let section = "";
  for (const rawLine of text.replace(/\\\r?\n/g, "").split("\n")) {
    const line = rawLine.trim();
    const header = SECTION.exec(line);
    if (header) section = header[2] === undefined ? (header[1] ?? "") : `${header[1]}.${header[2]}`;
    const [, name, value = "true"] = /^([a-z][\w-]*)\s*(?:=(.*))?/i.exec(line.slice(header?.[0].length).trim()) ?? [];
    if (name) settings.push([normalKey(`${section}.${name}`), unquoted(value)]);
  }
  return settings;
}

function unquoted(value: string): string {
  const beforeComment = /^(?:\\.|"(?:\\.|[^"\\])*"|[^"\\#;])*/.exec(value)?.[0] ?? "";
  return beforeComment.trim().replace(/\\(.)|"/g, (_, escaped = "") => ESCAPES[escaped] ?? escaped);
}
