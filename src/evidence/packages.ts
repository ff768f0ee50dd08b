// Finds a project's packages by their manifests, and the command that tests each.
import type { Facts } from "../effects/facts.ts";
import { baseName, childOf, foldersUpFrom, isInside } from "../effects/paths.ts";
import { isTestTask } from "../effects/table/test-runs.ts";
import type { Language } from "../effects/test-run.ts";
import { memoize, memoizeWeakly } from "../formats/memoize.ts";
import { isAmongTests, isGenerated, languageOf } from "./file-kinds.ts";

const MAX_FOLDERS_SEARCHED = 1000;
const NOT_OURS = /^\.|^(?:vendor|third[_-]party|examples?|fixtures?|__fixtures__|testdata|templates?)$/;
const RUST_TEST = /#\[(?:\w+::)?(?:test\b|rstest|cfg\(test)|^\s{0,40}\/\/[/!] ?```/m;

export type Ecosystem = Language | "dotnet" | "ruby" | "php" | "cmake" | "any";

export interface Package {
  folder: string;
  ecosystem: Ecosystem;
  name?: string;
  /** Absent when it has no tests of its own. */
  testCommand?: string;
  /** Its manifest is there to list the packages below it. */
  isWorkspaceRoot?: boolean;
}

interface Manifest {
  folder: string;
  text: string;
  /** Whether the folder, or one above it, holds a file of this name. */
  isNear(name: string): boolean;
  facts: Facts;
}

type Details = Pick<Package, "name" | "testCommand" | "isWorkspaceRoot">;

const MANIFESTS: [RegExp, Ecosystem, (manifest: Manifest) => Details][] = [
  [/^package\.json$/, "javascript", readPackageJson],
  [/^deno\.jsonc?$/, "javascript", () => ({ testCommand: "deno test" })],
  [/^Cargo\.toml$/, "rust", readCargoToml],
  [/_test\.go$/, "go", (manifest) => ({ name: goImportPath(manifest), testCommand: "go test ./..." })],
  [/^go\.mod$/, "go", (m) => ({ name: goImportPath(m), testCommand: "go test ./...", isWorkspaceRoot: true })],
  [/^(?:pyproject\.toml|setup\.py|pytest\.ini|tox\.ini)$/, "python", readPythonProject],
  [/^pom\.xml$/, "jvm", ({ text }) => ({ testCommand: "mvn test", isWorkspaceRoot: text.includes("<modules>") })],
  [/^build\.gradle(?:\.kts)?$/, "jvm", readGradleProject],
  [/\.slnx?$/, "dotnet", () => ({ testCommand: "dotnet test", isWorkspaceRoot: true })],
  [/^\.rspec$/, "ruby", ({ isNear }) => ({ testCommand: isNear("Gemfile") ? "bundle exec rspec" : "rspec" })],
  [/^phpunit\.xml(?:\.dist)?$/, "php", () => ({ testCommand: "vendor/bin/phpunit" })],
  [/^CMakeLists\.txt$/, "cmake", readCMakeLists],
  [/^(?:GNUm|[Mm])akefile$/, "any", ({ text }) => ({ testCommand: /^test ?:/m.test(text) ? "make test" : undefined })],
];

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/** Test files that a runner finds with no manifest at all. */
const BARE_TESTS: [RegExp, string][] = [
  [/[._-]test\.[cm]?js$/, "node --test"],
  [/^test_.*\.py$|_test\.py$/, "python3 -m pytest"],
];

/** A Stop asks about each changed folder once for every recorded run. */
const packageReader = memoizeWeakly((facts: Facts) => memoize((folder) => readPackages(folder, facts)));

/** The packages that hold a path, innermost first. One folder can be a package in several ecosystems. */
export function packagesAround(path: string, root: string, facts: Facts): Package[] {
  return packageChains(facts)(root)(path);
}

const packageChains = memoizeWeakly((facts: Facts) =>
  memoize((root) =>
    memoize((path) =>
      foldersUpFrom(path)
        .filter((folder) => isInside(folder, root))
        .flatMap(packageReader(facts)),
    ),
  ),
);

/** The packages whose tests together are the whole suite. */
export function testedPackages(root: string, facts: Facts): Package[] {
  return testedPackageFinder(facts)(root);
}

const testedPackageFinder = memoizeWeakly((facts: Facts) => memoize((root) => findTestedPackages(root, facts)));

function findTestedPackages(root: string, facts: Facts): Package[] {
  const { folders, isComplete } = walkOf(facts)(root);
  const own = folders.filter((folder) => !/\/tests?(?:\/|$)/.test(folder.slice(root.length)));
  const all = own.flatMap(packageReader(facts)).filter(({ testCommand }) => testCommand !== undefined);
  const members = all.filter(({ isWorkspaceRoot }) => !isWorkspaceRoot);
  const isAlone = ({ ecosystem }: Package) => !isComplete || !members.some((each) => each.ecosystem === ecosystem);
  return all.filter((each) => !each.isWorkspaceRoot || isAlone(each));
}

/** The files in or below a folder, as far as it is searched. */
export function filesIn(root: string, facts: Facts): string[] {
  return walkOf(facts)(root).folders.flatMap(
    (folder) => facts.list(folder)?.map((name) => childOf(folder, name)) ?? [],
  );
}

