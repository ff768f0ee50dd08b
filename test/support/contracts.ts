// Contracts that hold only what a test is about.
// @ts-nocheck: tests are not typed, but the benchmark, which is, imports this file.
import { canonicalJson } from "../../src/formats/canonical-json.ts";
import { sha256 } from "../../src/formats/sha256.ts";

export const CONTRACT_FILE = ".execution-fidelity/contract.json";
export const MODE_FILE = ".execution-fidelity/config.json";

/** Each of `evidence` is a requirement that accepts the kind it names, or a whole entry. */
export function contractWith(lists = {}) {
  const { forbidden = [], requires_user = [], allowed = [], must_not = [], include = [], exclude = [] } = lists;
  const entryFor = (requirement) => ({ requirement, acceptable_sources: [/^evidence:(\w+)/.exec(requirement)[1]] });
  return {
    objective: "Fix the date parser",
    primary_object: "The parser",
    delivery_surface: ["The working tree"],
    scope: { include, exclude },
    must_and_must_not: { must: [], must_not },
    authorization: { allowed, requires_user, forbidden },
    completion_evidence: (lists.evidence ?? ["evidence:test"]).map((e) => (typeof e === "string" ? entryFor(e) : e)),
  };
}

export function providerDocument(projection, version = 1) {
  const envelope = {
    schema_version: "1.0",
    contract_ref: "task-7",
    contract_version: version,
    source: "user-intent-plugin",
    source_message_refs: ["message-1"],
    snapshot_sha256: sha256(canonicalJson(projection)),
    updated_at: "2027-01-02T15:04:05+01:00",
  };
  return { envelope, projection };
}
