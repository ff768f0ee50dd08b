// Builds the typed library in dist/. It stays out of the plugin, whose folder Codex hashes at every hook call.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { hookPartsOnly } from "./lazy-modules.ts";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");

const BANNER = [
  // Bundled CommonJS libraries call `require`, which an ES module lacks.
  'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
  // The code finds the plugin's files from its own folder, so it is told that it lies in the plugin.
  'const pluginLib = require("node:path").join(import.meta.dirname, "../plugins/execution-fidelity-guard/lib");',
];

rmSync(dist, { recursive: true, force: true });

const options: BuildOptions = {
  absWorkingDir: root,
  outdir: dist,
  outExtension: { ".js": ".mjs" },
  banner: { js: BANNER.join("\n") },
  define: { __filename: "import.meta.filename", "import.meta.dirname": "pluginLib" },
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
};
await build({ ...options, entryPoints: { guard: "src/library.ts" }, plugins: [hookPartsOnly] });
await build({ ...options, entryPoints: { runner: "src/runner/index.ts" } });

const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
execFileSync(process.execPath, [tsc, "--project", join(root, "scripts", "tsconfig.library.json")], {
  stdio: "inherit",
});

// The package has no dependencies, so it brings the declarations of the libraries that its own types mention.
for (const name of ["zod", "unbash", "commander"]) {
  cpSync(join(root, "node_modules", name), join(dist, "types", "node_modules", name), {
    recursive: true,
    filter: (path) =>
      !/zod[\\/](src|v3)$/.test(path) &&
      (statSync(path).isDirectory() || /(\.d\.[cm]?ts|package\.json|LICENSE)$/.test(path)),
  });
}
