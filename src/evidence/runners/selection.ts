// Works out from a run's arguments which folders and packages it tests, and what it leaves out.
import { posix } from "node:path";
import { type Argument, type Word, withRole } from "./arguments.ts";
import type { Runner } from "./runner.ts";

export type Covered =
  /**
   * `folder`: the one package in this folder. `tree`: every package in or below it. `nearest-package`: the package that
   * holds this folder, or all below it when that is only a workspace's root.
   */
  | { kind: "folder"; path: string; reach: "folder" | "tree" | "nearest-package" }
  /** As the tool spells it, so it may be a glob, an import path or `:module`. `from` is where the command ran. */
  | { kind: "package"; name: string; from: string };

export interface Selection {
  covers: Covered[];
  /** The arguments that leave tests out. */
  narrowing: Argument[];
}

const TEST_FOLDER = /^(?:tests?|specs?|__tests__|src|lib)$/;
const MANIFEST = /(?:^|\/)(?:Cargo\.toml|[^/]*\.(?:xml|sln|slnx|[cf]sproj))$/;
/** `tests/**` and `*.test.ts` mean a whole folder; `auth-*.test.ts` does not. */
const WHOLE_FOLDER_GLOB = /(?:^|\/)(?:\*\*\/)?(?:\*\*|(?:test_)?\*(?:[._-](?:test|spec))?(?:\.[\w{},*]+)?)$/;

export function select(args: Argument[], runner: Pick<Runner, "operands" | "reach">, cwd: string | null): Selection {
  const folder = workingFolder(args, cwd);
  const operands = withRole(args, "operand").map((argument) => ({
    argument,
    ...readOperand(argument.value, runner.operands),
  }));
  const narrowing = [...withRole(args, "filters"), ...operands.flatMap((each) => (each.narrows ? each.argument : []))];
  if (folder === null) return { covers: [], narrowing };
  const named = [...namedPackages(args, folder), ...operands.flatMap(({ target }) => target?.(folder) ?? [])];
  const reach = withRole(args, "everyPackage").length > 0 ? "tree" : (runner.reach ?? "tree");
  const distinct = [...new Map(named.map((each) => [JSON.stringify(each), each])).values()];
  return { covers: named.length > 0 ? distinct : [{ kind: "folder", path: folder, reach }], narrowing };
}

/** Puts back a glob for a whole folder that the shell has turned into a list of single files. */
export function withFolderGlobs(args: Word[], typed: string): Word[] {
  const globs = [...new Set(typed.split(/\s+/))].filter((word) => WHOLE_FOLDER_GLOB.test(word));
  const gave = (glob: string, word: string) =>
    word.startsWith(glob.slice(0, glob.indexOf("*"))) && word.endsWith(glob.slice(glob.lastIndexOf("*") + 1));
  return args.map(
    (word) => globs.find((glob) => word?.includes(".") && !word.startsWith("-") && gave(glob, word)) ?? word,
  );
}

/** Where options such as `-C` move a command to. */
export function workingFolder(args: Argument[], cwd: string | null): string | null {
  const value = withRole(args, "folders").at(-1)?.value;
  if (value === undefined) return cwd;
  return value === null || cwd === null ? null : resolve(cwd, value.replace(MANIFEST, ""));
}

export function namedPackages(args: Argument[], from: string): Covered[] {
  // A name that cannot be resolved must still keep the run from covering everything.
  const names = withRole(args, "packages").flatMap(({ value }) => (value ?? "").split(","));
  return names.map((name) => (/^\.{1,2}\/[^*]*[^.*]$/.test(name) ? tree(name)(from) : { kind: "package", name, from }));
}

interface Operand {
  target?: (from: string) => Covered;
  narrows?: boolean;
}

function readOperand(word: Word, kind: Runner["operands"]): Operand {
  if (word === null || kind === "names") return { narrows: true };
  if (kind === "go-packages") return readGoPackage(word);
  if (kind === "goals") return readGoal(word);
  return readPath(word.replaceAll("\\", "/"), kind === "patterns");
}

function readGoPackage(word: string): Operand {
  if (word.endsWith(".go")) return { narrows: true };
  if (word === "all" || word === "...") return { target: tree(".") };
  if (!/^(?:\.|\/|[A-Za-z]:)/.test(word)) return { target: (from) => ({ kind: "package", name: word, from }) };
  if (word.endsWith("...")) return { target: tree(word.slice(0, -3)) };
  return { target: (from) => ({ kind: "folder", path: resolve(from, word), reach: "folder" }) };
}

/** Gradle's `:app:test` tests the project in the folder `app`. */
function readGoal(word: string): Operand {
  const project = /^:?(.+):(?:test|check|build|\w+Test)$/.exec(word)?.[1];
  return project === undefined || project === "surefire" ? {} : { target: tree(project.replaceAll(":", "/")) };
}

/** A package's test folder stands for the package. Anything inside that folder is only some of its tests. */
function readPath(word: string, isPattern: boolean): Operand {
  const segments = word.replace(MANIFEST, "").replace(WHOLE_FOLDER_GLOB, "").split("/");
  const named = segments.filter((segment) => segment !== "" && segment !== ".");
  const firstTestFolder = segments.findIndex((segment) => TEST_FOLDER.test(segment));
  if (firstTestFolder >= 0) {
    const narrows = segments.slice(firstTestFolder).some((segment) => segment !== "" && !TEST_FOLDER.test(segment));
    return { target: tree(segments.slice(0, firstTestFolder).join("/")), narrows };
  }
  const isFile = /[^.]\.\w|::|\*|^test_/.test(named.at(-1) ?? "") && !MANIFEST.test(word);
  if (isFile) return { target: tree(segments.slice(0, -1).join("/")), narrows: true };
  if (isPattern && named.length > 0 && !word.includes("/")) return { narrows: true };
  return { target: tree(segments.join("/")) };
}

function tree(path: string): (from: string) => Covered {
  return (from) => ({ kind: "folder", path: resolve(from, path), reach: "tree" });
}

function resolve(from: string, path: string): string {
  const joined = /^(?:\/|[A-Za-z]:\/)/.test(path) ? posix.normalize(path) : posix.join(from, path);
  return joined.replace(/(?<=.)\/$/, "");
}
