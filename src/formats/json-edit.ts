// Edits the lists in a JSON text, and leaves every comment beside the entry that it is about. jsonc-parser's own
// `modify` moves a trailing comment to a new entry, and drops it with a removed one.
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser/lib/esm/main.js";

/** Makes the list, and the objects around it, if they are missing. */
export function appendToList(text: string, path: string[], entry: unknown): string {
  const root = treeOf(text);
  const depth = [...path, ""].findLastIndex((_, length) => findNodeAtLocation(root, path.slice(0, length)));
  const container = findNodeAtLocation(root, path.slice(0, depth)) ?? root;
  if (depth === path.length) return append(text, container, inline(entry));
  const member = `${JSON.stringify(path[depth])}: ${depth === path.length - 1 ? "[]" : "{}"}`;
  return appendToList(append(text, container, member), path, entry);
}

export function removeFromList(text: string, path: string[], index: number): string {
  const entries = findNodeAtLocation(treeOf(text), path)?.children ?? [];
  const [previous, entry] = [entries[index - 1], entries[index]];
  if (entry === undefined) return text;
  const comma = commaAfter(text, entry) ?? (previous && commaAfter(text, previous));
  const bare = comma === undefined ? text : text.slice(0, comma) + text.slice(comma + 1);
  const start = comma !== undefined && comma < entry.offset ? entry.offset - 1 : entry.offset;
  const [before, after] = [bare.slice(0, start), bare.slice(start + entry.length)];
  const isAloneOnLine = /\n[ \t]*$/.test(before) && /^[ \t]*\r?\n/.test(after);
  if (isAloneOnLine) return before.replace(/\r?\n[ \t]*$/, "") + after.replace(/^[ \t]*/, "");
  return after.startsWith("]") ? before.replace(/ +$/, "") + after : before + after.replace(/^ +/, "");
}

function treeOf(text: string): Node {
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (root === undefined) throw new Error("There is no JSON to edit.");
  return root;
}

function inline(entry: unknown): string {
  return JSON.stringify(entry, null, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The member gets a line of its own, just before the closing bracket. */
function append(text: string, container: Node, member: string): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const indentAt = (offset: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  const outer = indentAt(container.offset);
  const inner = outer + (/\n([ \t]+)"/.exec(text)?.[1] ?? "  ");
  const close = container.offset + container.length - 1;
  const last = container.children?.at(-1);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const end = last ? last.offset + last.length : container.offset + 1;
  const entries = text.slice(container.offset + 1, end) + (last && !hasTrailingComma ? "," : "");
  const kept = (entries + text.slice(end, close)).trimEnd();
  const opened = kept === "" || kept.includes("\n") ? kept : lineBreak + inner + kept.trimStart();
  const added = `${lineBreak}${inner}${member}${hasTrailingComma ? "," : ""}${lineBreak}${outer}`;
  return text.slice(0, container.offset + 1) + opened + added + text.slice(close);
}
