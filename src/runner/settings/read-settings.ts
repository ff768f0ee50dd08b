// A run's settings: the defaults, then the run manifest, then the flags.
import { dirname } from "node:path";
import * as z from "zod/mini";
import { suggest } from "../../formats/suggestion.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { KIB, readJson } from "../../workspace/user-files.ts";
import type { FlagTable } from "./flag-kinds.ts";
import { RUN_FLAGS, type Settings } from "./flags.ts";
import { asTyped, type Given, readFlags } from "./read-flags.ts";

const Value = z.union([z.string(), z.number(), z.boolean()]);

export const RunManifest = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.literal("efg.run.v1"),
  settings: z.record(z.string(), z.union([Value, z.array(Value)])),
});

export function readSettings(flags: Given): Settings {
  const manifest = flags["run-manifest-file"]?.at(-1);
  const fromFile = manifest === undefined ? {} : readManifest(manifest);
  // These two say the same thing, so either flag overrides both settings.
  const overridden: Given = flags.guard || flags.condition ? { guard: [], condition: [] } : {};
  return readFlags(RUN_FLAGS, { ...fromFile, ...overridden, ...flags });
}

function readManifest(file: string): Given {
  const { "run-manifest-file": _, ...table }: FlagTable = RUN_FLAGS;
  const { settings } = validated(RunManifest, readJson(file, 64 * KIB), file);
  const entries = Object.entries(settings).map(([key, value]) => {
    const name = key.replace(/^--/, "");
    const flag = Object.hasOwn(table, name) ? table[name] : undefined;
    if (flag === undefined) {
      throw new UserError(`${file}: settings: "${key}" is not a setting. ${suggest(name, Object.keys(table))}`);
    }
    return [name, asTyped(flag, [value].flat(), dirname(file))];
  });
  return Object.fromEntries(entries);
}
