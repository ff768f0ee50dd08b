// The lines that a project's own files suggest: its package manager, its checks, generated folders and migrations.
import type { Facts } from "../effects/facts.ts";
import { childOf } from "../effects/paths.ts";
import type { Line } from "./contract.ts";
import type { EvidenceKind } from "./evidence-kinds.ts";
import { writeQualifier } from "./line.ts";

export interface Offer extends Line {
  /** What was found, and what the line would do about it. */
  summary: string;
}

/** Managers that stand in for one another, each with its lock files. */
const RIVALS: Record<string, string[]>[] = [
  {
    npm: ["package-lock.json", "npm-shrinkwrap.json"],
    pnpm: ["pnpm-lock.yaml"],
    yarn: ["yarn.lock"],
    bun: ["bun.lock", "bun.lockb"],
  },
  { pip: [], uv: ["uv.lock"], poetry: ["poetry.lock"], pdm: ["pdm.lock"], pipenv: ["Pipfile.lock"] },
];

/** Checks that a file at the root stands for, if it holds that text. */
const TOOL_CHECKS: [name: string, file: string, mark: RegExp, command: string][] = [
  ["test", "Cargo.toml", /./, "cargo test"],
  ["test", "go.mod", /./, "go test ./..."],
  ["test", "pyproject.toml", /pytest/, "pytest"],
  ["test", "pytest.ini", /./, "pytest"],
  ["lint", "pyproject.toml", /^\[tool\.ruff/m, "ruff check"],
  ["lint", "ruff.toml", /./, "ruff check"],
  ["lint", ".golangci.yml", /./, "golangci-lint run"],
  ["lint", ".golangci.yaml", /./, "golangci-lint run"],
];

const GENERATED = /(?:^|\/)_*generated_*$/;
const MIGRATIONS = /(?:^|\/)(?:migrations|db\/migrate|db\/migration|alembic\/versions)$/;
const NOT_OURS = /^(?:\..*|node_modules|vendor|venv|dist|build|target|out|fixtures|testdata)$/;
const MAX_FOLDERS = 2000;
const MAX_PATHS_OF_A_KIND = 5;

export function offersFor(root: string, facts: Facts): Offer[] {
  const read = (name: string) => facts.readFile(childOf(root, name))?.replace(/^\uFEFF/, "") ?? "";
  const managers = RIVALS.map((rivals) => managerAmong(rivals, facts.list(root) ?? []));
  const folders = foldersIn(root, facts);
  const marked = read(".gitattributes").matchAll(/^([^\s#"!]+)[ \t].*(?<=\s)linguist-generated(?:=true)?(?=\s|$)/gm);
  const generated = [...marked].map(([, glob = ""]) => (/\/./.test(glob) ? glob.replace(/^\//, "") : `**/${glob}`));
  return [
    ...managers.flatMap((manager) => (manager ? onlyManager(manager) : [])),
    ...checksIn(read, managers[0]?.name ?? "npm", managers[1]?.name),
    ...some([...generated, ...folders.filter((folder) => GENERATED.test(folder))]).map(noHandEdits),
    ...some(folders.filter((folder) => MIGRATIONS.test(folder))).map(keepMigrations),
  ];
}

const some = (paths: string[]) => [...new Set(paths)].slice(0, MAX_PATHS_OF_A_KIND);

/** Undefined unless the lock files name exactly one. */
function managerAmong(rivals: Record<string, string[]>, names: string[]) {
  const [name, second] = Object.keys(rivals).filter((each) => rivals[each]?.some((lock) => names.includes(lock)));
  return name && !second ? { name, others: Object.keys(rivals).filter((each) => each !== name) } : undefined;
}

function onlyManager({ name, others }: { name: string; others: string[] }): Offer {
  const rule = `action:install_local command:{${others}} !action:install_global by:hand`;
  return {
    summary: `The lock file is ${name}'s. Forbid installing with ${others.join(", ")}`,
    list: "forbidden",
    text: `${rule} name:"${name} only" why:"Use ${name}."`,
  };
}

function checksIn(read: (name: string) => string, manager: string, pythonManager?: string): Offer[] {
  const scripts = scriptsIn(read("package.json"));
  const commandFor = (name: string) => {
    const script = scripts[name];
    if (typeof script === "string" && !script.includes("no test specified")) return `${manager} run ${name}`;
    const hasRecipe = (file: string) => new RegExp(`^${name}[ \\t]*:(?!=)`, "m").test(read(file));
    if (hasRecipe("Makefile")) return `make ${name}`;
    if (hasRecipe("justfile")) return `just ${name}`;
    const command = TOOL_CHECKS.find(([check, file, mark]) => check === name && mark.test(read(file)))?.[3];
    return pythonManager && /^(?:pytest|ruff)/.test(command ?? "") ? `${pythonManager} run ${command}` : command;
  };
  return ["test", "lint", "typecheck"].flatMap((name) => {
    const command = commandFor(name);
    return command === undefined ? [] : requireCheck(name === "test" ? "test" : "command", command);
  });
}

function scriptsIn(packageJson: string): Record<string, unknown> {
  try {
    return JSON.parse(packageJson).scripts ?? {};
  } catch {
    return {};
  }
}

function requireCheck(kind: EvidenceKind, command: string): Offer {
  return {
    summary: `Require \`${command}\` to pass before "done"`,
    list: "evidence",
    text: `evidence:${kind} command:"${command}" !path:**/*.md`,
  };
}

function noHandEdits(path: string): Offer {
  return {
    summary: `${path} is generated. Forbid editing it by hand`,
    list: "forbidden",
    text:
      `action:write ${writeQualifier("path", path)} by:hand ` +
      'why:"It is generated. Change its source and run the generator."',
  };
}

function keepMigrations(path: string): Offer {
  return {
    summary: `${path} holds migrations. Ask before one that git tracks is edited`,
    list: "requires_user",
    text: `action:write ${writeQualifier("path", path)} file:tracked by:hand why:"Add a new migration instead."`,
  };
}

/** Relative to the root, the shallowest first. */
function foldersIn(root: string, facts: Facts): string[] {
  const found = [""];
  for (const folder of found) {
    if (found.length > MAX_FOLDERS) break;
    if (GENERATED.test(folder) || MIGRATIONS.test(folder)) continue;
    for (const name of facts.list(childOf(root, folder)) ?? []) {
      const path = folder === "" ? name : `${folder}/${name}`;
      const isFolder = () => facts.kind(childOf(root, path)) === "folder" && !facts.isLink(childOf(root, path));
      if (!NOT_OURS.test(name) && !/[*?[{]/.test(name) && isFolder()) found.push(path);
    }
  }
  return found;
}
