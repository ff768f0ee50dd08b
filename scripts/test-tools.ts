// Provides the programs that the tests need and this machine lacks: from conda-forge into .tools/, or from Debian.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shell-quote";
import { findProgram } from "../src/runner/isolation/sandbox.ts";
import { dshNode, node22Folder, pathWithTools, toolsFolder } from "./tools-folder.ts";

interface Tool {
  /** Any of these will do. */
  programs: string[];
  conda?: string;
  debian?: string;
  /** Its tests are skipped without it. */
  isOptional?: true;
}

const TOOLS: Tool[] = [
  { programs: ["rg"], conda: "ripgrep", debian: "ripgrep" },
  { programs: ["python3"], conda: "python", debian: "python3" },
  { programs: ["pytest"], conda: "pytest", isOptional: true },
  { programs: ["go"], conda: "go-nocgo", isOptional: true },
  { programs: ["bun"], conda: "bun", isOptional: true },
  { programs: ["uv"], conda: "uv" },
  { programs: ["mise"], conda: "mise" },
  { programs: ["chromium", "chromium-browser", "google-chrome"], debian: "chromium" },
];

const LINUX_TOOLS: Tool[] = [
  { programs: ["bwrap"], conda: "bubblewrap", debian: "bubblewrap" },
  { programs: ["socat"], conda: "socat", debian: "socat" },
];

process.env.PATH = pathWithTools;

function missing(): Tool[] {
  const needed = process.platform === "linux" ? [...TOOLS, ...LINUX_TOOLS] : TOOLS;
  return needed.filter(({ programs }) => !programs.some(findProgram));
}

function condaCommand(tools: Tool[]): string[] | undefined {
  const packages = tools.flatMap(({ conda }) => conda ?? []);
  if (packages.length === 0) return undefined;
  return condaInstall(toolsFolder, packages);
}

function condaInstall(folder: string, packages: string[]): string[] {
  const verb = existsSync(`${folder}/conda-meta`) ? "install" : "create";
  return ["micromamba", verb, "-y", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages];
}

function debianCommand(tools: Tool[]): string[] | undefined {
  const packages = tools.flatMap(({ debian }) => debian ?? []);
  return packages.length === 0 ? undefined : ["apt-get", "install", "-y", "--no-install-recommends", ...packages];
}

/** A failure is not fatal: the other source may have the tool, and what is still missing is reported at the end. */
function attempt([program = "", ...args]: string[]): void {
  console.log(`> ${program} ${args.join(" ")}`);
  try {
    execFileSync(program, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  } catch {
    console.error(`${program} failed.`);
  }
}

const fromConda = condaCommand(missing());
if (fromConda && findProgram("micromamba")) attempt(fromConda);

const fromDebian = debianCommand(missing());
if (fromDebian && process.getuid?.() === 0 && findProgram("apt-get")) {
  attempt(["apt-get", "update"]);
  attempt(fromDebian);
}

if (process.platform === "linux") {
  if (!dshNode() && findProgram("micromamba")) attempt(condaInstall(node22Folder, ["nodejs=22"]));
  const dshPackage = join(import.meta.dirname, "..", "test", "hosts", "dsh");
  if (dshNode()) execFileSync("npm", ["install", "--loglevel=error"], { cwd: dshPackage, stdio: "inherit" });
  else console.error("There is no Node 22.19 or later here, so the tests of DeepSeek Harness will be skipped.");
}

const lacking = missing().filter(({ isOptional }) => !isOptional);
if (lacking.length > 0) {
  const [conda, debian] = [condaCommand(lacking), debianCommand(lacking.filter((tool) => !tool.conda))];
  console.error(`The tests need ${lacking.map(({ programs }) => programs[0]).join(", ")}. Install with:`);
  if (conda) console.error(`  ${quote(conda)}`);
  if (debian) console.error(`  sudo ${quote(debian)}`);
  process.exitCode = 1;
}
