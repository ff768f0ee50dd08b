// Where the files that ship with the guard lie.
import { basename, dirname, join } from "node:path";

/** Every bundle lies one folder below the plugin's root, as this file does below the repository's. */
export const pluginRoot = dirname(import.meta.dirname);

export const cliPath = join(pluginRoot, "bin", "efg.mjs");

/** The words that start this CLI: `efg` if that is how we were started. */
export function ownCommand(): string[] {
  const started = process.argv[1] ?? "";
  // npx and package scripts put it on PATH only for as long as they run.
  return basename(started) === "efg" && !started.includes("node_modules") ? ["efg"] : ["node", cliPath];
}
