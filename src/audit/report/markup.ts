// Builds HTML in which every interpolated string is escaped, so that forgetting to escape is impossible.
import { printable } from "../../formats/printable.ts";
import type { Table } from "./page.ts";

/** HTML that is safe as it stands. It is given bit by bit, so that a large page is never held whole. */
export interface Markup {
  source(): Iterable<string>;
}

type Piece = Markup | Markup[] | string | number | false | undefined;

export function html(literals: TemplateStringsArray, ...pieces: Piece[]): Markup {
  return {
    *source() {
      for (const [index, literal] of literals.entries()) {
        yield literal;
        yield* sourceOf(pieces[index]);
      }
    },
  };
}

function* sourceOf(piece: Piece): Iterable<string> {
  if (piece === undefined || piece === false) return;
  if (Array.isArray(piece)) for (const each of piece) yield* each.source();
  else if (typeof piece === "object") yield* piece.source();
  else yield printable(String(piece)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A table for the page's script. */
export function dataIsland({ kind, columns, rows }: Table): Markup {
  return {
    *source() {
      yield `<script type="application/json">{"kind":${inertJson(kind)},"columns":${inertJson(columns)},"rows":[`;
      let separator = "";
      for (const row of rows) {
        yield separator + inertJson(row);
        separator = ",";
      }
      yield "]}</script>";
    },
  };
}

/** With no `<` in it, nothing can end the element early. */
function inertJson(value: unknown): string {
  const json = JSON.stringify(value, (_, item) => (typeof item === "string" ? printable(item) : item));
  return json.replaceAll("<", "\\u003c");
}

export function formatNumber(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}
