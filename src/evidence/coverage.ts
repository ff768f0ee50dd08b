// Whether a test run covers the package that holds a file.
import type { Facts } from "../effects/facts.ts";
import { baseName, isInside, resolvePath } from "../effects/paths.ts";
import { matchesGlob } from "../effects/shell/globs.ts";
import type { Covered, Language } from "../effects/test-run.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { languageOf } from "./file-kinds.ts";
import { type Package, packagesAround, testedPackages, testFilesIn } from "./packages.ts";
import type { Reach } from "./reach.ts";

const TEST_FOLDER = /^(?:tests?|specs?|__tests__)$/;

/** The nearest package with tests of its own. */
export function ownerOf(path: string, root: string, facts: Facts): Package | undefined {
  return packagesAround(path, root, facts).find(({ testCommand }) => testCommand !== undefined);
}

export function reaches(reach: Reach, path: string, root: string, facts: Facts): boolean {
  const { covers, ecosystem, task } = reach;
  const around = packagesAround(path, root, facts);
  const owner = ownerOf(path, root, facts);
  // No run could be asked for a file that belongs to no package, so any will do.
  if (owner === undefined) return true;
  // A package's plain test task stands for it, wherever the task then goes.
  if (task?.folder === owner.folder && /^\S+(?: run)? (?:test|t)$/.test(task.command)) return true;
  const own = around.filter(({ folder }) => isInside(folder, owner.folder));
  const speaksItsLanguage = ecosystem === undefined || own.some((each) => each.ecosystem === ecosystem);
  const isBelow = (folder: string) => isInside(path, folder) && (speaksItsLanguage || isInside(folder, owner.folder));

  return covers.some((covered) => {
    if (covered.kind === "package") return own.some((each) => isNamed(each, covered, facts));
    if (covered.reach === "folder") return covered.path === owner.folder;
    const holder = ownerOf(covered.path, root, facts);
    if (covered.reach === "tree") {
      return isBelow(covered.path) || (TEST_FOLDER.test(baseName(covered.path)) && holder?.folder === owner.folder);
    }
    if (holder === undefined) return isBelow(covered.path);
    return holder.isWorkspaceRoot ? isBelow(holder.folder) : holder.folder === owner.folder;
  });
}

/** Whether `wide` goes everywhere that `narrow` does. */
export function goesAsFar(wide: Reach, narrow: Reach, root: string, facts: Facts): boolean {
  const holds = (outer: Covered, inner: Covered) =>
    JSON.stringify(outer) === JSON.stringify(inner) ||
    (outer.kind === "folder" &&
      outer.reach === "tree" &&
      isInside(inner.kind === "folder" ? inner.path : inner.from, outer.path));
  if (narrow.covers.every((inner) => wide.covers.some((outer) => holds(outer, inner)))) return true;
  const folders = testedPackages(root, facts).map(({ folder }) => folder);
  const visited = folders.filter((folder) => reaches(narrow, folder, root, facts));
  if (visited.length > 0) return visited.every((folder) => reaches(wide, folder, root, facts));
  // With no manifest to go by, only a run that starts from a whole project is known to be wider.
  return (
    folders.length === 0 &&
    wide.covers.some(
      (outer) =>
        outer.kind === "folder" &&
        outer.reach === "nearest-package" &&
        narrow.covers.every((inner) => holds({ ...outer, reach: "tree" }, inner)),
    )
  );
}

/**
 * Whether the package that holds the folder has tests in this language.
 * Where it cannot be searched, whether it may.
 */
export function hasTestsIn(language: Language, folder: string, root: string, facts: Facts): boolean {
  const around = packagesAround(folder, root, facts);
  const home = around.findLast(({ ecosystem }) => ecosystem === language)?.folder;
  const files = testFilesIn(home ?? root, facts);
  return files ? languagesOf(files).has(language) : home !== undefined;
}

const languagesOf = memoizeWeakly((files: string[]) => new Set(files.map(languageOf)));

/** Whether the folder lies in a package or project that has no tests at all. */
export function isUntested(folder: string, root: string, facts: Facts): boolean {
  const around = packagesAround(folder, root, facts);
  // A Go package without tests is tested through those that import it.
  const isHome = ({ ecosystem, isWorkspaceRoot }: Package) =>
    ecosystem !== "any" && (ecosystem !== "go" || isWorkspaceRoot);
  const home = around.find(isHome)?.folder ?? root;
  const declaresTests = ({ folder, ecosystem, testCommand }: Package) =>
    testCommand !== undefined && isInside(folder, home) && !/^(?:python|rust|go|jvm)$/.test(ecosystem);
  const isTestedFromAbove = ({ folder, isWorkspaceRoot }: Package) =>
    isWorkspaceRoot && facts.list(folder)?.some((name) => TEST_FOLDER.test(name));
  return !around.some(declaresTests) && !around.some(isTestedFromAbove) && testFilesIn(home, facts)?.length === 0;
}

export function isNamed({ name, folder }: Package, covered: Covered & { kind: "package" }, facts: Facts): boolean {
  // Go's `/...` means all below. pnpm's `...` adds a package's neighbours, and Maven's `:` starts a module's name.
  const typed = covered.name.replace(/\/\.{3}$/, "*").replace(/^(?:\.{3}|:)|\.{3}$/g, "");
  const names = [name, name?.replace(/^@[^/]+\//, ""), baseName(folder)];
  const asPath = resolvePath(typed, covered.from, facts);
  return names.some((each) => each && matchesGlob(each, typed)) || (asPath !== null && matchesGlob(folder, asPath));
}
