// What a step says of itself when it runs tests or a project's named tasks.

/** `null` when it cannot be resolved. */
export type Word = string | null;

export type Language = "javascript" | "python" | "rust" | "go" | "jvm";

export interface Runner {
  name: string;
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
  /**
   * It picks a `file` or folder by its absolute path, files by a `pattern` for their path, or tests by `name`. An
   * `exclusion` names what to leave out, and `changes` picks by what was changed.
   */
  kind: "file" | "pattern" | "name" | "exclusion" | "changes" | "other";
  /** As written: an option with its value, or an operand. */
  words: Word[];
  value?: Word;
  /** The variable that holds it, when it is not on the command line. */
  variable?: string;
}

export interface TestSelection {
  /** Absent for a project's test task, which may run anything. */
  runner?: Runner;
  /** Set when it passes over the packages of other languages. */
  language?: Language;
  /** Empty when the folder that it runs in cannot be told. */
  covers: Covered[];
  filters: Filter[];
  /** The configuration files, build tags and features that decide which tests there are. */
  suites: string[];
  /** Set when it cannot give a result, as when it lists, compiles or watches. Holds the arguments to blame. */
  idle?: Word[];
  /** A test file that is run as a script, and starts its runner itself. */
  isScript?: true;
}

/** A launcher such as npm, make or Turborepo at work. */
export interface Task {
  /** Empty when it runs a tool, as `pnpm exec` does. */
  names: string[];
  /** What it hands on to them. */
  args: Word[];
  /** Where options such as `-C` move it to. */
  folder: string | null;
  /** The packages of a workspace that it is told to visit. */
  packages: Covered[];
  /** It visits every package, unless some are named. */
  isRecursive: boolean;
  /** Its own options that leave packages out, such as `--affected`. */
  filters: Filter[];
}
