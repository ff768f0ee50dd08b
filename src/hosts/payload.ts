// Reads fields from a host's JSON. Hosts add fields freely, so only the ones that we use are checked.
import { resolve } from "node:path";
import { UserError } from "../formats/user-error.ts";

export type Payload = Record<string, unknown>;

export function asPayload(value: unknown): Payload {
  return typeof value === "object" && value !== null ? (value as Payload) : {};
}

/** The value that a text spells in JSON. Anything else stays as it is. */
export function revived(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value || "null") : value;
  } catch {
    return value;
  }
}

export function listIn(payload: Payload, field: string): Payload[] {
  const value = payload[field];
  return Array.isArray(value) ? value.map(asPayload) : [];
}

export function textIn(payload: Payload, field: string): string | undefined {
  const value = payload[field];
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function requireText(payload: Payload, field: string, label = field): string {
  const value = payload[field];
  if (typeof value !== "string") throw new UserError(`the event has no text in "${label}".`);
  return value;
}

export const WINDOWS_PATH = /^[a-z]:[\\/]/i;

export function folderIn(payload: Payload): string {
  const cwd = requireText(payload, "cwd");
  return WINDOWS_PATH.test(cwd) ? cwd : resolve(cwd);
}

/** Compares by number. `Intl` would do so too, but cost the warm guard megabytes. */
export function isOlder(version: string, than: string | undefined): boolean {
  const padded = (text: string) => text.replace(/\d+/g, (number) => number.padStart(9, "0"));
  return than !== undefined && padded(version) < padded(than);
}
