// Loads the built plugin's bundles. They are laid out for two costs that every tool call pays: starting Node, and
// Codex hashing the whole plugin folder. So the guard has a V8 code cache, and all that it can do without is compressed.
//
// Built-in modules are fetched by call, because importing one into an ES module loads all of its lazy parts.
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

export const GUARD_BUNDLE = "guard.js";
export const TOOLS_BUNDLE = "tools.js";
export const CODE_CACHE = "guard.cache";
export const COMPRESSED = ".br";
/** Such a file holds the path of a compressed bundle that lies outside the plugin. */
export const ELSEWHERE = ".at";

export function bundlePath(name: string): string {
  return path.join(import.meta.dirname, "..", "lib", name);
}

/** Reads a file that may be stored under its name with `COMPRESSED` or `ELSEWHERE` added. */
export function readBundle(path: string): Buffer {
  if (fs.existsSync(path)) return fs.readFileSync(path);
  return process.getBuiltinModule("node:zlib").brotliDecompressSync(readCompressed(path));
}

export function readCompressed(path: string): Buffer {
  const isElsewhere = fs.existsSync(path + ELSEWHERE);
  return fs.readFileSync(isElsewhere ? fs.readFileSync(path + ELSEWHERE, "utf8") : path + COMPRESSED);
}

function hasBundle(path: string): boolean {
  return fs.existsSync(path) || fs.existsSync(path + COMPRESSED);
}

/** V8 ignores a cache that another version made, and then only time is lost. */
export function compileGuard() {
  const [filename, cache] = [bundlePath(GUARD_BUNDLE), bundlePath(CODE_CACHE)];
  const cachedData = hasBundle(cache) ? readBundle(cache) : undefined;
  const { Script } = process.getBuiltinModule("node:vm");
  return new Script(readBundle(filename).toString("latin1"), { filename, cachedData });
}

/** Only a build or an install may save the cache: Codex distrusts a plugin whose folder changes. */
export function loadGuard({ savesCache = false } = {}): typeof import("../hooks/guard.ts") {
  const script = compileGuard();
  if (savesCache) process.on("exit", () => fs.writeFileSync(bundlePath(CODE_CACHE), script.createCachedData()));
  return script.runInThisContext()({}, process.getBuiltinModule, bundlePath(""), bundlePath(GUARD_BUNDLE));
}

/** Compiled as a real module, so that it can `import()` a user's adapter. */
export function loadTools(): typeof import("./cli/main.ts") {
  const filename = bundlePath(TOOLS_BUNDLE);
  const { Module } = process.getBuiltinModule("node:module");
  const module = new Module(filename) as NodeJS.Module & { _compile(source: string, filename: string): void };
  module._compile(readBundle(filename).toString(), filename);
  return module.exports;
}
