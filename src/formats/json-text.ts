// Turns the bytes of a user's file into text and JSON, and JSON into a file's text.
import { excerpt } from "./printable.ts";
import { messageOf, UserError } from "./user-error.ts";

/** Decodes UTF-8 and drops a byte order mark. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(`${source}: is not UTF-8 text. Save it with the UTF-8 encoding.`);
  }
}

export function parseJson(text: string, source: string): unknown {
  if (text.trim() === "") throw new UserError(`${source}: is empty, but must hold JSON.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineAt = (_: string, position: string) => `on line ${lineOf(text, Number(position))}`;
    const cause = messageOf(error).replace(/in JSON at position (\d+).*/, lineAt);
    throw new UserError(`${source}: is not valid JSON: ${excerpt(cause, 160)}.`);
  }
}

function lineOf(text: string, position: number): number {
  return text.slice(0, position).split("\n").length;
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
