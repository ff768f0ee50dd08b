// Everything that commands print goes through here, so that other people's text stays text.
import { styleText } from "node:util";
import { printable } from "../formats/printable.ts";

type Style = Parameters<typeof styleText>[0];

/** Text in a style that shows on a terminal only. */
export interface Styled {
  style: Style;
  text: string;
}

export function styled(style: Style, text: string): Styled {
  return { style, text };
}

/** Prints the pieces as one line. */
export function print(...pieces: (string | Styled)[]): void {
  const hasColour = process.stdout.isTTY && process.stdout.hasColors();
  const render = (piece: string | Styled) => {
    if (typeof piece === "string") return printable(piece);
    return hasColour ? styleText(piece.style, printable(piece.text)) : printable(piece.text);
  };
  console.log(pieces.map(render).join(""));
}

export function printJson(value: unknown): void {
  console.log(printable(JSON.stringify(value, null, 2)));
}
