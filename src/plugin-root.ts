// Where the files that ship with the guard lie.
import { dirname, join } from "node:path";

/** Every bundle lies one folder below the plugin's root, as this file does below the repository's. */
export const pluginRoot = dirname(import.meta.dirname);

export const cliPath = join(pluginRoot, "bin", "efg.mjs");
