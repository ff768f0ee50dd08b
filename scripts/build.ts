// Assembles the self-contained plugin in plugins/execution-fidelity-guard. src/bundles.ts says why it has this shape.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { GUARD, TOOLS } from "../src/bundles.ts";
import { TOOL_COMMANDS } from "../src/cli/tool-commands.ts";
import { compress, fillCodeCaches } from "../src/hosts/install/plugin-files.ts";
import { hookPartsOnly, lazyModules, loadersImport } from "./lazy-modules.ts";
import { thirdPartyLicenses } from "./third-party-licenses.ts";

const root = join(import.meta.dirname, "..");
const plugin = join(root, "plugins", "execution-fidelity-guard");

const COPIED = ["skills", "hooks", "templates", "LICENSE", "NOTICE"];

const bundledFiles: string[] = [];

async function bundle(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    define: { "import.meta.dirname": "__dirname" },
    logLevel: "warning",
    ...options,
    write: false,
    metafile: true,
  });
  bundledFiles.push(...Object.keys(metafile.inputs));
  return outputFiles.map(({ text }) => text).join("");
}

function write(path: string, content: string | Buffer, mode = 0o644): void {
  mkdirSync(dirname(join(plugin, path)), { recursive: true });
  writeFileSync(join(plugin, path), content, { mode });
}

/** One byte for each character lets the bundle be loaded without decoding. esbuild leaves regular expressions alone. */
function toAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

for (const name of readdirSync(plugin)) {
  if (!name.startsWith(".")) rmSync(join(plugin, name), { recursive: true });
}

/** src/bundles.ts calls the function that such a script is. */
const AS_FUNCTION: BuildOptions = {
  banner: { js: '(function(module,require,__dirname,__filename,importFile){"use strict";' },
  footer: { js: "return module.exports})" },
  supported: { "dynamic-import": false },
};

const guard = await bundle("hooks/guard.ts", {
  ...AS_FUNCTION,
  external: TOOL_COMMANDS.map((command) => `./src/cli/${command}.ts`),
  plugins: [lazyModules, hookPartsOnly],
});
write(join("lib", GUARD.code), toAscii(guard));
write("hooks/hook.cjs", await bundle("hooks/hook.ts", { minify: false }));
write("hooks/dsh.mjs", await bundle("hooks/dsh.ts", { minify: false, format: "esm", define: {} }));
write("bin/efg.mjs", await bundle("src/cli/efg.ts", { minify: false, format: "esm", define: {} }), 0o755);
write(join("lib", TOOLS.code), toAscii(await bundle("src/cli/main.ts", { ...AS_FUNCTION, plugins: [loadersImport] })));
compress(join(plugin, "lib", TOOLS.code));

// What a report page holds inline. src/audit/report/render.ts reads it from beside its own bundle.
await build({
  absWorkingDir: root,
  entryPoints: ["src/audit/report/browser/*.css", "src/audit/report/browser/*.js"],
  outdir: join(plugin, "lib", "browser"),
  format: "esm",
  minify: true,
  logLevel: "warning",
});

for (const path of COPIED) {
  cpSync(join(root, path), join(plugin, path), { recursive: true, filter: (file) => !file.endsWith(".ts") });
}
write("THIRD-PARTY-LICENSES", thirdPartyLicenses(root, bundledFiles));
fillCodeCaches(plugin);
