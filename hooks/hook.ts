// What a host starts: `node hook.cjs [--warm] HOST`. It loads the guard from V8's code cache, which halves our cost.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const folder = join(import.meta.dirname, "..", "lib");
const bundle = join(folder, "guard.js");
const cache = join(folder, "guard.cache");

// V8 ignores a cache that another version made, and then only the time is lost.
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(readFileSync(bundle, "utf8"), { filename: bundle, cachedData });

// Only a build or an install passes this: Codex distrusts a plugin whose folder changes.
if (process.argv.includes("--save-cache")) process.on("exit", () => writeFileSync(cache, script.createCachedData()));

script.runInThisContext()(require, folder);
