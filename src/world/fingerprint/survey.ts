// Finds the files of a checkout that no commit vouches for: with git, its uncommitted ones; without, all of them.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { childOf, isInside } from "../../effects/paths.ts";
import { isGenerated } from "../../evidence/file-kinds.ts";
import { packagesAround } from "../../evidence/packages.ts";
import { GUARD_FOLDER } from "../../workspace/settings.ts";
import { diskFacts, entriesOf, findCheckout, orNothing } from "../disk-facts.ts";
import { type Git, type Repository, readRepository } from "../git.ts";

const MAX_REPOSITORIES = 100;
const MAX_WALKED = 200_000;
/** A folder that is no project, such as one of downloads, is watched only while it is small. */
const MAX_WALKED_ELSEWHERE = 2000;

export interface Survey {
  /** The checkout, its submodules, and the clones that lie in it. */
  repositories: Repository[];
  uncommitted: string[];
}

export function survey(git: Git, root: string, env: NodeJS.ProcessEnv): Survey {
  const checkout = findCheckout(root);
  // A project can lie in an ignored folder of another, such as a home folder that is kept in git.
  const isTracked = checkout && (checkout.root === root || !git(root, ["check-ignore", "--quiet", root]));
  const repositories = isTracked ? repositoriesIn(git, checkout.root) : [];
  if (repositories.length === 0) return { repositories, uncommitted: walk(root, env) };
  return { repositories, uncommitted: repositories.flatMap(({ dirty }) => [...dirty.keys()]) };
}

function repositoriesIn(git: Git, top: string): Repository[] {
  const repositories: Repository[] = [];
  const roots = new Set([top]);
  for (const root of roots) {
    const repository = repositories.length < MAX_REPOSITORIES ? readRepository(git, root) : undefined;
    if (repository === undefined) continue;
    repositories.push(repository);
    for (const inner of [...submodulesOf(root), ...repository.nested]) {
      if (existsSync(childOf(inner, ".git")) && !isLinkedWorktree(inner)) roots.add(inner);
    }
  }
  return repositories;
}

function submodulesOf(root: string): string[] {
  const text = orNothing(() => readFileSync(childOf(root, ".gitmodules"), "utf8")) ?? "";
  const names = [...text.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gm)].map(([, name = ""]) => name.trim());
  return names.filter((name) => !name.split("/").includes("..")).map((name) => childOf(root, name));
}

/** A worktree has evidence of its own, wherever it lies. */
function isLinkedWorktree(folder: string): boolean {
  const checkout = findCheckout(folder);
  return checkout !== undefined && checkout.gitDir !== checkout.commonDir && checkout.root === folder;
}

/** Leaves out the repositories below, each of which is a site of its own. */
function walk(root: string, env: NodeJS.ProcessEnv): string[] {
  const facts = diskFacts(env);
  // Hosts and shells write to the home folder all the time.
  if (root === orNothing(() => realpathSync.native(facts.home).replaceAll(sep, "/"))) return [];
  const hasContract = env.EFG_CONTRACT_PATH || facts.kind(childOf(root, GUARD_FOLDER));
  const isProject = hasContract || packagesAround(root, root, facts).length > 0;
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (!isProject && files.length + folders.length > MAX_WALKED_ELSEWHERE) return [];
    if (files.length + folders.length > MAX_WALKED) break;
    const entries = entriesOf(folder);
    if (folder !== root && entries.some(({ name }) => name === ".git") && findCheckout(folder)?.root === folder)
      continue;
    for (const entry of entries) {
      if (!isGenerated(entry.name)) (entry.isDirectory() ? folders : files).push(childOf(folder, entry.name));
    }
  }
  return files;
}

/** The innermost of the roots that holds the path. */
export function rootHolding(path: string, roots: string[]): string | undefined {
  return roots.findLast((root) => isInside(path, root));
}
