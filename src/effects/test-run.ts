// What a step says of itself when it runs tests or a project's named tasks.

/** `null` when it cannot be resolved. */
export type Word = string | null;

export type Language = "javascript" | "python" | "rust" | "go" | "jvm";

export interface Runner {
  name: string;
  /** Set when it passes over the packages of other languages. */
  language?: Language;
  /** Outside a package script, it is on the path only through `npx`. */
  isNpmPackage?: true;
}

export type Covered =
  /**
   * `folder`: the one package in this folder. `tree`: every package in or below it. `nearest-package`: the package that
   * holds this folder, or all below it when that is only a workspace's root.
   */
  | { kind: "folder"; path: string; reach: "folder" | "tree" | "nearest-package" }
  /** As the tool spells it, so it may be a glob, an import path or `:module`. `from` is where the command ran. */
  | { kind: "package"; name: string; from: string };

/** An argument that leaves tests out. */
export interface Filter {
  /** As written: an option with its value, or an operand. */
  words: Word[];
  /** The option's value or the operand. */
  value?: Word;
}

export interface TestSelection {
  /** Absent for a project's test task, which may run anything. */
  runner?: Runner;
  /** Empty when the folder that it runs in cannot be told. */
  covers: Covered[];
  filters: Filter[];
  /** Set when it cannot give a result, as when it lists, compiles or watches. Holds the arguments to blame. */
  idle?: Word[];
}

/** A launcher such as npm, make or Turborepo at work. */
export interface Task {
  /** Empty when it runs a tool, as `pnpm exec` does. */
  names: string[];
  /** Where options such as `-C` move it to. */
  folder: string | null;
  /** The packages of a workspace that it is told to visit. */
  packages: Covered[];
  /** It visits every package, unless some are named. */
  isRecursive: boolean;
  /** Its own options that leave packages out, such as `--affected`. */
  filters: Filter[];
}
