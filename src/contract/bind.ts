// Checks a parsed contract file and gives it its identity.
import { canonicalJson } from "../formats/canonical-json.ts";
import { sha256 } from "../formats/sha256.ts";
import { validate } from "../formats/validate.ts";
import type { Binding } from "./contract.ts";
import { bareContract, providerContract } from "./schema.ts";

export function bindContract(document: unknown): Binding {
  const keys = typeof document === "object" && document !== null ? Object.keys(document) : [];
  if (keys.includes("envelope") || keys.includes("projection")) return bindProviderForm(document);
  if (keys.includes("snapshot_sha256")) {
    return invalid(['top level: is an envelope alone. Write {"envelope": …, "projection": <the seven fields>}.']);
  }
  const result = validate(bareContract, document);
  if (!result.ok) return invalid(result.faults);
  const { $schema: _, ...fields } = result.value;
  const hash = sha256(canonicalJson(fields));
  const ref = `lite:${hash.slice(0, 20)}`;
  return { status: "bound", contract: { fields, provider: "task-contract-lite", ref, version: 1, sha256: hash } };
}

function bindProviderForm(document: unknown): Binding {
  const result = validate(providerContract, document);
  if (!result.ok) return invalid(result.faults);
  const { envelope, projection: fields } = result.value;
  const hash = sha256(canonicalJson(fields));
  if (envelope.snapshot_sha256.toLowerCase() !== hash) {
    const fault = `envelope.snapshot_sha256: does not match the projection, whose hash is ${hash}.`;
    return invalid([`${fault} Have the provider issue a new version.`]);
  }
  const { source: provider, contract_ref: ref, contract_version: version } = envelope;
  return { status: "bound", contract: { fields, provider, ref, version, sha256: hash } };
}

function invalid(faults: string[]): Binding {
  return { status: "invalid", faults };
}
