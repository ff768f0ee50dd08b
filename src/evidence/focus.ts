// Whether a run of only some tests covers a changed file.
import type { Facts } from "../effects/facts.ts";
import { baseName, isInside, parentOf } from "../effects/paths.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { ownerOf } from "./coverage.ts";
import { isNamedAsTest, isTestFile, languageOf, stemOf } from "./file-kinds.ts";
import { bearsOnTests, holdsTests, outlineOf } from "./outline.ts";
import { filesIn, testFilesIn } from "./packages.ts";
import { isFilteredBlindly, type Reach, selectsFile, selectsName, sharesLanguage } from "./reach.ts";

/** Any test may depend on these. */
const BUILD_FILE = /^(?:go\.(?:mod|sum)|tsconfig.*\.json|requirements.*\.txt|.*\.lock|.*-lock\.\w+)$/;
/** A run that selects more test files than this is taken to reach the change. */
const MAX_FILES_READ = 200;

export interface Surroundings {
  root: string;
  facts: Facts;
  /** The test files that the session has changed. */
  changedTestFiles: string[];
}

/** For a run that reaches the file's package. */
export function focusCovers(reach: Reach, path: string, { root, facts, changedTestFiles }: Surroundings): boolean {
  const [language, owner] = [languageOf(path), ownerOf(parentOf(path), root, facts)];
  if (isFilteredBlindly(reach) || !sharesLanguage(reach, language)) return false;
  if (language && (owner === undefined || language === "go") && !goesTo(reach, path)) return false;
  const isTest = isNamedAsTest(path) || (isTestFile(path) && namesIn(path, facts).some((name) => name !== ""));
  if (isTest) return selectsFile(reach, path);
  if (BUILD_FILE.test(baseName(path)) || (bearsOnTests(path) && !holdsTests(path) && !path.includes("snap")))
    return false;
  const home = language === "go" ? parentOf(path) : (owner?.folder ?? root);
  const testFiles = testFilesIn(home, facts);
  // The runner has followed the imports itself, or there is nothing here to follow.
  if (reach.filters?.some(({ kind }) => kind === "changes") || !language || !testFiles) return true;

  const picked = testFiles.filter((file) => selectsFile(reach, file));
  if (picked.length > MAX_FILES_READ) return true;
  const ran = picked.filter((file) => namesIn(file, facts).some((name) => selectsTest(reach, file, name, facts)));
  const isOwn = (file: string) => stemOf(file) === stemOf(path);
  if (ran.some((file) => isOwn(file) || uses(file, path, facts))) return true;
  if (testFiles.some((file) => isOwn(file) && namesIn(file, facts).length > 0)) return false;
  if (isBarrel(path, facts) && ran.some((file) => uses(path, file, facts))) return true;
  // Go and Rust compile a package as one, so its tests need no import to reach the file.
  if (language === "go" || language === "rust" || ran.some((file) => changedTestFiles.includes(file))) return true;
  // A file with no tests of its own is tested through those that import it.
  const tested = new Set(ran.map(stemOf));
  return filesIn(home, facts).some((file) => tested.has(stemOf(file)) && !isTestFile(file) && uses(file, path, facts));
}

/** Where no manifest says which package holds a file, its path must do. Go's packages are folders anyway. */
function goesTo({ covers }: Reach, path: string): boolean {
  const member = /\/(?:crates|packages|apps|libs)\/([^/]+)\//.exec(path)?.[1] ?? "";
  const isAlike = (a: string, b: string) => a.includes(b) || b.includes(a);
  return covers.some((each) => {
    if (each.kind === "package") return isAlike(each.name.replaceAll("_", "-"), member.replaceAll("_", "-"));
    return each.reach === "folder" && path.endsWith(".go") ? each.path === parentOf(path) : isInside(path, each.path);
  });
}

export function selectsTest(reach: Reach, file: string, name: string, facts: Facts): boolean {
  // A Rust test's full name starts with the path of its module.
  const modules = /.*\/(?:src|tests)\/(.*)\.rs$/.exec(file)?.[1]?.split("/") ?? [];
  const context = [...modules, stemOf(file), ...(outlinesOn(facts)(file)?.groups ?? [])];
  return selectsFile(reach, file) && selectsName(reach, name, context);
}

const outlinesOn = memoizeWeakly((facts: Facts) =>
  memoize((path) => {
    const text = facts.readFile(path);
    return text === undefined ? undefined : outlineOf(path, text);
  }),
);

/** The empty name stands for the tests that could not be told apart. */
function namesIn(file: string, facts: Facts): string[] {
  return outlinesOn(facts)(file)?.tests?.map(({ name }) => name) ?? [""];
}

/** An `index.ts` or `__init__.py` that only passes on what other files define. */
function isBarrel(path: string, facts: Facts): boolean {
  return (
    /\/(?:index|__init__)\.\w+$/.test(path) &&
    !/\b(?:function|def|class|const)\b|=>/.test(facts.readFile(path) ?? "def")
  );
}

/** Whether one file imports the other or a name that it defines, or in Go and Rust calls one of its functions. */
function uses(user: string, path: string, facts: Facts): boolean {
  const text = facts.readFile(user) ?? "";
  const imports = text.match(/^\s{0,40}(?:import|from|use|(?:export .*|\} )from)\b.*|\b(?:require|import)\(.*/gm) ?? [];
  if (imports.some((line) => line.split(/[^\w-]+/).includes(stemOf(path)))) return true;
  // Tests often import from the package, which passes the name on.
  const lists = text.match(/^(?:from [\w.]+ import (?:\([^)]*|.*)|import (?:type )?\{[^}]*)/gm) ?? [];
  const imported = new Set(lists.flatMap((list) => list.replace(/^.*?import/, "").match(/\w+/g) ?? []));
  const defined =
    facts.readFile(path)?.matchAll(/^(?:export )?(?:async )?(?:def|class|(?<=export .*)(?:function|const)) (\w+)/gm) ??
    [];
  if ([...defined].some(([, name = ""]) => imported.has(name))) return true;
  const called = new Set(text.match(/\b\w{1,100}(?=\()/g));
  const declared = facts.readFile(path)?.matchAll(/^(?:func (?:\([^)\n]*\) )?| {0,8}pub fn )(\w+)/gm) ?? [];
  return [...declared].some(([, name = ""]) => called.has(name));
}
