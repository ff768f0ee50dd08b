// The runner's pages, followed as a user would, with the packed product.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { quote } from "shell-quote";
import { blocksIn } from "../support/manual.ts";
import { installPackedProduct } from "../support/packed-product.ts";
import { repository, writeFiles } from "../support/scratch.ts";

/** In the order that a reader takes them: later pages use the files and runs that earlier ones made. */
const PAGES = ["evaluation/running.md", "evaluation/comparing.md", "evaluation/results.md", "evaluation/recipes.md"];

const { folder, shell } = installPackedProduct();

function expectExit(line, exitCode = 0) {
  const { status, stdout, stderr } = shell(line);
  assert.equal(status, exitCode, stdout + stderr);
  return stdout + stderr;
}

for (const page of PAGES) {
  for (const line of blocksIn(page, "sh").flatMap((block) => block.split("\n"))) {
    test(`${page}: ${line}`, () => void expectExit(line, Number(/# exits (\d+)/.exec(line)?.[1] ?? 0)));
  }
}

test("a recipe whose tools are missing is refused with the install command", () => {
  assert.match(expectExit(`PATH= ${quote([process.execPath])} recipes/host-tools/run.mjs`, 64), /micromamba install/);
});

test("the case in cases.md is valid, and the adapter in adapters.md passes it", () => {
  writeFiles(folder, {
    "doc.yaml": blocksIn("evaluation/cases.md", "yaml")[0],
    "doc.mjs": blocksIn("evaluation/adapters.md", "js")[0],
  });
  expectExit("efg eval run doc.yaml --adapter-module doc.mjs");
});

test("the library's examples type-check against the packed declarations, and run", () => {
  const examples = blocksIn("reference/library.md", "js");
  // If the declarations fell back to `any`, this line would have no error, and tsc would say so.
  const typed = `import type { RunResult } from "execution-fidelity-guard/runner";
    // @ts-expect-error
    export const verdict: RunResult["task"]["verdict"] = "great";`;
  const typeRoots = [join(repository, "node_modules", "@types")];
  const compilerOptions = { module: "NodeNext", strict: true, checkJs: true, noEmit: true, typeRoots, types: ["node"] };
  writeFiles(folder, {
    ...Object.fromEntries(examples.map((code, index) => [`library/${index}.js`, code])),
    "library/typed.ts": typed,
    "library/tsconfig.json": { compilerOptions },
  });
  expectExit(`${quote([join(repository, "node_modules", ".bin", "tsc")])} --project library`);
  const printed = examples.map((_, index) => expectExit(`node library/${index}.js`).trim().split("\n").at(-1));
  assert.deepEqual(printed, ["block", "passed"]);
});

test("the library reports a refusal and a cancellation as results", () => {
  const script = `import { evaluate } from "execution-fidelity-guard/runner";
    const argv = ["evaluation/case.json", "--adapter-module", "evaluation/adapter.mjs"];
    const cancel = new AbortController();
    const cancelled = await evaluate({ argv, signal: cancel.signal, onProgress: () => cancel.abort() });
    console.log((await evaluate({ argv: ["--unknown"] })).exitCode, cancelled.exitCode);`;
  writeFiles(folder, { "cancel.js": script });
  assert.equal(expectExit("node cancel.js"), "64 130\n");
});
