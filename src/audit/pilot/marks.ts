// The user's verdicts on would-blocks and would-asks: a JSON Lines file, where a receipt's last mark holds.
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../../formats/json-text.ts";
import { validated } from "../../formats/validate.ts";
import { withFile } from "../../store/private-files.ts";
import { digest, type Receipt } from "../../store/records.ts";
import { inStorage } from "../../store/store-error.ts";
import { wouldHave } from "../../store/totals.ts";
import { MIB, readText } from "../../workspace/user-files.ts";

const MAX_BYTES = 64 * MIB;

export const MARKS = ["right", "wrong"] as const;

export const pilotMark = z.strictObject({
  schema_version: z.literal("1.0"),
  /** The receipt's hash, which is the same in the log and in every export. */
  receipt: digest,
  mark: z.enum(MARKS),
  at: z.optional(z.string()),
});

export type Mark = (typeof MARKS)[number];
export type Marks = Map<string, Mark>;

export function isCandidate(receipt: Receipt): boolean {
  const would = wouldHave(receipt);
  return would === "block" || would === "ask";
}

export function defaultMarksFile(stateDir: string): string {
  return join(stateDir, "pilot-marks.jsonl");
}

/** An absent file holds no marks, unless it is required. */
export function readMarks(path: string, isRequired = false): Marks {
  const marks: Marks = new Map();
  for (const [index, line] of textOf(path, isRequired).split("\n").entries()) {
    if (line.trim() === "") continue;
    const source = `${path}:${index + 1}`;
    const { receipt, mark } = validated(pilotMark, parseJson(line, source), source);
    marks.set(receipt, mark);
  }
  return marks;
}

export function saveMark(path: string, { hash }: Receipt, mark: Mark): void {
  const line = JSON.stringify({ schema_version: "1.0", receipt: hash, mark, at: new Date().toISOString() });
  inStorage(path, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // An editor may have dropped the file's last line break.
    const separator = /[^\n]/.test(textOf(path).slice(-1)) ? "\n" : "";
    withFile(path, "append", (file) => appendFileSync(file, `${separator}${line}\n`));
  });
}

function textOf(path: string, isRequired = false): string {
  return isRequired || existsSync(path) ? readText(path, MAX_BYTES) : "";
}
