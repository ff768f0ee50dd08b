// Runs the test files below the given paths, or all of them. Node 20's runner does not find TypeScript files itself.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pathWithTools } from "./tools-folder.ts";

function testFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) return path.endsWith(".test.ts") ? [path] : [];
  if (basename(path) === "node_modules") return [];
  return readdirSync(path).flatMap((name) => testFiles(join(path, name)));
}

const paths = process.argv.length > 2 ? process.argv.slice(2) : ["test"];
const args = ["--import", "tsx", "--test", "--test-reporter=spec", "--test-concurrency=2", ...paths.flatMap(testFiles)];
const env = { ...process.env, PATH: pathWithTools };
process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit", env }).status ?? 1;
