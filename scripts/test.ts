// Runs the test files below the given paths, or all but those in test/slow.
// Each is bundled first: Node 20 cannot run TypeScript, and a loader would cost every file most of a second.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import { pathWithTools } from "./tools-folder.ts";

const root = join(import.meta.dirname, "..");

function testFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) return path.endsWith(".test.ts") ? [path] : [];
  if (basename(path) === "node_modules") return [];
  return readdirSync(path).flatMap((name) => testFiles(join(path, name)));
}

/** Lets a file find its neighbours from inside a bundle. */
const ownPlaces: Plugin = {
  name: "own-places",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const contents = readFileSync(path, "utf8")
        .replaceAll("import.meta.dirname", () => JSON.stringify(dirname(path)))
        .replaceAll("import.meta.url", () => JSON.stringify(pathToFileURL(path)));
      return { contents, loader: "ts" };
    });
  },
};

async function bundled(files: string[], outdir: string): Promise<string[]> {
  await build({
    entryPoints: files,
    outdir,
    outbase: root,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    // These two look for files of their own.
    external: ["esbuild", "playwright-core"],
    // Bundled CommonJS libraries use two names that an ES module lacks.
    define: { __filename: "import.meta.filename" },
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
    sourcemap: true,
    sourcesContent: false,
    logLevel: "error",
    plugins: [ownPlaces],
  });
  return files.map((file) => join(outdir, relative(root, file)).replace(/ts$/, "js"));
}

const named = process.argv.slice(2);
const slow = testFiles(join("test", "slow"));
const files = named.length > 0 ? named.flatMap(testFiles) : testFiles("test").filter((file) => !slow.includes(file));
// Inside the project, so that the bundles find its packages.
mkdirSync(join(root, ".test-bundles"), { recursive: true });
const folder = mkdtempSync(join(root, ".test-bundles", "run-"));
try {
  // One more than there are cores, since a test of a real host often waits.
  const options = ["--enable-source-maps", "--test-reporter=spec", `--test-concurrency=${availableParallelism() + 1}`];
  const args = ["--test", ...options, ...(await bundled(files, folder))];
  const env = { ...process.env, PATH: pathWithTools };
  process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit", env }).status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