/** The files in or below a folder that hold tests. Undefined when the folder is gone, or too large to search. */
export function testFilesIn(folder: string, facts: Facts): string[] | undefined {
  return testFileFinder(facts)(folder);
}

const testFileFinder = memoizeWeakly((facts: Facts) =>
  memoize((root) => {
    if (!walkOf(facts)(root).isComplete || facts.list(root) === undefined) return undefined;
    const holdsTests = (path: string) =>
      path.endsWith(".rs") ? RUST_TEST.test(facts.readFile(path) ?? "#[test]") : isAmongTests(path.slice(root.length));
    return filesIn(root, facts).filter(holdsTests);
  }),
);

const walkOf = memoizeWeakly((facts: Facts) =>
  memoize((root) => {
    const folders = [root];
    for (const folder of folders) {
      if (folders.length > MAX_FOLDERS_SEARCHED) break;
      const names = facts.list(folder)?.filter((name) => !isGenerated(name) && !NOT_OURS.test(name)) ?? [];
      // Few folders have an extension, and asking about each file would be slow.
      const paths = names.filter((name) => !/\.[a-z]{1,4}$/.test(name)).map((name) => childOf(folder, name));
      folders.push(
        ...paths.filter((path) => facts.kind(path) === "folder" && facts.kind(`${path}/.git`) === undefined),
      );
    }
    return { folders: folders.slice(0, MAX_FOLDERS_SEARCHED), isComplete: folders.length <= MAX_FOLDERS_SEARCHED };
  }),
);

/** For tests that no manifest names. */
export function bareTestCommand(root: string, facts: Facts, language?: Language): string | undefined {
  const files =
    testFilesIn(root, facts)?.filter((path) => language === undefined || languageOf(path) === language) ?? [];
  if (files.slice(0, 3).some((path) => facts.readFile(path)?.includes("bun:test"))) return "bun test";
  return BARE_TESTS.find(([pattern]) => files.some((path) => pattern.test(baseName(path))))?.[1];
}

function readPackages(folder: string, facts: Facts): Package[] {
  const names = facts.list(folder) ?? [];
  const isNear = (name: string) => foldersUpFrom(folder).some((above) => facts.kind(childOf(above, name)) === "file");
  return MANIFESTS.flatMap(([pattern, ecosystem, read]) => {
    const name = names.find((each) => pattern.test(each));
    // CMake writes a Makefile with a `test` target into its build folder.
    if (name === undefined || (names.includes("CMakeCache.txt") && !names.includes("CMakeLists.txt"))) return [];
    const text = facts.readFile(childOf(folder, name)) ?? "";
    return [{ folder, ecosystem, ...read({ folder, text, isNear, facts }) }];
  });
}

function readPackageJson({ folder, text, isNear, facts }: Manifest): Details {
  try {
    const { name, scripts, workspaces } = JSON.parse(text);
    const launcher = Object.entries(LOCK_FILES).find(([file]) => isNear(file))?.[1] ?? "npm";
    const tasks = Object.keys(scripts ?? {}).filter(
      (task) => isTestTask(task) && !/watch|:ui$/.test(task) && !scripts[task].includes("no test specified"),
    );
    // `bun test` is Bun's own runner.
    const commandFor = (task: string) => `${launcher}${task === "test" && launcher !== "bun" ? "" : " run"} ${task}`;
    const testCommand = (tasks.includes("test") ? ["test"] : tasks).map(commandFor).join(" && ") || undefined;
    const isWorkspaceRoot = workspaces !== undefined || facts.kind(childOf(folder, "pnpm-workspace.yaml")) === "file";
    return { name: String(name ?? baseName(folder)), testCommand, isWorkspaceRoot };
  } catch {
    return {};
  }
}

function readCargoToml({ text }: Manifest): Details {
  const name = /^name *= *["'](.+?)["']/m.exec(text.split(/^\[package\]/m)[1] ?? "")?.[1];
  return { name, testCommand: "cargo test", isWorkspaceRoot: name === undefined };
}

function readPythonProject({ isNear }: Manifest): Details {
  if (isNear("uv.lock")) return { testCommand: "uv run pytest" };
  return { testCommand: isNear("poetry.lock") ? "poetry run pytest" : "python3 -m pytest" };
}

function readGradleProject({ folder, facts }: Manifest): Details {
  const home = foldersUpFrom(folder).find((above) => facts.kind(childOf(above, "gradlew")) === "file");
  const way = home === undefined || home === folder ? "./" : folder.slice(home.length).replace(/\/[^/]+/g, "../");
  return { testCommand: home === undefined ? "gradle test" : `${way}gradlew test` };
}

function readCMakeLists({ text }: Manifest): Details {
  const hasTests = /enable_testing|include ?\(CTest/i.test(text);
  return hasTests ? { testCommand: "ctest --test-dir build", isWorkspaceRoot: true } : {};
}

function goImportPath({ folder, facts }: Manifest): string | undefined {
  for (const above of foldersUpFrom(folder)) {
    const module = /^module\s+"?([^\s"]+)/m.exec(facts.readFile(childOf(above, "go.mod")) ?? "")?.[1];
    if (module !== undefined) return module + folder.slice(above.length);
  }
  return undefined;
}
