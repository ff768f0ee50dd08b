// The git commands that reach another repository: push, fetch, clone and their kin.

import { baseName } from "../paths.ts";
import { skipsChecks } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import type { Behaviour, Program } from "../table/program.ts";
import { resolvedOrNull } from "../unresolved.ts";
import { maySkipHooks } from "./hooks.ts";
import { records, repositoryOf, shortRef } from "./invocation.ts";
import { Repository } from "./repository.ts";

interface Update {
  ref: string | null;
  isForced: boolean;
  isDeletion: boolean;
}

export const push: Program = {
  valueOptions: "-o --push-option --repo --receive-pack --exec",
  dryRun: "-n --dry-run",
  does(run) {
    const repository = repositoryOf(run);
    const name = run.operands[0] ?? run.value("--repo") ?? pushRemote(repository);
    const remote = repository.remote(name, "push");
    for (const update of updatesOf(run, repository, name)) {
      const onRef = repository.onBranch(update.ref, name);
      const target = remote.kind === "server" ? { ...remote.target, ...onRef } : onRef;
      if (remote.kind === "server") run.publishes(target);
      else run.writes(remote.word, "within");
      if (update.isDeletion) run.add({ tag: "delete", ...target });
      if (update.isDeletion || update.isForced) run.add({ tag: "destructive", ...target });
      run.add({ tag: "push", ...target });
      if (update.isForced) run.add({ tag: "force_push", ...target });
    }
    maySkipHooks(run);
    if (run.values("-o --push-option").includes("ci.skip")) skipsChecks(run);
  },
};

function pushRemote(repository: Repository): string {
  const keys = [`branch.${repository.branch}.pushRemote`, "remote.pushDefault", `branch.${repository.branch}.remote`];
  return keys.map((key) => repository.setting(key)).find(Boolean) ?? "origin";
}

function updatesOf(run: Invocation, repository: Repository, remote: string): Update[] {
  // The plain option comes first, since git would also take `--force` for a start of `--force-with-lease`.
  const isForced = run.has("-f --force --force-with-lease --mirror");
  const given = run.operands.slice(1).filter((word, index, all) => word !== "tag" || index === all.length - 1);
  const isSweeping = run.has("--all --branches --mirror --tags --prune");
  const sweep: Update[] = isSweeping ? [{ ref: null, isForced, isDeletion: run.has("--mirror --prune") }] : [];
  const branches = run.has("--all --branches --mirror") ? repository.branches() : [];
  sweep.push(...branches.map((ref) => ({ ref, isForced, isDeletion: false })));
  const refspecs = given.length > 0 || isSweeping ? given : defaultRefspecs(repository, remote);
  const updates = refspecs.map((refspec) => {
    const [source = "", destination = source] = refspec.replace(/^\+/, "").split(":");
    const ref =
      destination === "HEAD" || destination === "@" ? repository.branch : resolvedOrNull(shortRef(destination));
    return {
      ref: ref === "" || ref?.includes("*") ? null : ref,
      isForced: isForced || refspec.startsWith("+"),
      isDeletion: run.has("-d --delete") || (source === "" && destination !== ""),
    };
  });
  return [...updates, ...sweep];
}

function defaultRefspecs(repository: Repository, remote: string): string[] {
  const configured = repository.settings(`remote.${remote}.push`);
  if (configured.length > 0) return configured;
  const mode = repository.setting("push.default");
  if (mode === "matching") return [":"];
  const upstream = mode === "upstream" || mode === "tracking" ? `branch.${repository.branch}.merge` : undefined;
  return [(upstream && repository.setting(upstream)) ?? "HEAD"];
}

/** Reads from the remote or URL that `name` gives, or else from the current branch's remote. */
export function readsRemote(run: Invocation, name?: string): void {
  const repository = repositoryOf(run);
  const remote = repository.remote(name ?? repository.setting(`branch.${repository.branch}.remote`) ?? "origin");
  if (remote.kind === "server") run.contacts(remote.target);
  else run.reads(remote.word, "within");
}

export const asksRemote: Behaviour = (run) => readsRemote(run, run.operands[0]);

export const fetches: Behaviour[] = [asksRemote, records];

export const FETCH_OPTIONS = "--depth --deepen --shallow-since --shallow-exclude --filter -j --jobs -o --upload-pack";

export const clone: Program = {
  valueOptions: `${FETCH_OPTIONS} -b --branch --origin -c --config -u --reference --template --separate-git-dir`,
  does(run) {
    const [source = "", folder = baseName(source.replaceAll(":", "/")).replace(/\.git$/, "")] = run.operands;
    const isLocal = run.isFolder(source);
    if (isLocal) run.reads(source, "within");
    else readsRemote(run, source);
    const repository = createsRepository(run, folder);
    repository?.configure("remote.origin.url", (isLocal || source.startsWith(".") ? run.path(source) : null) ?? source);
    run.writes(folder, "within");
  },
};

export function createsRepository(run: Invocation, folder: string): Repository | undefined {
  const root = run.path(folder);
  if (root === null) return undefined;
  run.disk.madeFolder(run.has("--bare --mirror") ? `${root}/objects` : `${root}/.git`);
  return new Repository(root, run.disk);
}
