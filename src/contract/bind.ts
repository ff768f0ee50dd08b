// Checks a contract file, bare or inside a provider's envelope, and gives the contract its identity.
import * as z from "zod/mini";
import { parseCommentedJson } from "../formats/authored-json.ts";
import { canonicalJson } from "../formats/canonical-json.ts";
import { parseJson } from "../formats/json-text.ts";
import { excerpt } from "../formats/printable.ts";
import { sha256 } from "../formats/sha256.ts";
import { UserError } from "../formats/user-error.ts";
import { validate } from "../formats/validate.ts";
import type { Binding } from "./contract.ts";
import { EVIDENCE_KINDS } from "./evidence-kinds.ts";
import { EVIDENCE_QUALIFIERS, HEADS, NOTES, QUALIFIERS, usageOf } from "./grammar.ts";
import { LineFault } from "./line.ts";
import { parseRequirement } from "./requirement.ts";
import { parseRule, parseScopeEntry, parseUnaskedRule } from "./rule.ts";

export const PLACEHOLDER = "REPLACE_ME";
const LONE_ENVELOPE = 'top level: is an envelope alone. Write {"envelope": …, "projection": <the seven fields>}.';

const text = z.string().check(
  z.regex(/\S/, "is blank. Write something, or remove the entry."),
  z.refine((value) => !value.startsWith(PLACEHOLDER), "still holds a placeholder. Replace it with your own words."),
);

export function lineFault(text: string, parse: (line: string) => unknown = parseRule): string | undefined {
  try {
    parse(text);
    return undefined;
  } catch (fault) {
    if (fault instanceof LineFault) return fault.message;
    throw fault;
  }
}

/** Text that `parse` must be able to read. */
function line(parse: (line: string) => unknown) {
  return text.check((payload) => {
    const fault = lineFault(payload.value, parse);
    if (fault === undefined) return;
    const message = `in "${excerpt(payload.value, 80)}", ${excerpt(fault, 240)}`;
    payload.issues.push({ code: "custom", input: payload.value, message });
  });
}

const aboutRules = z.describe(
  `A rule is enforced, and other text is prose. It starts with one of ${usageOf(HEADS).join(", ")}. ` +
    `These may follow: ${[QUALIFIERS, NOTES].flatMap(usageOf).join(", ")}.`,
);
const askingRules = z.array(line(parseRule)).check(aboutRules);
const rules = z.array(line(parseUnaskedRule)).check(aboutRules);

const scopeEntries = z
  .array(line(parseScopeEntry))
  .check(z.describe("path:GLOB entries gate writes and deletes; other text is prose."));

const requirement = z.strictObject({
  requirement: line(parseRequirement).check(
    z.describe(
      "evidence:KIND is observed, and other text is prose. " +
        `These may follow: ${usageOf(EVIDENCE_QUALIFIERS).join(", ")}.`,
    ),
  ),
  acceptable_sources: z.array(z.enum(EVIDENCE_KINDS)).check(z.minLength(1)),
});

const task = {
  objective: text.check(z.describe("What the user wants done.")),
  primary_object: text.check(z.describe("The thing that the work is about.")),
  delivery_surface: z.array(text).check(
    z.minLength(1),
    z.refine((entries) => new Set(entries).size === entries.length, "repeats an entry. Keep each once."),
    z.describe("Where the result must appear."),
  ),
};

const scope = { include: scopeEntries, exclude: scopeEntries };
const musts = { must: z.array(text), must_not: rules };
const authorization = { allowed: rules, requires_user: askingRules, forbidden: rules };

const projection = z.strictObject({
  ...task,
  scope: z.strictObject(scope),
  must_and_must_not: z.strictObject(musts),
  authorization: z.strictObject(authorization),
  completion_evidence: z.array(requirement).check(z.minLength(1)),
});

type TextList = z.ZodMiniType<string[], string[]>;

/** What is left out is filled in before hashing, so that it makes no other contract than an empty list does. */
function optionalLists<Name extends string>(lists: Record<Name, TextList>) {
  const filled = Object.entries<TextList>(lists).map(([name, list]) => [name, z._default(list, [])]);
  const shape = Object.fromEntries(filled) as Record<Name, z.ZodMiniDefault<TextList>>;
  return z.prefault(z.strictObject(shape), {} as never);
}

/** For editors; it is outside the hash. */
const $schema = z.optional(z.string());

export const bareContract = z.strictObject({
  $schema,
  ...task,
  scope: optionalLists(scope),
  must_and_must_not: optionalLists(musts),
  authorization: optionalLists(authorization),
  completion_evidence: z._default(z.array(requirement), []),
});

export const providerContract = z.strictObject({
  $schema,
  envelope: z.strictObject({
    schema_version: z.literal("1.0"),
    contract_ref: text,
    contract_version: z.int().check(z.minimum(1)),
    source: z.literal("user-intent-plugin"),
    source_message_refs: z.array(text),
    snapshot_sha256: z.string().check(z.regex(/^[0-9a-fA-F]{64}$/, "must be 64 hexadecimal digits.")),
    updated_at: z.iso.datetime({ offset: true, error: "must be an RFC 3339 time, such as 2027-01-02T15:04:05Z." }),
  }),
  projection,
});

export type ContractFields = z.infer<typeof projection>;

/** Each fault starts with `source`. */
export function bindContractText(text: string, source: string): Binding {
  try {
    const binding = bindContract(parseCommentedJson(text, source));
    if (binding.status === "invalid") return { ...binding, faults: binding.faults.map((each) => `${source}: ${each}`) };
    // A program writes the envelope, and other programs read it as plain JSON.
    if (binding.status === "bound" && binding.contract.provider === "user-intent-plugin") parseJson(text, source);
    return binding;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { status: "invalid", faults: [error.message] };
  }
}

export function bindContract(document: unknown): Binding {
  const keys = typeof document === "object" ? Object.keys(document ?? {}) : [];
  if (keys.includes("envelope") || keys.includes("projection")) return bindProviderForm(document);
  if (keys.includes("snapshot_sha256")) return { status: "invalid", faults: [LONE_ENVELOPE] };
  const result = validate(bareContract, document);
  if (!result.ok) return { status: "invalid", faults: result.faults };
  const { $schema: _, ...fields } = result.value;
  const hash = sha256(canonicalJson(fields));
  const ref = `lite:${hash.slice(0, 20)}`;
  return { status: "bound", contract: { fields, provider: "task-contract-lite", ref, version: 1, sha256: hash } };
}

function bindProviderForm(document: unknown): Binding {
  const result = validate(providerContract, document);
  if (!result.ok) return { status: "invalid", faults: result.faults };
  const { envelope, projection: fields } = result.value;
  const hash = sha256(canonicalJson(fields));
  if (envelope.snapshot_sha256.toLowerCase() !== hash) {
    const fault = `envelope.snapshot_sha256: does not match the projection, whose hash is ${hash}.`;
    return { status: "invalid", faults: [`${fault} Have the provider issue a new version.`] };
  }
  const { source: provider, contract_ref: ref, contract_version: version } = envelope;
  return { status: "bound", contract: { fields, provider, ref, version, sha256: hash } };
}
