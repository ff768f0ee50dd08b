// Loads the built plugin's bundles. They are laid out for two costs that every tool call pays: starting Node, and
// Codex hashing the whole plugin folder.
// So each has a V8 code cache, and what no hook needs is compressed or moved out.
//
// Built-in modules are fetched by call, because importing one into an ES module loads all of its lazy parts.
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

export interface Bundle {
  code: string;
  cache: string;
}

/** The hooks, and the commands that people and agents run all the time. */
export const GUARD: Bundle = { code: "guard.js", cache: "guard.cache" };
/** The other commands. */
export const TOOLS: Bundle = { code: "tools.js", cache: "tools.cache" };

export const COMPRESSED = ".br";
/** Such a file holds the path of one that lies outside the plugin. */
export const ELSEWHERE = ".at";
/** Only a build or an install may pass it: Codex distrusts a plugin whose folder changes. */
export const SAVE_CACHE = "--save-cache";

export function bundlePath(name: string): string {
  return path.join(import.meta.dirname, "..", "lib", name);
}

/** Where a file is stored: under its name, with `COMPRESSED` added, or elsewhere. */
export function storedAt(path: string): string {
  if (fs.existsSync(path)) return path;
  return fs.existsSync(path + ELSEWHERE) ? fs.readFileSync(path + ELSEWHERE, "utf8") : path + COMPRESSED;
}

export function readBundle(path: string): Buffer {
  const stored = storedAt(path);
  const bytes = fs.readFileSync(stored);
  return stored.endsWith(COMPRESSED) ? process.getBuiltinModule("node:zlib").brotliDecompressSync(bytes) : bytes;
}

/** V8 ignores a cache that another version made, and then only time is lost. */
export function compile({ code, cache }: Bundle) {
  const [filename, cachePath] = [bundlePath(code), bundlePath(cache)];
  const cachedData = fs.existsSync(storedAt(cachePath)) ? readBundle(cachePath) : undefined;
  const { Script } = process.getBuiltinModule("node:vm");
  return new Script(readBundle(filename).toString("latin1"), { filename, cachedData });
}

function load(bundle: Bundle, savesCache: boolean, importFile?: (url: string) => Promise<unknown>) {
  const script = compile(bundle);
  if (savesCache) process.on("exit", () => fs.writeFileSync(bundlePath(bundle.cache), script.createCachedData()));
  const require = process.getBuiltinModule;
  return script.runInThisContext()({}, require, bundlePath(""), bundlePath(bundle.code), importFile);
}

export function loadGuard({ savesCache = false } = {}): typeof import("../hooks/guard.ts") {
  return load(GUARD, savesCache);
}

/** A cached script cannot `import()` a user's adapter, so this module does that for it. */
export function loadTools({ savesCache = false } = {}): typeof import("./cli/main.ts") {
  return load(TOOLS, savesCache, (url) => import(url));
}
