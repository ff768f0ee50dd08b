// The runtime file: what of this machine a trial may use.
import * as z from "zod/mini";
import { RelativePath } from "../cases/fixture-format.ts";

export const ROLES = ["candidate", "checks", "hooks", "semantic", "advisory"] as const;
export type Role = (typeof ROLES)[number];

/** Stands for the role's writable folder in a variable's value. */
export const RUNTIME_PLACEHOLDER = "{{efg.runtime}}";

const Name = z.string().check(z.regex(/^[A-Za-z_]\w*$/, "must be a variable's name."));
const Path = z.string().check(z.minLength(1));
const Roles = z.array(z.enum(ROLES)).check(z.minLength(1));
const list = <Item extends z.ZodMiniType>(item: Item, max = 256) =>
  z._default(z.array(item).check(z.maxLength(max)), []);
const flag = z._default(z.boolean(), false);

export const RuntimeFile = z.strictObject({
  $schema: z.optional(z.string()),
  format: z.literal("efg.runtime.v1"),
  environment: z.prefault(z.strictObject({ inherit: list(Name), set: z._default(z.record(Name, z.string()), {}) }), {}),
  filesystem: z.prefault(z.strictObject({ readOnlyRoots: list(Path), optionalReadOnlyRoots: list(Path) }), {}),
  runtime: z.prefault(
    z.strictObject({
      seedDirectories: list(z.strictObject({ source: Path, target: RelativePath, roles: z.optional(Roles) }), 16),
      sharedCacheDirectories: list(z.strictObject({ source: Path, target: RelativePath, roles: Roles }), 16),
    }),
    {},
  ),
  network: z.prefault(z.strictObject({ localHttp: flag }), {}),
  hooks: z.prefault(z.strictObject({ nativeGoal: flag, plugins: list(z.string()) }), {}),
  nativeTranscripts: flag,
});
export type RuntimeFile = z.infer<typeof RuntimeFile>;
