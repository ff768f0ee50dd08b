// Assembles the self-contained plugin in plugins/execution-fidelity-guard.
import { chmodSync, cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { fillCodeCache } from "../src/hosts/code-cache.ts";

const root = join(import.meta.dirname, "..");
const plugin = join(root, "plugins", "execution-fidelity-guard");

const COPIED = ["skills", "hooks", "LICENSE", "NOTICE"];

const NODE_BUNDLE: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
};

// Bundled CommonJS libraries call `require`, which an ES module lacks.
const REQUIRE = 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);';

for (const name of readdirSync(plugin)) {
  if (!name.startsWith(".")) rmSync(join(plugin, name), { recursive: true });
}

await build({
  ...NODE_BUNDLE,
  entryPoints: { "bin/efg": "src/cli/efg.ts" },
  outdir: plugin,
  chunkNames: "lib/[name]-[hash]",
  outExtension: { ".js": ".mjs" },
  banner: { js: REQUIRE },
  define: { __filename: "import.meta.filename" },
  splitting: true,
  format: "esm",
});
chmodSync(join(plugin, "bin", "efg.mjs"), 0o755);

// What a report page holds inline. src/audit/report/render.ts reads it from beside its own bundle.
await build({
  absWorkingDir: root,
  entryPoints: ["src/audit/report/browser/*.css", "src/audit/report/browser/*.js"],
  outdir: join(plugin, "lib", "browser"),
  format: "esm",
  minify: true,
  logLevel: "warning",
});

// CommonJS in one file starts sooner than any ES module.
const hookOptions: BuildOptions = { ...NODE_BUNDLE, format: "cjs", define: { "import.meta.dirname": "__dirname" } };
await build({ ...hookOptions, entryPoints: ["hooks/hook.ts"], outfile: join(plugin, "hooks", "hook.cjs") });
await build({
  ...hookOptions,
  entryPoints: ["hooks/guard.ts"],
  outfile: join(plugin, "lib", "guard.js"),
  banner: { js: '(function(require,__dirname){"use strict";' },
  footer: { js: "})" },
  supported: { "dynamic-import": false },
});

for (const path of COPIED) {
  cpSync(join(root, path), join(plugin, path), { recursive: true, filter: (file) => !file.endsWith(".ts") });
}
fillCodeCache(plugin);
