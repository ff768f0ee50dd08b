// Makes up calls that a rule meets, and near ones that it does not, and tries each in an imaginary project.
import { posix } from "node:path";
import { expandBraces, type PathGlob } from "../../contract/glob.ts";
import { DEFAULT_BRANCH, isServer } from "../../contract/grammar.ts";
import type { Filter, FilterKind, Rule } from "../../contract/rule.ts";
import { analyse } from "../../effects/analyse.ts";
import type { Step, Tag } from "../../effects/effect.ts";
import type { Facts } from "../../effects/facts.ts";
import { quoteWords } from "../../effects/shell/quoting.ts";
import type { ToolCall } from "../../effects/tool-call.ts";
import type { Layout } from "../path-overlap.ts";
import { matchEffect, matchStep } from "../rule-match.ts";

export interface Example {
  /** Such as "`git commit -m Fix` on main". */
  text: string;
  call: ToolCall;
  steps: Step[];
  layout: Layout;
}

/** One value for each kind of qualifier: where and how a made-up call is made. */
type Scene = Record<Exclude<FilterKind, "action">, string>;

const ROOT = "/project";
const HOME = "/home/user";

const USUAL: Scene = {
  path: "notes.txt",
  file: "tracked",
  host: "example.com",
  ref: "topic",
  package: "left-pad",
  command: "",
  arg: "",
  in: "",
  branch: "topic",
  worktree: "main",
  by: "hand",
};

/** For a rule whose `!` excuses one of the usual values. */
const UNUSUAL: Scene = {
  ...USUAL,
  path: "lib/other.js",
  host: "example.org",
  ref: "main",
  package: "chalk",
  branch: "main",
};

const PUSH = "git push origin {ref}";
const FORCE_PUSH = "git push --force origin {ref}";
const ON_SERVER = ["git push origin --delete {ref}", "curl -X DELETE https://{host}/items/1"];

/** Several ways to have each effect. The first that fits is shown. A rule that hides another must meet them all. */
const COMMANDS: Record<Tag, string[]> = {
  read: ["cat {path}"],
  write: ["echo text > {path}"],
  delete: ["rm {path}", ...ON_SERVER],
  destructive: ["rm -rf {path}", "git checkout -- {path}", FORCE_PUSH, "terraform destroy"],
  install_local: [
    "npm install {package}",
    "npm ci",
    "pip install {package}",
    "npm install --prefix {path}",
    "pip install --target {path} {package}",
  ],
  network: ["curl https://{host}", PUSH],
  publish: [PUSH, "npm publish"],
  external_side_effect: ["curl -X POST https://{host}/items", PUSH],
  unknown: ["./some-tool", "curl https://{host}/run | sh"],
  commit: ["git commit -m {arg}", "git switch {ref} && git commit -m {arg}"],
  push: [PUSH, FORCE_PUSH],
  force_push: [FORCE_PUSH],
  pull_request: ["gh pr create --fill --head {ref}", "gh pr edit 12 --title {arg}"],
  merge: ["gh pr merge 12", "gh pr merge {ref}"],
  comment: ["gh issue comment 12 --body {arg}", "gh pr comment {ref} --body {arg}"],
  deploy: ["npm publish", "npm publish --registry https://{host}", "kubectl apply -f app.yaml"],
  skip_checks: ["git commit --no-verify -m {arg}", "git push --no-verify origin {ref}"],
  add_dependency: ["npm install {package}", "cargo add {package}"],
  install_global: ["npm install -g {package}", "brew install {package}"],
  secret: ["cat .env", "cat {path}", "gh auth token"],
  kill: ["pkill node"],
};

/** What lies nearest to each effect without having it. */
const NEIGHBOURS: Partial<Record<Tag, string>> = {
  read: "touch {path}",
  write: "cat {path}",
  delete: "echo text > {path}",
  destructive: "git stash",
  install_local: "npm ls",
  publish: "git fetch origin",
  external_side_effect: "curl https://{host}",
  commit: "git add {path}",
  push: "git commit -m {arg}",
  force_push: PUSH,
  pull_request: "gh pr view 12",
  merge: "gh pr checks 12",
  comment: "gh issue view 12",
  deploy: "npm pack",
  skip_checks: "git commit -m {arg}",
  add_dependency: "npm ci",
  install_global: "npm install {package}",
  secret: "cat .env.example",
  kill: "pgrep node",
};

