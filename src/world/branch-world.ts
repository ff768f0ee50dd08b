// The world of a branch with no session: the contracts at its base, and its commits for what changed.

import { posix } from "node:path";
import { bindContractText } from "../contract/bind.ts";
import type { Layer } from "../contract/policy.ts";
import { childOf } from "../effects/paths.ts";
import type { Checkouts } from "../evidence/checkouts.ts";
import { excerpt } from "../formats/printable.ts";
import { sha256 } from "../formats/sha256.ts";
import { UserError } from "../formats/user-error.ts";
import { newState, type SessionState } from "../session/state.ts";
import type { World } from "../session/world.ts";
import type { Attachments } from "../store/session.ts";
import { GUARD_FOLDER, type Settings } from "../workspace/settings.ts";
import { findCheckout, orNothing } from "./disk-facts.ts";
import { committedTexts, type Git, gitIn, readRepository } from "./git.ts";
import { parseMode } from "./layers.ts";

export interface Branch {
  root: string;
  head: string;
  base: string;
  /** Where the branch left its base. */
  fork: string;
  /** The files that the branch has deleted, and not merely moved. */
  deleted(): string[];
  /** The projects as a commit has them, the repository's root first. */
  layersAt(commit: string): [Layer, ...Layer[]];
  /** The branch as a session that began at the fork. `disk` answers all that the commits do not. */
  asSession(disk: World): { state: SessionState; world: World };
}

export function readBranch(cwd: string, baseRef: string, { env, contractPath }: Settings): Branch {
  const root = findCheckout(cwd)?.root;
  if (root === undefined) throw new UserError(`${cwd} is in no git repository.`);
  const git = gitIn(env);
  const commitOf = (...args: string[]) => git(root, args)?.toString().trim();
  const head = commitOf("rev-parse", "--verify", "HEAD^{commit}");
  const base = commitOf("rev-parse", "--verify", "--end-of-options", `${baseRef}^{commit}`);
  if (!head) throw new UserError("this repository has no commit yet.");
  if (!base) throw new UserError(`--base: "${excerpt(baseRef, 80)}" is no commit here. Fetch it first.`);
  const fork = commitOf("merge-base", base, head);
  if (!fork)
    throw new UserError(`--base: it shares no history with HEAD. In a shallow clone, run \`git fetch --unshallow\`.`);

  const contractName = posix.isAbsolute(contractPath)
    ? `${GUARD_FOLDER}/contract.json`
    : contractPath.replaceAll("\\", "/");
  const layersAt = (commit: string) => projectsIn(git, root, commit, contractName);
  const asSession = (world: World) => {
    const layers = layersAt(base).map((layer) => ({ ...layer, mode: "balanced" as const })) as [Layer, ...Layer[]];
    const changed = pathsIn(
      git(root, ["diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", fork, head]),
      root,
    );
    const work = changed.filter((path) => !path.includes(`/${GUARD_FOLDER}/`));
    const checkouts = (attachments: Attachments): Checkouts => {
      const disk = world.checkouts(attachments);
      const markOf = (commit: string) => disk.markAt(root, { time: 0, commit });
      const [before, after] = [markOf(fork), markOf(head)];
      const outlinesNow = (paths: string[]) => disk.outlinesAt(after, paths);
      return { ...disk, mark: () => after, markAt: () => before, changedSince: () => work, outlinesNow };
    };
    const state = newState(root);
    for (const layer of layers) state.progress.arrivals[layer.root ?? root] = { time: 0, commit: fork };
    return { state, world: { ...world, layersFor: () => layers, checkouts } };
  };
  const deleted = () =>
    pathsIn(git(root, ["diff", "--name-only", "--find-renames", "--diff-filter=D", "-z", fork, head]), root);
  return { root, head, base, fork, deleted, layersAt, asSession };
}

/** What an account of the work in `cwd` is tied to. */
export function commitAt(cwd: string, { env }: Settings): { commit?: string; hasUncommittedChanges?: boolean } {
  const root = findCheckout(cwd)?.root;
  const repository = root === undefined ? undefined : readRepository(gitIn(env), root);
  return { commit: repository?.commit, hasUncommittedChanges: Boolean(repository?.dirty.size) };
}

function pathsIn(listing: Buffer | undefined, root: string): string[] {
  if (listing === undefined) throw new UserError(`git could not list the files of ${root}.`);
  return listing
    .toString()
    .split("\0")
    .filter(Boolean)
    .map((name) => childOf(root, name));
}

function projectsIn(git: Git, root: string, commit: string, contractName: string): [Layer, ...Layer[]] {
  const files = pathsIn(git(root, ["ls-tree", "-r", "--name-only", "-z", commit]), root);
  const roots = files.flatMap((file) =>
    file.endsWith(`/${contractName}`) ? file.slice(0, -contractName.length - 1) : [],
  );
  const configOf = (folder: string) => `${folder}/${GUARD_FOLDER}/config.json`;
  const texts = committedTexts(
    git,
    root,
    commit,
    roots.flatMap((folder) => [`${folder}/${contractName}`, configOf(folder)]),
  );
  const layerAt = (folder: string): Layer => {
    const file = `${folder}/${contractName}`;
    const [text, config] = [texts.get(file), texts.get(configOf(folder))].map((each) => each?.replace(/^\ufeff/, ""));
    const source = `${posix.relative(root, file)} at ${commit.slice(0, 12)}`;
    const binding =
      text === undefined
        ? { status: "unbound" as const }
        : { ...bindContractText(text, source), textHash: sha256(text) };
    const mode =
      config === undefined ? "shadow" : (orNothing(() => parseMode(JSON.parse(config).mode, "")) ?? "balanced");
    return { name: "project", file, root: folder, isVisited: folder === root ? undefined : true, binding, mode };
  };
  return [layerAt(root), ...roots.filter((folder) => folder !== root).map(layerAt)];
}
