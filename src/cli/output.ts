// Everything that commands print goes through here, so that control characters in it cannot act on the terminal.
import { styleText } from "node:util";
import quote from "shell-quote/quote.js";
import type { Decision } from "../engine/decision.ts";
import { listed } from "../formats/listed.ts";
import { printable } from "../formats/printable.ts";
import { ownCommand } from "../plugin-root.ts";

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

/** Prints on stderr, leaving stdout to the result. */
export function printAside(text: string): void {
  console.error(printable(text));
}

export function warn(message: string): void {
  printAside(`efg: ${message}`);
}

/** Prints nothing for an empty list. */
export function printList(title: string, items: string[]): void {
  if (items.length > 0) print("\n", styled("bold", title), listed(items));
}

/** Adds how to run `efg` to a message that names it, unless that is how we were started. */
export function withOwnName(message: string): string {
  const command = quote(ownCommand());
  return command === "efg" || !message.includes("`efg ") ? message : `${message} (Here, efg is: ${command})`;
}

const DECISION_COLOURS = {
  continue: "green",
  remind: "cyan",
  ask: "yellow",
  block: "red",
  continue_verification: "red",
} as const;

export function inColour(decision: Decision, text: string = decision): Styled {
  return styled(DECISION_COLOURS[decision], text);
}
