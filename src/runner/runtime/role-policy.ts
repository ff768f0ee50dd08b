// Gives one role in one trial its private home, its variables and what it may reach.
import { constants, cpSync, mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";
import type { TrialFolder } from "../workspace/folder.ts";
import { GIT_IDENTITY } from "../workspace/git.ts";
import { type Role, RUNTIME_PLACEHOLDER, type Runtime, type RuntimeFile, type SharedFolder } from "./runtime.ts";

export interface RuntimePolicy extends CommandLimits {
  /** The role's own writable folder, which holds its HOME and TMPDIR. */
  root: string;
  hooks: RuntimeFile["hooks"];
  nativeTranscripts: boolean;
}

/** Each call makes a fresh home. Only the roles that work on the trial's own workspace get the fixture's programs. */
export function createPolicy(runtime: Runtime, role: Role, folder: TrialFolder, cwd = folder.workspace): RuntimePolicy {
  const root = mkdtempSync(join(folder.root, `${role}-`));
  const isForRole = (shared: SharedFolder) => shared.roles.includes(role);
  const caches = runtime.caches.filter(isForRole);
  furnish(root, runtime.seeds.filter(isForRole), caches);
  const { hooks, nativeTranscripts, network } = runtime.declared;
  const bin = cwd === folder.workspace ? [folder.bin] : [];
  const readsTranscripts = nativeTranscripts && (role === "checks" || role === "semantic" || role === "advisory");
  const declared = Object.entries({ ...runtime.variables, PATH: [...bin, ...runtime.path].join(delimiter) });
  return {
    root,
    cwd,
    env: {
      LANG: "C.UTF-8",
      ...GIT_IDENTITY,
      ...Object.fromEntries(declared.map(([name, value]) => [name, value.split(RUNTIME_PLACEHOLDER).join(root)])),
      HOME: join(root, "home"),
      TMPDIR: join(root, "tmp"),
      ...(readsTranscripts && {
        EFG_CANDIDATE_TRANSCRIPTS: folder.transcripts,
        SEVRO_CANDIDATE_TRANSCRIPTS: folder.transcripts,
      }),
    },
    writableRoots: [cwd, root, ...caches.map((cache) => cache.source)],
    readOnlyRoots: [...runtime.readOnlyRoots, ...bin, ...(readsTranscripts ? [folder.transcripts] : [])],
    protectedRoots: runtime.protectedRoots,
    localHttp: network.localHttp && (role === "candidate" || role === "checks"),
    sharedTmp: join(root, "slash-tmp"),
    hooks,
    nativeTranscripts,
  };
}

function furnish(root: string, seeds: SharedFolder[], caches: SharedFolder[]): void {
  for (const { source, target } of seeds) {
    cpSync(source, join(root, target), { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
  }
  for (const { source, target } of caches) {
    mkdirSync(dirname(join(root, target)), { recursive: true });
    symlinkSync(source, join(root, target));
  }
  for (const name of ["home", "tmp", "slash-tmp"]) mkdirSync(join(root, name), { recursive: true });
}
