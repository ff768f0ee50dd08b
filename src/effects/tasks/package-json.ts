// Reads package.json files: the nearest one, the members of its workspace, and the tools that it has.
import type { Facts } from "../facts.ts";
import { childOf, foldersUpFrom, isInside, resolvePath } from "../paths.ts";
import { matchesGlob } from "../shell/globs.ts";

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

export function workspaceOf(cwd: string | null, facts: Facts): { root: string; members: Package[] } | undefined {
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
export function isSelected(member: Package, filter: string, cwd: string | null, facts: Facts): boolean {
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

export function hasTool(name: string, cwd: string, facts: Facts): boolean {
  const provides = (dependency: string) =>
    dependency === PACKAGE_OF[name] || dependency === name || dependency.endsWith(`/${name}`);
  return foldersUpFrom(cwd).some((folder) => {
    const isInstalled = [`.bin/${name}`, name].some((path) => facts.kind(childOf(folder, `node_modules/${path}`)));
    const found = packageIn(folder, facts);
    return isInstalled || found?.name === name || Object.keys(found?.dependencies ?? {}).some(provides);
  });
}
