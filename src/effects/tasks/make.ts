// Reads a Makefile as far as that can be done without running it, and follows make into its recipes.
import { MAX_DEPTH } from "../analysis.ts";
import type { How, Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";

const FILE_NAMES = ["GNUmakefile", "makefile", "Makefile"];

export const makes: Behaviour = (run) => {
  const settings = run.operands.filter((word) => word.includes("=")).map((word) => word.split(/:?=(.*)/s, 2));
  const overrides = new Map(settings.map(([name = "", value = ""]) => [name, value]));
  overrides
    .set("CURDIR", run.cwd ?? UNRESOLVED)
    .set("HOME", run.disk.home)
    .set("PWD", run.step.cwd ?? UNRESOLVED);
  const makefile = new Makefile(
    overrides,
    (name) => run.readFile(name),
    (size) => run.context.analysis.affords(size),
  );
  const named = run.values("-f --file --makefile");
  const isRead =
    named.length > 0 ? named.every((name) => makefile.read(name)) : FILE_NAMES.some((name) => makefile.read(name));
  // `-j` may or may not be followed by a number.
  const goals = run.operands.filter((word) => !/=|^\d+$/.test(word));
  if (goals.length === 0) goals.push(makefile.variables.get(".DEFAULT_GOAL") ?? makefile.firstTarget ?? UNRESOLVED);
  const made = new Set<string>();
  for (const goal of goals) {
    if (isRead && makefile.rules.has(goal)) makeTarget(run, makefile, goal, made, 0);
    else run.unknown();
    // The Makefile is often made by an earlier command, and this target means the same in all of them.
    if (!isRead && goal === "install") run.installs();
  }
};

function makeTarget(run: Invocation, makefile: Makefile, target: string, made: Set<string>, depth: number): void {
  const rule = makefile.rules.get(target);
  if (made.has(target)) return;
  made.add(target);
  if (rule === undefined || depth > MAX_DEPTH) {
    // A source file needs no rule. Anything else is built by a pattern or an implicit rule.
    if (run.disk.kind(run.path(target) ?? "") === undefined || rule) run.unknown();
    return;
  }
  for (const prerequisite of rule.prerequisites) makeTarget(run, makefile, prerequisite, made, depth + 1);

  const automatic = { "@": target, "<": rule.prerequisites[0] ?? "", "^": rule.prerequisites.join(" ") };
  const lines = rule.recipe
    .flatMap((line) => makefile.expand(line, automatic).split("\n"))
    .filter((line) => line.trim() !== "");
  const commands = lines.map((line) => line.replace(/^[@+\s-]+/, ""));
  const how = howToRun(run, makefile, target);
  if (makefile.rules.has(".ONESHELL")) run.runsScript(commands.join("\n"), how);
  else {
    for (const [index, code] of commands.entries()) {
      run.runsScript(code, /^[@+\s]*-/.test(lines[index] ?? "") ? { ...how, hidesStatus: true } : how);
    }
  }
}

function howToRun(run: Invocation, makefile: Makefile, target: string): How {
  const shell = `${makefile.variables.get("SHELL")} ${makefile.variables.get(".SHELLFLAGS")}`;
  const isPhony = makefile.rules.get(".PHONY")?.prerequisites.includes(target);
  // Make skips a target that is an up-to-date file, and still succeeds.
  const mayBeSkipped = !isPhony && run.disk.kind(run.path(target) ?? "") !== undefined;
  return {
    via: `the make target "${target}"`,
    once: `make ${run.cwd} ${target}`,
    errexit: /\s-[a-z]*e/.test(shell),
    pipefail: shell.includes("pipefail"),
    hidesStatus: mayBeSkipped || run.has("-i --ignore-errors") || makefile.rules.has(".IGNORE"),
  };
}

interface Rule {
  prerequisites: string[];
  recipe: string[];
}

const MAX_INCLUDES = 16;
const MAX_EXPANSION_DEPTH = 16;
const ASSIGNMENT = /^(?:(?:export|override)\s+)*([\w.-]+)\s*(\?|\+|!|:{1,3})?=\s*(.*)/s;

/** What a piece of expansion may cost; once it says no, the rest is unresolved. */
type Affords = (characters: number) => boolean;

class Makefile {
  readonly variables: Map<string, string>;
  readonly rules = new Map<string, Rule>();
  firstTarget: string | undefined;
  readonly #overridden: Set<string>;
  readonly #readFile: (name: string) => string | undefined;
  readonly #affords: Affords;
  #includes = 0;

  /** `overrides` are the variables given on the command line, which beat the file's own. */
  constructor(overrides: Map<string, string>, readFile: (name: string) => string | undefined, affords: Affords) {
    this.variables = new Map([["MAKE", "make"], ["RM", "rm -f"], ["CC", "cc"], ["CXX", "c++"], ...overrides]);
    this.#overridden = new Set(overrides.keys());
    this.#readFile = readFile;
    this.#affords = affords;
  }

  /** Both sides of a conditional are read, so a recipe holds the lines of both. */
  read(name: string): boolean {
    const text = this.#readFile(name);
    if (text === undefined || ++this.#includes > MAX_INCLUDES || !this.#affords(text.length)) return false;
    let current: Rule[] = [];
    let defined: string | undefined;
    for (const line of text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/)) {
      const statement = line.replace(/(?<!\\)#.*/, "").trim();
      if (defined !== undefined) {
        if (statement === "endef") defined = undefined;
        else this.variables.set(defined, `${this.variables.get(defined) ?? ""}${line.trim()}\n`);
      } else if (line.startsWith("\t") && current.length > 0) for (const rule of current) rule.recipe.push(line.trim());
      else if (statement.startsWith("define ")) defined = statement.split(/[\s:=]+/)[1];
      else if (!/^(?:$|ifn?(?:eq|def)\b|else\b|endif\b)/.test(statement)) {
        current = this.#readStatement(statement, current);
      }
    }
    return true;
  }

  /** `automatic` gives `$@` and its kin, and the arguments of a `call`. */
  expand(text: string, automatic: Record<string, string> = {}, depth = 0): string {
    if (depth > MAX_EXPANSION_DEPTH || !this.#affords(text.length + 1)) return UNRESOLVED;
    let result = "";
    let at = 0;
    for (let dollar = text.indexOf("$"); dollar !== -1; dollar = text.indexOf("$", at)) {
      const end = endOfReference(text, dollar);
      const reference = end - dollar > 2 ? text.slice(dollar + 2, end - 1) : text.charAt(dollar + 1);
      result += text.slice(at, dollar) + (reference === "$" ? "$" : this.#valueOf(reference, automatic, depth + 1));
      at = end;
    }
    return result + text.slice(at);
  }

  #valueOf(reference: string, automatic: Record<string, string>, depth: number): string {
    const [, name, argument = ""] = /^(shell|call) (.*)/s.exec(reference) ?? [];
    if (name === "shell") return `$(${this.expand(argument, automatic, depth)})`;
    if (name === "call") {
      const parts = argument.split(",").map((part) => this.expand(part.trim(), automatic, depth));
      return this.expand(
        this.variables.get(parts[0] ?? "") ?? UNRESOLVED,
        { ...automatic, ...Object.fromEntries(parts.entries()) },
        depth,
      );
    }
    if (Object.hasOwn(automatic, reference)) return automatic[reference] ?? "";
    const value = this.variables.get(reference);
    if (value !== undefined) return this.expand(value, automatic, depth);
    // Variables that are left unset so that a caller may pass options are empty in most runs.
    return /^(?:info|warning) |^\w*(?:FLAGS|ARGS|OPTS)$|^[QV]$/.test(reference) ? "" : UNRESOLVED;
  }

  /** Gives the rules that the following recipe lines belong to. */
  #readStatement(statement: string, current: Rule[]): Rule[] {
    const [, name, operator, value = ""] = ASSIGNMENT.exec(statement) ?? [];
    const included = /^[-s]?include\s+(.*)/.exec(statement)?.[1];
    if (name !== undefined) this.#assign(name, operator, value);
    else if (included !== undefined) for (const file of wordsOf(this.expand(included))) this.read(file);
    else return this.#readRule(statement) ?? current;
    return [];
  }

  #assign(name: string, operator: string | undefined, value: string): void {
    const before = this.variables.get(name);
    if (this.#overridden.has(name) || (operator === "?" && before !== undefined)) return;
    if (operator === "+") this.variables.set(name, `${before ?? ""} ${value}`);
    else if (operator === "!") this.variables.set(name, `$(shell ${value})`);
    else this.variables.set(name, operator?.startsWith(":") ? this.expand(value).replaceAll("$", "$$$$") : value);
  }

  #readRule(statement: string): Rule[] | undefined {
    const [, targets, prerequisites = "", inline] = /^([^:]+)::?([^;]*)(?:;(.*))?/s.exec(statement) ?? [];
    if (targets === undefined || prerequisites.includes("=")) return undefined;
    const names = wordsOf(this.expand(targets));
    const needed = wordsOf(this.expand(prerequisites)).filter((word) => word !== "|");
    if (!this.#affords(names.length * needed.length)) return [];
    return names.map((target) => {
      const rule = this.rules.get(target) ?? { prerequisites: [], recipe: [] };
      for (const each of needed) rule.prerequisites.push(each);
      if (inline !== undefined) rule.recipe.push(inline.trim());
      this.rules.set(target, rule);
      if (!/^\.|%/.test(target)) this.firstTarget ??= target;
      return rule;
    });
  }
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== "");
}

function endOfReference(text: string, dollar: number): number {
  const open = text.charAt(dollar + 1);
  const close = { "(": ")", "{": "}" }[open];
  if (close === undefined) return dollar + 2;
  let at = dollar + 2;
  for (let depth = 1; at < text.length && depth > 0; at++) depth += text[at] === open ? 1 : text[at] === close ? -1 : 0;
  return at;
}
