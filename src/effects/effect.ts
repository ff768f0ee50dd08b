// What a tool call does: the vocabulary that programs report in and contracts judge.

import type { Loss, Shift } from "./loss.ts";
import type { Syntax } from "./table/program.ts";
import type { Task, TestSelection } from "./test-run.ts";

const BROAD_TAGS = [
  "read",
  "write",
  "delete",
  "destructive",
  "install_local",
  "network",
  "publish",
  "external_side_effect",
  "unknown",
] as const;

/** These say more exactly what a step does. They come beside the broad tags: a push is still `publish`. */
const FINER_TAGS = [
  "commit",
  "push",
  "force_push",
  "pull_request",
  "merge",
  "comment",
  "deploy",
  "skip_checks",
  "add_dependency",
  "install_global",
  "secret",
  "kill",
] as const;

export const TAGS = [...BROAD_TAGS, ...FINER_TAGS] as const;

export type Tag = (typeof TAGS)[number];

export function isFinerTag(tag: Tag): boolean {
  return FINER_TAGS.some((finer) => finer === tag);
}

export interface PathTarget {
  /** Absolute, with forward slashes and no `.` segments. Links, and any `..` after one, are left for `engine/`. */
  path: string;
  /**
   * `file`: this path alone. `tree`: this path and all below it (`rm -r`, a moved folder).
   * `within`: some files below it that cannot be named beforehand (`prettier -w .`, a build).
   */
  reach: "file" | "tree" | "within";
  /** With `within`: a pattern that the name of each of those files or folders matches, such as `*.pyc`. */
  name?: string;
}

/** One tag on one target. A target is absent when the effect has none of that kind, `null` when unresolved. */
export interface Effect {
  tag: Tag;
  path?: PathTarget | null;
  host?: string | null;
  /** A branch or tag by its short name. */
  ref?: string | null;
  /** What is acted on when that is no path or ref: a repository, a bucket, a cluster. */
  resource?: string | null;
  /** Set when `ref` is the repository's default branch. */
  isDefaultBranch?: true;
  /** What it takes away. Read it with `lossesOf`: a delete that says nothing takes all that lies at its path. */
  loses?: Loss[];
  /** With `add_dependency` and `install_global`: the package's name, without a version. */
  package?: string | null;
  /** With `pull_request`, `merge` and `comment`. A pull request that is named by its branch has that in `ref`. */
  thread?: Thread;
}

/** A pull request, or an issue of a tracker. */
export interface Thread {
  /** `null` when it may be either: GitHub's API comments on both under `issues/`. */
  kind: "pull_request" | "issue" | null;
  /** Its number or key. `null` when it is new, is named by its branch, or cannot be told. */
  id: string | null;
  /** Whether the step opens it. */
  isNew: boolean;
}

/** Each is `null` when it cannot be told, and `current` also when HEAD is detached. */
export interface Branches {
  current: string | null;
  default: string | null;
  /** Whether the checkout was made by `git worktree add`. Absent when that cannot be told. */
  isLinked?: boolean;
}

/** One command of a call. Wrappers and scripts are steps too, each followed by the steps that it runs. */
export interface Step {
  /** The command as written, or the tool and its target for a call that is no command. */
  text: string;
  /** The catalogue's name for the program, however it was reached. Absent for one we do not know: receipts store it. */
  program?: string;
  /** The program with its subcommand, such as `gh pr comment`. */
  operation?: string;
  /** The command's words after expansion, its name first; `null` for a word that cannot be resolved. */
  words: (string | null)[];
  cwd: string | null;
  /** The folder that an option such as `git -C` makes it work in. */
  movedTo?: string | null;
  /** How the program, and then its subcommand, read the words. */
  syntaxes?: Syntax[];
  /** The text on its standard input, or the arguments of a tool that is known only by name. */
  input?: unknown;
  /** The wrapper or script that runs this step. */
  parent?: Step;
  /** What was read from disk to reach this step, outermost first, such as `the "setup" script`. */
  route: string[];
  effects: Effect[];
  /** Where it puts work that is not lost by that, such as into a stash. */
  shifts?: Shift[];
  flow: Flow;
  /** Set when it is a test runner, or launches a task whose name says that it runs tests. */
  tests?: TestSelection;
  task?: Task;
  /** Set for a call of the guard's own command. An option's value is undefined when absent or unresolved. */
  efg?: { operands: string[]; options: Record<string, string | undefined> };
  /** Set when it only shows its help, its version or what it would do. */
  isDryRun?: true;
  /**
   * The branches of the repository that holds `path`, or else of the one that the step works in, at the moment when
   * the step runs. `undefined` outside a repository. Nothing is read from disk until this is called.
   */
  branches?: (path?: string) => Branches | undefined;
  /** The `owner/name` of each remote by its name, for the same repository as `branches` and as lazily. */
  remotes?: (path?: string) => Map<string, string>;
}

/** Where a step's exit status and output end up, seen from the whole call. */
export interface Flow {
  /** Whether a call that exits 0 proves that this step ran and exited 0. */
  provenBySuccess: boolean;
  /** True under `!` or in a list with `||`, where a later `$?` need not be this step's status. */
  isStatusOverridable?: boolean;
  isBackground: boolean;
  /** `piped` goes through `pipedInto`; `lost` goes to a file or a variable, or is discarded. */
  stdout: "shown" | "piped" | "lost";
  stderr: "shown" | "piped" | "lost";
  /** The later stages of the pipelines around this step, in order. */
  pipedInto: Step[];
}

/** The step and everything that runs it, outermost first. */
export function lineage(step: Step): Step[] {
  return step.parent ? [...lineage(step.parent), step] : [step];
}

export function hasTag({ effects }: Step, tag: Tag): boolean {
  return effects.some((effect) => effect.tag === tag);
}

export function anyHasTag(steps: readonly Step[], tag: Tag): boolean {
  return steps.some((step) => hasTag(step, tag));
}

/** Every tag that the steps carry, once, in the order of `TAGS`. */
export function tagsOf(steps: readonly Step[]): Tag[] {
  const found = new Set(steps.flatMap((step) => step.effects.map((effect) => effect.tag)));
  return TAGS.filter((tag) => found.has(tag));
}