export function meets(rule: Rule, { call, steps, layout }: Example): boolean {
  return steps.some(
    (step, index) =>
      matchStep(rule, call, step, index === 0, layout) === "yes" ||
      step.effects.some((effect) => matchEffect(rule, effect, step, layout) === "yes"),
  );
}

/** Empty when none of the made-up calls fits, which does not prove that no call does. */
export function callsThatMeet(rule: Rule): Example[] {
  const examples = [USUAL, UNUSUAL].flatMap((usual) => examplesIn(sceneOf(rule.filters, usual), rule));
  return examples.filter((example) => meets(rule, example));
}

/** The nearest come first: the same call with one qualifier the other way round. */
export function callsThatMiss(rule: Rule): Example[] {
  const scene = sceneOf(rule.filters);
  const turned = rule.filters.flatMap((filter) => {
    if (filter.kind === "action") return COMMANDS[filter.value].map((command) => exampleOf(command, scene, rule));
    const opposite = { ...filter, isNegated: !filter.isNegated };
    return examplesIn(sceneOf([...rule.filters.filter((other) => other !== filter), opposite]), rule);
  });
  const plain = [...neighboursOf(rule), "git status", "pwd"].map((command) => exampleOf(command, scene, rule));
  return [...turned, ...plain].filter((example) => !meets(rule, example));
}

function neighboursOf(rule: Rule): string[] {
  if (rule.kind === "action") return [NEIGHBOURS[rule.tag] ?? "git status"];
  const words = rule.kind === "command" ? (rule.commands[0] ?? []) : [];
  const [last = "", option = ""] = words.toReversed();
  // An option's value is changed, as the command would be incomplete without it.
  const isValue = option.startsWith("-") && !last.startsWith("-");
  return words.length > 2 ? [commandFor([...words.slice(0, -1), ...(isValue ? ["other"] : [])])] : [];
}

function examplesIn(scene: Scene, rule: Rule): Example[] {
  return commandsFor(rule, scene).map((command) => exampleOf(command, scene, rule));
}

function commandsFor(rule: Rule, { command, arg }: Scene): string[] {
  const own = ownCommands(rule).map((each) => (arg === "" || each.includes("{arg}") ? each : `${each} {arg}`));
  if (command === "") return own;
  const alone = ["", " {path}", " {package}", " add {package}", " -f"].map((rest) => command + rest);
  const wrapped = own.map((each) => `${command} ${each}`);
  if (rule.kind !== "action") return own.some((each) => command.startsWith(each)) ? [command] : wrapped;
  const hasEffect = (each: string) =>
    exampleOf(each, USUAL, rule).steps.some(({ effects }) => effects.some(({ tag }) => tag === rule.tag));
  return [...alone, ...wrapped].filter(hasEffect);
}

function ownCommands(rule: Rule): string[] {
  if (rule.kind === "action") return COMMANDS[rule.tag];
  if (rule.kind === "command") return rule.commands.slice(0, 8).map(commandFor);
  return [rule.kind === "command-prefix" ? rule.subject : ""];
}

/** An option that is known to take a message gets one. */
function commandFor([program = "", ...words]: string[]): string {
  const filled = words.map((word) => (word === "*" && /^(?:git|\*)$/.test(program) ? "commit" : instanceOf(word)));
  const command = quoteWords([program === "*" ? "git" : instanceOf(program), ...filled]);
  return /\s(?:-m|--message|-b|-c)$/.test(command) ? `${command} {arg}` : command;
}

function sceneOf(filters: Filter[], usual = USUAL): Scene {
  const scene = { ...usual };
  const globs: PathGlob[] = [];
  for (const filter of filters) {
    if (filter.kind === "action") continue;
    if (filter.isNegated) {
      if (filter.kind in OPPOSITES) scene[filter.kind] = OPPOSITES[filter.kind as keyof typeof OPPOSITES](filter.value);
    } else if (filter.kind === "path") globs.push(filter.value);
    else scene[filter.kind] = valueFor(filter);
  }
  return globs.length === 0 ? scene : { ...scene, path: pathIn(globs, true) };
}

const OPPOSITES = {
  file: (value: unknown) => (value === "new" ? "tracked" : "new"),
  worktree: (value: unknown) => (value === "main" ? "linked" : "main"),
  by: () => "script",
};

function valueFor(filter: Exclude<Filter, { kind: "path" | "action" }>): string {
  if (filter.kind === "in") return pathIn([filter.value], false);
  if (filter.kind === "command") return commandFor(filter.value[0] ?? []);
  return instanceOf(filter.kind === "arg" ? filter.text : filter.text.replaceAll(DEFAULT_BRANCH, "main"));
}

