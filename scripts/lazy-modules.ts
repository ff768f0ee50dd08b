// Makes the guard's bundle evaluate some modules only when one of their exports is first used.
// Evaluating the whole catalogue would cost a cold hook more than all of its real work.
import { resolve } from "node:path";
import type { Plugin } from "esbuild";

const LAZY = [
  /\/effects\/(?:programs\/(?!catalogue)|powershell\/walk|queries\/(?:client|project-database))/,
  /\/effects\/(?:inline\/models|command-match)/,
  /\/world\/loss\/|\/engine\/stake|\/store\/saves|\/effects\/regenerable/,
  /\/session\/(?:contract-change|limits)|\/formats\/authored-json|\/evidence\/(?:summaries|claims\/)/,
  /\/contract\/(?:glob-match|bind|loosening|briefing)/,
  /\/session\/(?:requests\/|hearing|permission|questions|grant|acts)|\/world\/user/,
  /\/session\/completion\/(?!progress)/,
  /\/formats\/suggestion|\/hosts\/(?:copilot\/(?:log|live-session)|dsh\/log)/,
  /\/world\/fingerprint\/disk-checkouts/,
];

export const lazyModules: Plugin = {
  name: "lazy-modules",
  setup(build) {
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir, kind }) => {
      const target = resolve(resolveDir, path).replaceAll("\\", "/");
      const isLazy = kind === "import-statement" && LAZY.some((pattern) => pattern.test(target));
      return isLazy ? { path: target, namespace: "lazy" } : undefined;
    });
    build.onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
      const { metafile } = await build.esbuild.build({
        entryPoints: [path],
        format: "esm",
        write: false,
        metafile: true,
      });
      const exported = Object.values(metafile.outputs).flatMap(({ exports }) => exports);
      const getters = exported.map((name) => `get ${name}() { return load().${name} }`);
      const load = `let loaded; const load = () => (loaded ??= require(${JSON.stringify(path)}));`;
      return { contents: `${load} module.exports = { ${getters.join(", ")} };`, resolveDir: "/" };
    });
  },
};

/** Leaves out of a bundle the parts of each host's descriptor that no hook uses: install, replay, headless runs, import. */
export const hookPartsOnly: Plugin = {
  name: "hook-parts-only",
  setup(build) {
    build.onResolve(
      { filter: /^\.\/(?:install|transcript|rollout|headless|permissions)\.ts$/ },
      ({ path, importer }) =>
        /hosts[\\/]\w+[\\/]host\.ts$/.test(importer) ? { path, namespace: "left-out" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "left-out" }, () => ({ contents: "module.exports = {};" }));
  },
};

/** Has a bundle import a user's file with the function that src/bundles.ts hands it. */
export const loadersImport: Plugin = {
  name: "loaders-import",
  setup(build) {
    const contents = "const handed = importFile; export { handed as importFile };";
    build.onLoad({ filter: /[\\/]import-file\.ts$/ }, () => ({ contents }));
  },
};
