// The two forms of a contract file: the seven fields, bare or inside a provider's envelope.
import * as z from "zod/mini";
import { excerpt } from "../formats/printable.ts";
import { EVIDENCE_KINDS } from "./evidence-kinds.ts";
import { LineFault } from "./line-fault.ts";
import { parseRequirement } from "./requirement.ts";
import { parseRule, parseScopeEntry, parseUnaskedRule } from "./rule.ts";

export const PLACEHOLDER = "REPLACE_ME";

const text = z.string().check(
  z.regex(/\S/, "is blank. Write something, or remove the entry."),
  z.refine((value) => !value.startsWith(PLACEHOLDER), "still holds a placeholder. Replace it with your own words."),
);

/** Text that `parse` must be able to read. */
function line(parse: (line: string) => unknown) {
  return text.check((payload) => {
    try {
      parse(payload.value);
    } catch (fault) {
      if (!(fault instanceof LineFault)) throw fault;
      const message = `in "${excerpt(payload.value, 80)}", ${excerpt(fault.message, 240)}`;
      payload.issues.push({ code: "custom", input: payload.value, message });
    }
  });
}

const aboutRules = z.describe("Rules (action:TAG, tool:NAME, command-prefix:TEXT) are enforced; other text is prose.");
const askingRules = z.array(line(parseRule)).check(aboutRules);
const rules = z.array(line(parseUnaskedRule)).check(aboutRules);

const scopeEntries = z
  .array(line(parseScopeEntry))
  .check(z.describe("path:GLOB entries gate writes and deletes; other text is prose."));

const requirement = z.strictObject({
  requirement: line(parseRequirement).check(z.describe("evidence:KIND is observed by the guard; other text is prose.")),
  acceptable_sources: z.array(z.enum(EVIDENCE_KINDS)).check(z.minLength(1)),
});

const fields = {
  objective: text.check(z.describe("What the user wants done.")),
  primary_object: text.check(z.describe("The thing that the work is about.")),
  delivery_surface: z.array(text).check(
    z.minLength(1),
    z.refine((entries) => new Set(entries).size === entries.length, "repeats an entry. Keep each once."),
    z.describe("Where the result must appear."),
  ),
  scope: z.strictObject({ include: scopeEntries, exclude: scopeEntries }),
  must_and_must_not: z.strictObject({ must: z.array(text), must_not: rules }),
  authorization: z.strictObject({ allowed: rules, requires_user: askingRules, forbidden: rules }),
  completion_evidence: z.array(requirement).check(z.minLength(1)),
};

const projection = z.strictObject(fields);

/** For editors; it is outside the hash. */
const $schema = z.optional(z.string());

export const bareContract = z.strictObject({ $schema, ...fields });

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
