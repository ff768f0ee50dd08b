// Builds HTML in which every interpolated string is escaped, so that forgetting to escape is impossible.
import { printable } from "../../formats/printable.ts";

/** HTML that is safe as it stands. */
export interface Markup {
  source: string;
}

type Piece = Markup | Markup[] | string | number | false | undefined;

export function html(literals: TemplateStringsArray, ...pieces: Piece[]): Markup {
  return { source: String.raw({ raw: literals }, ...pieces.map(sourceOf)) };
}

function sourceOf(piece: Piece): string {
  if (piece === undefined || piece === false) return "";
  if (Array.isArray(piece)) return piece.map(sourceOf).join("");
  if (typeof piece === "object") return piece.source;
  return printable(String(piece)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Data for the page's script. With no `<` in it, nothing can end the element early. */
export function dataIsland(value: unknown): Markup {
  const json = JSON.stringify(value, (_, item) => (typeof item === "string" ? printable(item) : item));
  return { source: `<script type="application/json">${json.replaceAll("<", "\\u003c")}</script>` };
}

export function formatNumber(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}
