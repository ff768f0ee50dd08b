// Reads what a host printed or kept: JSON Lines, and its saved login.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";

interface SessionFile {
  id: string;
  bytes: string;
  /** Undefined for a line that is not JSON. */
  rows: unknown[];
}

export function readSessionFiles(folder: string): SessionFile[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .map((id) => {
      const bytes = readFileSync(join(folder, id), "utf8");
      return { id, bytes, rows: parseRows(bytes) };
    });
}

export function parseRows(text: string): unknown[] {
  return text.split("\n").filter(Boolean).map(parseRow);
}

/** The rows that have the given shape. Hosts write many other kinds, and add new ones often. */
export function rowsLike<Row>(shape: z.ZodMiniType<Row>, rows: unknown[]): Row[] {
  return rows.flatMap((row) => shape.safeParse(row).data ?? []);
}

function parseRow(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The error never quotes the text, which holds a credential. */
export function parseSecretly<T>(shape: z.ZodMiniType<T>, text: string, source: string, host: string): T {
  const login = shape.safeParse(parseRow(text));
  if (login.success) return login.data;
  throw new UserError(`${source}: is not a login as ${host} saves it.`);
}
