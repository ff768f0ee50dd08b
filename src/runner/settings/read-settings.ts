// A run's settings: the defaults, then the run manifest, then the flags.
import { dirname } from "node:path";
import * as z from "zod/mini";
import { suggest } from "../../formats/suggestion.ts";
import { UserError } from "../../formats/user-error.ts";
import { validated } from "../../formats/validate.ts";
import { KIB } from "../../workspace/user-files.ts";
import { readJsonDocument } from "../cases/read-document.ts";
import type { FlagTable } from "./flag-kinds.ts";
import { RUN_FLAGS, type Settings } from "./flags.ts";
import { asTyped, type Given, readFlag, readFlags } from "./read-flags.ts";

const Value = z.union([z.string(), z.number(), z.boolean()]);

export const RunManifest = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.literal("efg.run.v1"),
  settings: z.record(z.string(), z.union([Value, z.array(Value)])),
});

const ROLE_PREFIXES = ["", "semantic-", "advisory-"];

/** Settings that cannot stand beside a flag, so that the flag overrides them too. */
const REPLACED_BY: Record<string, string[]> = {
  guard: ["condition"],
  condition: ["guard"],
  ...Object.fromEntries(
    ROLE_PREFIXES.flatMap((role) => [
      [`${role}host`, [`${role}adapter-module`]],
      [`${role}adapter-module`, [`${role}host`, `${role}model`, `${role}effort`]],
    ]),
  ),
};

export function readSettings(flags: Given): Settings {
  const manifest = flags["run-manifest-file"]?.at(-1);
  const fromFile = manifest === undefined ? {} : readManifest(manifest);
  for (const name of Object.keys(flags).flatMap((flag) => REPLACED_BY[flag] ?? [])) delete fromFile[name];
  return readFlags(RUN_FLAGS, { ...fromFile, ...flags });
}

function readManifest(file: string): Given {
  const { "run-manifest-file": _, ...table }: FlagTable = RUN_FLAGS;
  const { settings } = validated(RunManifest, readJsonDocument(file, 64 * KIB), file);
  const entries = Object.entries(settings).map(([key, value]) => {
    const name = key.replace(/^--/, "");
    const flag = Object.hasOwn(table, name) ? table[name] : undefined;
    if (flag === undefined) {
      throw new UserError(`${file}: settings: "${key}" is not a setting. ${suggest(name, Object.keys(table))}`);
    }
    const source = `${file}: settings.${key}`;
    const values = asTyped(flag, [value].flat(), dirname(file));
    if (values.length > 1 && !flag.isList) throw new UserError(`${source}: must be one value, not a list.`);
    readFlag(flag, values, source);
    return [name, values];
  });
  return Object.fromEntries(entries);
}