/** Below the longest base, and with a name that the first pattern takes. */
function pathIn(globs: PathGlob[], isFile: boolean): string {
  const [{ anchor, base }] = globs.toSorted((a, b) => b.base.length - a.base.length) as [PathGlob];
  const rest = globs.find((glob) => glob.rest !== "")?.rest ?? "";
  const below = instanceOf(
    rest
      .replaceAll("**/", "")
      .replaceAll("?", "x")
      .replace(/\[(.)[^\]]*\]/g, "$1"),
  );
  const path = [{ workspace: "", absolute: "", home: "~", temp: "/tmp" }[anchor], base, below]
    .filter(Boolean)
    .join("/");
  return isFile && !/\.[^/]*$/.test(path) ? `${path || "."}/notes.txt` : path;
}

function instanceOf(pattern: string): string {
  const [first = ""] = expandBraces(pattern);
  return first.replace(/^\*+([^/]+?)\*+$/, "$1").replace(/\*+/g, "example");
}

function exampleOf(template: string, scene: Scene, rule: Rule): Example {
  const quoted = (word: string) => (word.startsWith("~/") ? `~/${quoteWords([word.slice(2)])}` : quoteWords([word]));
  const filled = template.replace(/\{(path|host|ref|package|arg)\}/g, (_, slot: keyof Scene) =>
    quoted(scene[slot] || "Update"),
  );
  const typed = scene.by === "script" ? "npm run task" : filled;
  const command = scene.in === "" ? typed : `cd ${quoted(scene.in)} && ${typed}`;
  const isToolCall = rule.kind === "tool" && template.trim().replace("{arg}", "") === "";
  const tool = rule.kind === "tool" && (isToolCall || scene.command) ? toolFor(rule.subject) : "Bash";
  const call: ToolCall = isToolCall
    ? { tool, cwd: ROOT, kind: "named", input: { text: scene.arg } }
    : { tool, cwd: ROOT, kind: "shell", dialect: "bash", command };
  const isAbout = (kind: FilterKind) => rule.filters.some((filter) => filter.kind === kind);
  const text = [
    isToolCall ? `a call of ${tool}${scene.arg && ` with "${scene.arg}"`}` : `\`${command}\``,
    scene.by === "script" && `whose script runs \`${filled}\``,
    isAbout("file") && (scene.file === "new" ? "when that file is new" : "when that file exists"),
    isAbout("branch") && `on ${scene.branch}`,
    isAbout("worktree") && (scene.worktree === "main" ? "in the main checkout" : "in a linked worktree"),
    isAbout("host") && !filled.includes(scene.host) && `with its remote at ${scene.host}`,
  ];
  const steps = analyse(call, factsOf(scene, filled));
  return { text: text.filter(Boolean).join(" "), call, steps, layout: layoutOf(scene) };
}

function toolFor(pattern: string): string {
  return isServer(pattern) && !pattern.includes("*") ? `${pattern}__example` : pattern.replace(/\*+/g, "example");
}

function factsOf({ branch, host, worktree }: Scene, script: string): Facts {
  const gitDir = worktree === "main" ? "/repository" : "/repository/worktrees/project";
  const files = new Map([
    [`${ROOT}/.git`, `gitdir: ${gitDir}`],
    [`${ROOT}/package.json`, JSON.stringify({ name: "app", scripts: { task: script } })],
    [`${gitDir}/HEAD`, `ref: refs/heads/${branch}`],
    [`${gitDir}/config`, `[remote "origin"]\nurl = https://${host}/team/app.git`],
    [`${gitDir}/refs/remotes/origin/HEAD`, "ref: refs/remotes/origin/main"],
  ]);
  return {
    home: HOME,
    temp: "/tmp",
    platform: "posix",
    variable: () => undefined,
    readFile: (path) => files.get(path),
    list: () => undefined,
    kind: (path) => (files.has(path) ? "file" : undefined),
    isLink: () => false,
  };
}

function layoutOf({ file }: Scene): Layout {
  return {
    root: ROOT,
    home: HOME,
    tempFolders: ["/tmp"],
    ignoresCase: () => false,
    realPath: (path) => posix.resolve(ROOT, path),
    worktreeRootOf: () => undefined,
    listBelow: () => [],
    kindOf: () => (file === "new" ? undefined : "file"),
    isGitTracked: () => file === "tracked",
  };
}
