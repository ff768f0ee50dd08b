// What a scripted model does, step by step, in words that fit both hosts.
import * as z from "zod/mini";

const text = z.string().check(z.minLength(1));

/** Every step may depend on what the model has been sent so far. */
const conditions = { ifSeen: z.optional(text), unlessSeen: z.optional(text) };

const actionSchemas = [
  z.strictObject({ say: z.string(), ...conditions }),
  z.strictObject({ shell: text, workdir: z.optional(text), background: z.optional(z.boolean()), ...conditions }),
  z.strictObject({ write: text, content: z.string(), ...conditions }),
  z.strictObject({ edit: text, old: text, new: z.string(), ...conditions }),
  z.strictObject({ skill: text, ...conditions }),
  z.strictObject({ goal: z.literal("complete"), ...conditions }),
  z.strictObject({ fail: text, status: z.optional(z.int().check(z.gte(400), z.lte(599))), ...conditions }),
  z.strictObject({
    tool: text,
    namespace: z.optional(text),
    input: z.union([z.string(), z.record(z.string(), z.unknown())]),
    ...conditions,
  }),
] as const;

const subagentSchema = z.strictObject({ subagent: text, steps: z.array(z.union(actionSchemas)), ...conditions });

const stepSchemas = [...actionSchemas, subagentSchema] as const;
const verbs = stepSchemas.map(({ shape }) => Object.keys(shape)[0] ?? "");

/** Runs even when the union has failed, whose own message says only that no form fits. */
const hasOneVerb = z.refine((step) => verbs.filter((verb) => verb in Object(step)).length === 1, {
  message: `must have exactly one of: ${verbs.join(", ")}.`,
  when: () => true,
});

export const stepsSchema = z.array(z.union(stepSchemas).check(hasOneVerb));

export type Step = z.infer<typeof stepsSchema>[number];
