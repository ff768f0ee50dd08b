// Whether every target of a `cargo test` has reported. One that crashes or is stopped prints no `test result` line.
import type { Facts } from "../effects/facts.ts";
import { childOf, foldersUpFrom, parentOf } from "../effects/paths.ts";
import { isNamed } from "./coverage.ts";
import { type Package, packagesAround, testedPackages } from "./packages.ts";
import type { TestRun } from "./test-runs.ts";

/** With these, Cargo goes on after a crash, or runs targets that are not counted here. */
const UNCOUNTABLE = /^--(?:no-fail-fast|all-targets|examples?|bench(?:es)?)\b|\*/;
const PICKS_TARGET = /^--(?:lib|doc|bin|test)(?:=|$)/;

export function everyTargetReported(run: TestRun, text: string, facts: Facts): boolean {
  const words = run.step.words.map((word) => word ?? "*");
  if (run.runner?.name !== "cargo test" || words.some((word) => UNCOUNTABLE.test(word))) return false;
  const crates = cratesOf(run, facts);
  // The documentation is tested last.
  if (crates.length === 1 && /^test result: ok\./m.test(text.split(/^Doc-tests /m)[1] ?? "")) return true;
  const picked = words.some((word) => /^--(?:bins|tests)$/.test(word)) ? [] : words.filter((w) => PICKS_TARGET.test(w));
  const most = crates.reduce((sum, { folder }) => sum + (picked.length || mostTargetsIn(folder, facts)), 0);
  return most > 0 && (text.match(/^test result: ok\./gm)?.length ?? 0) >= most;
}

/** Empty when they cannot all be found. */
function cratesOf({ covers }: TestRun, facts: Facts): Package[] {
  const found = covers.map((covered) => {
    const start = covered.kind === "folder" ? covered.path : covered.from;
    const manifests = foldersUpFrom(start).filter((folder) => manifestOf(folder, facts) !== "");
    const [nearest] = manifests;
    if (nearest === undefined) return [];
    const root = manifests.find((folder) => /^\[workspace\b/m.test(manifestOf(folder, facts))) ?? nearest;
    if (covered.kind === "package") return membersOf(root, facts).filter((each) => isNamed(each, covered, facts));
    const own = crateIn(nearest, facts);
    const isAlone = covered.reach !== "tree" && !manifestOf(nearest, facts).includes("default-members");
    return isAlone && own.length > 0 ? own : membersOf(root, facts);
  });
  return found.every((crates) => crates.length > 0) ? found.flat() : [];
}

/** A crate below the root can be a member without being listed. */
function membersOf(root: string, facts: Facts): Package[] {
  const list = /^members *= *\[([^\]]*)/m.exec(manifestOf(root, facts))?.[1]?.match(/(?<=["'])[^"'\s,]+(?=["'])/g);
  const listed = (list ?? []).flatMap((member) => {
    const path = childOf(root, member);
    if (!member.includes("*")) return path;
    return facts.list(parentOf(path))?.map((name) => childOf(parentOf(path), name)) ?? [];
  });
  const folders = new Set([...listed, ...testedPackages(root, facts).map(({ folder }) => folder)]);
  return [...folders].flatMap((folder) => crateIn(folder.replace(/\/\.?$/, ""), facts));
}

function crateIn(folder: string, facts: Facts): Package[] {
  return packagesAround(folder, folder, facts).filter((each) => each.ecosystem === "rust" && !each.isWorkspaceRoot);
}

function manifestOf(folder: string, facts: Facts): string {
  return facts.readFile(childOf(folder, "Cargo.toml")) ?? "";
}

/** Too many only costs a second run, while too few could hide a crash. */
function mostTargetsIn(folder: string, facts: Facts): number {
  const manifest = manifestOf(folder, facts);
  const isFile = (path: string) => facts.kind(childOf(folder, path)) === "file";
  const programsIn = (parent: string) =>
    (facts.list(childOf(folder, parent)) ?? []).flatMap((name) =>
      [`${parent}/${name}`, `${parent}/${name}/main.rs`].filter((path) => path.endsWith(".rs") && isFile(path)),
    );
  const tables = manifest.split(/^(?=\[)/m);
  const declared = tables.flatMap((table) => {
    const isTested = /^\[\[(?:bin|test)\]\]/.test(table) || (table.startsWith("[[") && /^test *= *true/m.test(table));
    const path = /^path *= *["'](?:\.\/)?(.+?)["']/m.exec(table)?.[1];
    return isTested ? (path ?? (/^\[\[(?:bin|test)/.test(table) ? [] : table)) : [];
  });
  const found = [...["src/main.rs"].filter(isFile), ...programsIn("src/bin"), ...programsIn("tests")];
  const library = tables.find((table) => table.startsWith("[lib]"));
  // A library's documentation is a target too.
  const ofLibrary = /^doctest *= *false/m.test(library ?? "") ? 1 : 2;
  return new Set([...found, ...declared]).size + (library || isFile("src/lib.rs") ? ofLibrary : 0);
}
