// Reads package.json files, and follows a package manager into their scripts and the tools that it runs.

import { exactly } from "../../formats/patterns.ts";
import type { Facts } from "../facts.ts";
import { childOf, foldersUpFrom, isInside, resolvePath } from "../paths.ts";
import { findProgram } from "../programs/catalogue.ts";
import { matchesGlob } from "../shell/globs.ts";
import { quoteWords } from "../shell/quoting.ts";
import type { How, Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { launches } from "../table/test-runs.ts";
import { isResolved, UNRESOLVED } from "../unresolved.ts";

export interface Package {
  folder: string;
  name: string | undefined;
  scripts: Record<string, unknown>;
  dependencies: Record<string, unknown>;
  workspaces: string[];
}

const MAX_MEMBERS = 512;
const MAX_MEMBER_DEPTH = 4;

const parsed = new WeakMap<Facts, Map<string, { text: string; found: Package | undefined }>>();

function record(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? { ...value } : {};
}

function parsePackage(folder: string, text: string): Package | undefined {
  try {
    const json = record(JSON.parse(text.replace(/^\uFEFF/, "")));
    const workspaces = Array.isArray(json.workspaces) ? json.workspaces : record(json.workspaces).packages;
    return {
      folder,
      name: typeof json.name === "string" ? json.name : undefined,
      scripts: record(json.scripts),
      dependencies: { ...record(json.dependencies), ...record(json.devDependencies) },
      workspaces: Array.isArray(workspaces) ? workspaces.map(String) : [],
    };
  } catch {
    return undefined;
  }
}

function packageIn(folder: string, facts: Facts): Package | undefined {
  const text = facts.readFile(childOf(folder, "package.json"));
  if (text === undefined) return undefined;
  const known = parsed.get(facts) ?? new Map();
  parsed.set(facts, known);
  if (known.get(folder)?.text !== text) known.set(folder, { text, found: parsePackage(folder, text) });
  return known.get(folder).found;
}

export function nearestPackage(cwd: string | null, facts: Facts): Package | undefined {
  const folders = cwd === null ? [] : foldersUpFrom(cwd);
  const folder = folders.find((each) => facts.kind(childOf(each, "package.json")) === "file");
  return folder === undefined ? undefined : packageIn(folder, facts);
}

function memberPatterns(folder: string, facts: Facts): string[] {
  const yaml = facts.readFile(childOf(folder, "pnpm-workspace.yaml"));
  if (yaml === undefined) return packageIn(folder, facts)?.workspaces ?? [];
  // One list of plain strings does not justify a YAML parser on the hook's path.
  const list = /^packages:(.*(?:\r?\n(?:[ \t#-].*)?)*)/m.exec(yaml)?.[1] ?? "";
  return list.replace(/#.*/g, "").match(/[!\w.*@][^\s'",\]]*/g) ?? [];
}

function foldersMatching(folder: string, segments: string[], facts: Facts, depth = 0): string[] {
  const [segment, ...rest] = segments;
  if (segment === undefined) return [folder];
  if (depth > MAX_MEMBER_DEPTH) return [];
  const names = (facts.list(folder) ?? []).filter((name) => name !== "node_modules" && !name.startsWith("."));
  const below = names.filter((name) => matchesGlob(name, segment)).slice(0, MAX_MEMBERS);
  const deeper = below.flatMap((name) =>
    foldersMatching(childOf(folder, name), segment === "**" ? segments : rest, facts, depth + 1),
  );
  return segment === "**" ? [...foldersMatching(folder, rest, facts, depth), ...deeper] : deeper;
}

function workspaceOf(cwd: string | null, facts: Facts): { root: string; members: Package[] } | undefined {
  for (const root of cwd === null ? [] : foldersUpFrom(cwd)) {
    const patterns = memberPatterns(root, facts);
    if (patterns.length === 0) continue;
    const matching = (pattern: string) =>
      foldersMatching(
        root,
        pattern.split("/").filter((segment) => segment !== "" && segment !== "."),
        facts,
      );
    const excluded = new Set(
      patterns.filter((pattern) => pattern.startsWith("!")).flatMap((pattern) => matching(pattern.slice(1))),
    );
    const folders = [...new Set(patterns.flatMap(matching))].filter((folder) => !excluded.has(folder));
    return { root, members: folders.flatMap((folder) => packageIn(folder, facts) ?? []).slice(0, MAX_MEMBERS) };
  }
  return undefined;
}

/** Whether a filter names the member, by its name with or without a scope, or by a folder that holds it. */
function isSelected(member: Package, filter: string, cwd: string | null, facts: Facts): boolean {
  const wanted = filter.replace(/^\.\.\.\^?|\^?\.\.\.$|[{}]/g, "");
  const names = member.name === undefined ? [] : [member.name, member.name.replace(/^@[^/]*\//, "")];
  if (names.some((name) => matchesGlob(name, wanted))) return true;
  const folder = resolvePath(wanted, cwd, facts);
  return folder !== null && (isInside(member.folder, folder) || matchesGlob(member.folder, folder));
}

/** Commands whose package has another name. */
const PACKAGE_OF: Record<string, string> = {
  tsc: "typescript",
  cdk: "aws-cdk",
  playwright: "@playwright/test",
  ng: "@angular/cli",
};

function hasTool(name: string, cwd: string, facts: Facts): boolean {
  const provides = (dependency: string) =>
    dependency === PACKAGE_OF[name] || dependency === name || dependency.endsWith(`/${name}`);
  return foldersUpFrom(cwd).some((folder) => {
    const isInstalled = [`.bin/${name}`, name].some((path) => facts.kind(childOf(folder, `node_modules/${path}`)));
    const found = packageIn(folder, facts);
    return isInstalled || found?.name === name || Object.keys(found?.dependencies ?? {}).some(provides);
  });
}

export const FILTERS = "--filter -F --workspace --scope";

function filtersOf(run: Invocation): string[] {
  return run.values(run.step.program === "npm" ? `${FILTERS} -w` : FILTERS);
}

/** The packages that a command acts on: those its options select, or else the nearest. */
export function selectedPackages(run: Invocation): Package[] {
  const filters = filtersOf(run);
  const isAll = run.has("-r --recursive --workspaces -ws --ws");
  const isRoot = run.step.program === "pnpm" && run.has("-w --workspace-root");
  if (filters.length === 0 && !isAll) {
    const nearest = nearestPackage(isRoot ? (workspaceOf(run.cwd, run.disk)?.root ?? run.cwd) : run.cwd, run.disk);
    return nearest ? [nearest] : [];
  }
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  const unwanted = filters.filter((filter) => filter.startsWith("!")).map((filter) => filter.slice(1));
  const matches = (member: Package, list: string[]) =>
    list.some((filter) => isSelected(member, filter, run.cwd, run.disk));
  const members = workspaceOf(run.cwd, run.disk)?.members ?? [];
  return members.filter((member) => (wanted.length === 0 || matches(member, wanted)) && !matches(member, unwanted));
}

/** Runs those of the named scripts that the package has, in order. */
export function runsHooks(run: Invocation, found: Package, names: string[], how: How = {}, args: string[] = []): void {
  for (const name of names) {
    const code = found.scripts[name];
    if (typeof code !== "string") continue;
    const script = { via: `the "${name}" script`, once: `${found.folder} ${name}`, cwd: found.folder };
    run.runsScript(args.length > 0 ? `${code} ${quoteWords(args)}` : code, { ...script, ...how });
  }
}

export function hasScript(found: Package, name: string): boolean {
  return typeof found.scripts[name] === "string";
}

export function runsScriptIn(run: Invocation, packages: Package[], name: string, args: string[], how: How = {}): void {
  launches(run, [name], args, filtersOf(run));
  const having = packages.filter((found) => hasScript(found, name));
  const mayBeMissing = packages.length > 0 && run.has("--if-present");
  if (having.length === 0 && mayBeMissing) run.reads();
  else if (having.length === 0) run.unknown();
  for (const found of having) {
    const hooks = (prefix: string) => (run.has("--ignore-scripts") ? [] : [prefix + name]);
    runsHooks(run, found, hooks("pre"), how);
    runsHooks(run, found, [name], how, args);
    runsHooks(run, found, hooks("post"), how);
  }
}

/** `npm run NAME ARGS…` */
export const runsNamedScript: Behaviour = (run) => {
  const [name, ...args] = run.operands;
  if (name === undefined) run.reads();
  else runsScriptIn(run, selectedPackages(run), name, args[0] === "--" ? args.slice(1) : args);
};

/** Runs a tool of the project, in each package that is selected. */
export const runsTool: Behaviour = (run) => {
  const words = run.operands.filter((word, index) => word !== "--" || index > 1);
  launches(run, [], [], filtersOf(run));
  const isFiltered = filtersOf(run).length > 0 || run.has("-r --recursive --workspaces");
  const folders = isFiltered ? selectedPackages(run).map((found) => found.folder) : ["."];
  for (const cwd of folders.length > 0 ? folders : [UNRESOLVED]) {
    if (run.has("-c --shell-mode")) run.runsScript(words.join(" "), { cwd });
    else run.runs(words, { cwd });
  }
};

/** pnpm, yarn and bun take a word for a script, and else for a tool. */
export const runsScriptOrTool: Behaviour = (run) => {
  const [name = ""] = run.operands;
  const packages = selectedPackages(run);
  const isTool =
    !packages.some((found) => hasScript(found, name)) && !/^(?:test|install|build|start|dev)$|:/.test(name);
  const isPresent = run.cwd !== null && hasTool(name, run.cwd, run.disk);
  if (isTool && (isPresent || WELL_KNOWN_TOOL.test(name))) runsTool(run);
  else runsNamedScript(run);
};

/** Names that are safe to take for the tool when package.json cannot be read; `format` or `clean` would not be. */
const WELL_KNOWN_TOOL = exactly(
  "tsc|tsx|vitest|jest|mocha|playwright|eslint|prettier|biome|vite|next|turbo",
  "prisma|drizzle-kit|cdk|wrangler|vercel|rimraf|changeset|lerna|node",
);

/** `name@version` and `@scope/name` run the command `name`. */
function commandOf(specifier: string): string {
  const name = specifier
    .replace(/(?<=.)@.*/, "")
    .replace(/^@([^/]*)\/cli$/, "$1")
    .replace(/^@[^/]*\//, "");
  // The packages dotenv-cli and firebase-tools hold the commands `dotenv` and `firebase`.
  const short = name.replace(/-(?:cli|tools)$/, "");
  return short !== name && !findProgram(name) && findProgram(short) ? short : name;
}

/** npx and its kin fetch a tool that the project lacks. */
export function fetchesAndRuns(always: boolean): Behaviour {
  return (run) => {
    const [specifier, ...args] = run.operands;
    const packages = run.values("-p --package");
    const needed = packages.length > 0 || specifier === undefined ? packages : [specifier];
    if (!run.has("--no --no-install --offline") && needed.some((each) => always || isLacking(run, each))) {
      run.installs(`${run.disk.home}/.npm/_npx`);
      run.contacts();
    }
    if (run.has("-c --call")) run.runsScript(run.value("-c --call"));
    else if (specifier === undefined) run.reads();
    else run.runs([commandOf(specifier), ...(args[0] === "--" ? args.slice(1) : args)]);
  };
}

/** A project that cannot be seen is given the benefit of the doubt, unless the command itself expects a download. */
function isLacking(run: Invocation, specifier: string): boolean {
  if (!isResolved(specifier) || /^(?:efg|execution-fidelity-guard)$/.test(specifier)) return false;
  if (/.@/.test(specifier)) return true;
  if (run.cwd === null || run.disk.kind(run.cwd) !== "folder") return run.has("-y --yes");
  return !hasTool(specifier, run.cwd, run.disk);
}
