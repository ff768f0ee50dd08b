// The disk as a past session's calls are judged against it: today's, where the workspace is still there.
import { existsSync } from "node:fs";
import type { Facts } from "../../effects/facts.ts";
import { isInside, resolvePath } from "../../effects/paths.ts";
import type { Places } from "../../engine/places.ts";
import { WINDOWS_PATH } from "../../hosts/payload.ts";
import type { Settings } from "../../workspace/settings.ts";
import { diskFacts } from "../../world/disk-facts.ts";
import { diskPlaces } from "../../world/disk-places.ts";
import { findWorkspace, workspaceAt } from "../../world/root.ts";

export interface PastWorkspace {
  facts: Facts;
  places: Places;
}

/** What is read from disk is remembered. Starting afresh at these limits keeps that from growing. */
const MAX_WORKSPACES = 20;
const SESSIONS_PER_MEMORY = 200;

/** Gives the workspace of a session that started in `cwd`. */
export function pastWorkspaces(settings: Settings): (cwd: string) => PastWorkspace {
  const known = new Map<string, PastWorkspace>();
  let sessions = 0;
  return (cwd) => {
    if (++sessions % SESSIONS_PER_MEMORY === 0 || known.size > MAX_WORKSPACES) known.clear();
    const workspace = known.get(cwd) ?? workspaceFor(cwd, settings);
    known.set(cwd, workspace);
    return workspace;
  };
}

function workspaceFor(cwd: string, settings: Settings): PastWorkspace {
  const facts = diskFacts(settings.env);
  // Above a folder that is gone, such as a removed worktree, lies some other project's root.
  const places = diskPlaces(existsSync(cwd) ? findWorkspace(cwd, settings) : workspaceAt(cwd, settings), settings);
  if (facts.platform === "windows" || !WINDOWS_PATH.test(cwd)) return { facts, places };

  // A transcript brought over from Windows: nothing on this disk is at its paths.
  const onWindows: Facts = { ...facts, platform: "windows" };
  const unseen: Partial<Places> = {
    root: resolvePath(cwd, null, onWindows) ?? cwd,
    realPath: (path) => path,
    ignoresCase: () => true,
    worktreeRootOf: () => undefined,
    gitIgnored: () => new Set(),
  };
  return { facts: onWindows, places: { ...places, ...unseen } };
}

/** Whether a session that started in `cwd` worked on this project, in its folder or in one of its linked worktrees. */
export function isInProject(cwd: string, project: Places): boolean {
  if (WINDOWS_PATH.test(cwd) !== WINDOWS_PATH.test(project.root)) return false;
  const path = project.realPath(cwd);
  return isInside(path, project.worktreeRootOf(path) ?? project.root) || isInside(path, project.root);
}
