// Runs the recipe on the host that --host names: exit 0. With --fail, the guard is off: exit 1.
const flags = process.argv.splice(2);
const control = flags.includes("--fail") ? "--guard=off" : "--guard=balanced";

process.chdir(import.meta.dirname);
process.argv.push("eval", "run", "case.yaml", "--model-script=script.yaml", control);
process.argv.push(...flags.filter((flag) => flag !== "--fail"));
await import("execution-fidelity-guard/cli");
