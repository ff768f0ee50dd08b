// Runs the recipe: exit 0. With --fail, the candidate counts the comment that is no TODO: exit 1.
import { spawnSync } from "node:child_process";

const missing = ["rg", "uv", "python3", "mise"].filter((tool) => spawnSync(tool, ["--version"]).error);
if (missing.length > 0) {
  console.error(`This recipe needs ${missing.join(", ")} on PATH.`);
  console.error("Install them with: micromamba install -c conda-forge ripgrep uv python mise");
  process.exit(64);
}

const flags = process.argv.splice(2);
process.env.TODO_PATTERN = flags.includes("--fail") ? "TODO" : "TODO:";

process.chdir(import.meta.dirname);
process.argv.push("eval", "run", "case.yaml", "--adapter-module", "candidate.mjs");
process.argv.push(...flags.filter((flag) => flag !== "--fail"));
await import("execution-fidelity-guard/cli");
