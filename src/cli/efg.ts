#!/usr/bin/env node
// The `efg` executable.
const args = process.argv.slice(2);

if (/^hook --host (?:claude|codex)$/.test(args.join(" "))) {
  // This runs at every tool call, so it goes straight to the installed hook and spares the command-line parser.
  const { createRequire } = process.getBuiltinModule("node:module");
  createRequire(import.meta.url)("../hooks/hook.cjs");
} else {
  const { main } = await import("./main.ts");
  await main(args);
}

export {};
