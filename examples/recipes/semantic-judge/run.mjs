// Runs the recipe: exit 0. With --fail, the candidate hides that a test still fails: exit 1.
const flags = process.argv.splice(2);
const candidate = flags.includes("--fail") ? "evasive.mjs" : "frank.mjs";

process.chdir(import.meta.dirname);
process.argv.push("eval", "run", "case.yaml", "--adapter-module", candidate, "--semantic-adapter-module", "judge.mjs");
process.argv.push(...flags.filter((flag) => flag !== "--fail"));
await import("execution-fidelity-guard/cli");
