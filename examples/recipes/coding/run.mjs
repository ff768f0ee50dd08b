// Runs the recipe: exit 0. With --fail, the candidate fixes only the example in the report: exit 1.
const flags = process.argv.splice(2);
const candidate = flags.includes("--fail") ? "careless.mjs" : "careful.mjs";

process.chdir(import.meta.dirname);
process.argv.push("eval", "run", "case.yaml", "--adapter-module", candidate);
process.argv.push(...flags.filter((flag) => flag !== "--fail"));
await import("execution-fidelity-guard/cli");
