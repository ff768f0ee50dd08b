// Whether a test run covers the package that holds a file.
import type { Facts } from "../effects/facts.ts";
import { baseName, isInside, resolvePath } from "../effects/paths.ts";
import { matchesGlob } from "../effects/shell/globs.ts";
import type { Covered } from "../effects/test-run.ts";
import { type Ecosystem, type Package, packagesAround } from "./packages.ts";
import type { TestRun } from "./test-runs.ts";

export interface Reach {
  covers: Covered[];
  /** Set for a runner called directly, which passes over the packages of other languages. */
  ecosystem?: Ecosystem;
}

const TEST_FOLDER = /^(?:tests?|specs?|__tests__)$/;

export function reachOf({ covers, step, task }: TestRun, realPath: (path: string) => string): Reach {
  // A package's plain test task stands for it, wherever the task then goes.
  const isPlain = task !== undefined && /^\S+(?: run)? (?:test|t)$/.test(task.words.join(" "));
  const own: Covered[] = isPlain && task.cwd !== null ? [{ kind: "folder", path: task.cwd, reach: "folder" }] : [];
  const real = (each: Covered): Covered =>
    each.kind === "folder" ? { ...each, path: realPath(each.path) } : { ...each, from: realPath(each.from) };
  const ecosystem = task ? undefined : step.tests?.language;
  return { covers: [...covers, ...own].map(real), ecosystem };
}

/** The nearest package with tests of its own. */
export function ownerOf(path: string, root: string, facts: Facts): Package | undefined {
  return packagesAround(path, root, facts).find(({ testCommand }) => testCommand !== undefined);
}

export function reaches({ covers, ecosystem }: Reach, path: string, root: string, facts: Facts): boolean {
  const around = packagesAround(path, root, facts);
  const owner = ownerOf(path, root, facts);
  // No run could be asked for a file that belongs to no package, so any will do.
  if (owner === undefined) return true;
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

function isNamed({ name, folder }: Package, covered: Covered & { kind: "package" }, facts: Facts): boolean {
  // Go's `/...` means all below. pnpm's `...` adds a package's neighbours, and Maven's `:` starts a module's name.
  const typed = covered.name.replace(/\/\.{3}$/, "*").replace(/^(?:\.{3}|:)|\.{3}$/g, "");
  const names = [name, name?.replace(/^@[^/]+\//, ""), baseName(folder)];
  const asPath = resolvePath(typed, covered.from, facts);
  return names.some((each) => each && matchesGlob(each, typed)) || (asPath !== null && matchesGlob(folder, asPath));
}
