// Follows `just` into the recipes of a justfile.
import { MAX_DEPTH } from "../analysis.ts";
import { childOf, foldersUpFrom, parentOf } from "../paths.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";

interface Recipe {
  parameters: string[];
  dependencies: string[];
  lines: string[];
}

interface Justfile {
  folder: string;
  variables: Map<string, string>;
  recipes: Map<string, Recipe>;
}

const HEADER = /^@?([\w-]+)((?:"[^"]*"|'[^']*'|[^:"'])*):(?!=)([^#]*)/;

function literalOf(expression: string | undefined): string | undefined {
  return expression === undefined ? undefined : (/^(["'])([^"']*)\1$/.exec(expression.trim())?.[2] ?? UNRESOLVED);
}

function parseJustfile(text: string, folder: string): Justfile {
  const justfile: Justfile = { folder, variables: new Map(), recipes: new Map() };
  const aliases: [string, string][] = [];
  let current: Recipe | undefined;
  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const [, keyword, name, value = ""] = /^(export |alias |set )?([\w-]+)\s*:=(.*)/.exec(line) ?? [];
    const [, recipe, parameters = "", dependencies = ""] = (name === undefined && HEADER.exec(line)) || [];
    if (/^\s/.test(line)) current?.lines.push(line.trim());
    else if (keyword === "alias " && name) aliases.push([name, value.trim()]);
    else if (name !== undefined) justfile.variables.set(name, literalOf(value) ?? UNRESOLVED);
    else if (recipe !== undefined) {
      current = {
        parameters: parameters.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [],
        dependencies: dependencies.replace(/\(([\w-]+)[^()]*\)/g, "$1").match(/[\w-]+/g) ?? [],
        lines: [],
      };
      justfile.recipes.set(recipe, current);
    }
  }
  for (const [alias, name] of aliases) {
    justfile.recipes.set(alias, justfile.recipes.get(name) ?? { parameters: [], dependencies: [name], lines: [] });
  }
  return justfile;
}

function findJustfile(run: Invocation): Justfile | undefined {
  const named = run.value("-f --justfile");
  const nearby = (run.cwd === null ? [] : foldersUpFrom(run.cwd)).flatMap((folder) =>
    ["justfile", "Justfile", ".justfile"].map((name) => childOf(folder, name)),
  );
  const path = named === undefined ? nearby.find((each) => run.disk.kind(each)) : run.path(named);
  const text = path ? run.disk.readFile(path) : undefined;
  if (!path || text === undefined || !run.context.analysis.affords(text.length)) return undefined;
  return parseJustfile(text, run.value("-d --working-directory") ?? parentOf(path));
}

/** Takes the recipe's arguments off the front of `words`. */
function bindParameters(recipe: Recipe, words: string[] | undefined): Map<string, string> {
  const values = new Map<string, string>();
  for (const parameter of recipe.parameters) {
    const [, variadic, name = "", fallback] = /^([*+])?\$?([\w-]*)(?:=(.*))?/.exec(parameter) ?? [];
    const given = words?.splice(0, variadic ? words.length : 1) ?? [];
    const otherwise = literalOf(fallback) ?? (variadic === "*" ? "" : UNRESOLVED);
    values.set(name, given.length > 0 ? given.join(" ") : otherwise);
  }
  return values;
}

function runsRecipe(run: Invocation, justfile: Justfile, name: string, done: Set<string>, words?: string[]): void {
  const recipe = justfile.recipes.get(name);
  if (done.has(name)) return;
  if (recipe === undefined || done.add(name).size > MAX_DEPTH) {
    run.unknown();
    return;
  }
  const values = bindParameters(recipe, words);
  for (const dependency of recipe.dependencies) runsRecipe(run, justfile, dependency, done);
  const fill = (_: string, key: string) => values.get(key.trim()) ?? justfile.variables.get(key.trim()) ?? UNRESOLVED;
  const lines = recipe.lines.filter((line) => line !== "").map((line) => line.replace(/\{\{([^{}]*)\}\}/g, fill));
  const how = { via: `the just recipe "${name}"`, once: `just ${justfile.folder} ${name}`, cwd: justfile.folder };
  if (lines[0]?.startsWith("#!")) run.runsScript(/sh\b/.test(lines[0]) ? lines.join("\n") : undefined, how);
  else {
    for (const line of lines) {
      run.runsScript(line.replace(/^[@-]{1,2}/, ""), { ...how, hidesStatus: /^@?-/.test(line) });
    }
  }
}

export const runsRecipes: Behaviour = (run) => {
  const justfile = findJustfile(run);
  if (justfile === undefined) return run.unknown();
  const words = [...run.operands];
  while (/^[\w-]+=/.test(words[0] ?? "")) {
    const [name = "", value = ""] = words.shift()?.split(/=(.*)/s, 2) ?? [];
    justfile.variables.set(name, value);
  }
  if (words.length === 0) words.push([...justfile.recipes.keys()][0] ?? UNRESOLVED);
  const done = new Set<string>();
  for (let name = words.shift(); name !== undefined; name = words.shift()) runsRecipe(run, justfile, name, done, words);
};
