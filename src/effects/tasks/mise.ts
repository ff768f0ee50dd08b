// Follows `mise run` into the tasks of mise.toml and of the task folders.
import { parse } from "smol-toml";
import { MAX_DEPTH } from "../analysis.ts";
import { childOf, foldersUpFrom } from "../paths.ts";
import { quoteWords } from "../shell/quoting.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour } from "../table/program.ts";
import { UNRESOLVED } from "../unresolved.ts";

interface Task {
  folder: string;
  scripts: string[];
  depends: string[];
}

const CONFIG_FILES = ["mise.local.toml", "mise.toml", ".mise.toml", ".config/mise.toml", ".mise/config.toml"];
const TASK_FOLDERS = ["mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks"];

function fieldOf(table: unknown, name: string): unknown {
  return typeof table === "object" && table !== null && Object.hasOwn(table, name)
    ? Reflect.get(table, name)
    : undefined;
}

function textsOf(value: unknown): string[] {
  return [value ?? []]
    .flat()
    .map((item) => (typeof item === "string" ? item.replace(/\{\{[^{}]*\}\}/g, UNRESOLVED) : UNRESOLVED));
}

function definitionIn(run: Invocation, path: string, name: string): unknown {
  const text = run.disk.readFile(path);
  if (text === undefined || !run.context.analysis.affords(text.length)) return undefined;
  try {
    return fieldOf(parse(text).tasks, name);
  } catch {
    return undefined;
  }
}

function taskIn(run: Invocation, folder: string, name: string): Task | undefined {
  const definition = CONFIG_FILES.map((file) => definitionIn(run, childOf(folder, file), name)).find(Boolean);
  if (typeof definition === "string" || Array.isArray(definition)) {
    return { folder, scripts: textsOf(definition), depends: [] };
  }
  if (definition !== undefined) {
    const [dir] = textsOf(fieldOf(definition, "dir"));
    const scripts = textsOf(fieldOf(definition, "run") ?? fieldOf(definition, "file"));
    return { folder: dir ? childOf(folder, dir) : folder, scripts, depends: textsOf(fieldOf(definition, "depends")) };
  }
  const files = TASK_FOLDERS.map((tasks) => childOf(folder, `${tasks}/${name.replaceAll(":", "/")}`));
  const file = files
    .flatMap((path) => [path, `${path}.sh`, `${path}/_default`])
    .find((path) => run.disk.kind(path) === "file");
  if (file === undefined) return undefined;
  const header = /^#\s?\[?MISE\]? depends\s?=\s?\[(.*)\]/m.exec(run.disk.readFile(file) ?? "");
  const depends = header?.[1]?.match(/[\w:*-]+/g) ?? [];
  return { folder, scripts: [quoteWords([file])], depends };
}

function runsTask(run: Invocation, [name = "default", ...args]: string[], done: Set<string>): void {
  if (done.has(name)) return;
  const folders = run.cwd === null || done.add(name).size > MAX_DEPTH ? [] : foldersUpFrom(run.cwd);
  const task = folders.reduce<Task | undefined>((found, folder) => found ?? taskIn(run, folder, name), undefined);
  if (task === undefined) {
    run.unknown();
    return;
  }
  for (const dependency of task.depends) runsTask(run, dependency.split(" "), done);
  const how = { via: `the mise task "${name}"`, once: `mise ${task.folder} ${name}`, cwd: task.folder, errexit: true };
  const forwarded = quoteWords(args.filter((word) => word !== "--"));
  for (const script of task.scripts.slice(0, -1)) run.runsScript(script, how);
  for (const script of task.scripts.slice(-1)) run.runsScript(`${script.trimEnd()} ${forwarded}`, how);
}

/** Several tasks are separated by `:::`. */
export const runsTasks: Behaviour = (run) => {
  const done = new Set<string>();
  for (const words of run.operands.join("\0").split("\0:::\0")) {
    runsTask(run, words === "" ? [] : words.split("\0"), done);
  }
};
