// Finds the git checkout that holds a path on disk, without running git.
import { resolve } from "node:path";
import { type Checkout, checkoutOf } from "../effects/git/checkout.ts";
import { resolvePath } from "../effects/paths.ts";
import { diskFacts } from "./disk-facts.ts";

/** The paths that it gives have forward slashes, and links in them are not resolved. */
export function findCheckout(path: string): Checkout | undefined {
  const facts = diskFacts(process.env);
  const absolute = resolvePath(resolve(path), null, facts);
  return absolute === null ? undefined : checkoutOf(absolute, facts);
}
