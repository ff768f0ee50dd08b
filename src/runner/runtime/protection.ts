// The places on this machine that no trial may read.
import { homedir } from "node:os";
import { join } from "node:path";
import { pluginRoot } from "../../plugin-root.ts";
import { isWithin, overlaps, realPath } from "../paths.ts";
import { trialsRoot } from "../workspace/trial-folder.ts";

const PRIVATE_IN_HOME = [
  ...[".aws", ".azure", ".config", ".docker", ".gnupg", ".kube", ".ssh", "Library/Keychains"],
  ...[".claude", ".claude.json", ".codex", ".local/state", ".local/share/keyrings"],
  ...[".cargo/credentials.toml", ".git-credentials", ".netrc", ".npmrc", ".pypirc"],
];

const FOLDER_VARIABLES = ["CODEX_HOME", "CLAUDE_CONFIG_DIR", "EFG_STATE_DIR"];

export interface Protection {
  /** Every protected path, the real home among them. */
  roots: string[];
  /** The protected path that granting `path` would expose, if any. */
  exposedBy(path: string): string | undefined;
  /** The same for a seed or a cache, which may be a folder of the project. */
  exposedBySharing(path: string): string | undefined;
}

export function protect(projectRoot: string, paths: string[]): Protection {
  const home = realPath(homedir());
  const moved = FOLDER_VARIABLES.flatMap((name) => process.env[name] || []);
  const inHome = PRIVATE_IN_HOME.map((name) => join(home, name));
  const roots = [
    ...new Set([home, projectRoot, ...paths, pluginRoot, trialsRoot(), ...inHome, ...moved].map(realPath)),
  ];
  // A root at or above `open` may be granted in part, though never whole. Tools often lie in the home folder.
  const exposure = (open: string[]) => (path: string) => {
    const real = realPath(path);
    const isOpen = (root: string) => open.some((folder) => isWithin(folder, root));
    return roots.find((root) => (isOpen(root) ? isWithin(root, real) : overlaps(root, real)));
  };
  return { roots, exposedBy: exposure([home]), exposedBySharing: exposure([home, realPath(projectRoot)]) };
}
