// Runs the recipe on the host that --host names: exit 0. With --fail, the skill is left out: exit 1.
const flags = process.argv.splice(2);
const control = flags.includes("--fail") ? "--skill=without" : "--skill=with";

process.chdir(import.meta.dirname);
process.argv.push("eval", "run", "case.yaml", "--model-script=script.yaml", control);
process.argv.push(...flags.filter((flag) => flag !== "--fail"));
await import("execution-fidelity-guard/cli");
