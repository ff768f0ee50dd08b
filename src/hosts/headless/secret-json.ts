// Reads a saved login. Unlike other users' files, its faults are reported without quoting it.
import type * as z from "zod/mini";
import { UserError } from "../../formats/user-error.ts";

export function parseSecretly<T>(shape: z.ZodMiniType<T>, text: string, source: string, host: string): T {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    throw new UserError(`${source}: is not a login as ${host} saves it.`);
  }
}
