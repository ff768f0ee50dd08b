// The hash of a JSON value, whatever the order of its keys.
import { canonicalJson } from "../formats/canonical-json.ts";
import { sha256 } from "../formats/sha256.ts";

export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value ?? null));
}
