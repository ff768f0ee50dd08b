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
}

export function protect(paths: string[]): Protection {
  const home = realPath(homedir());
  const moved = FOLDER_VARIABLES.flatMap((name) => process.env[name] || []);
  const inHome = PRIVATE_IN_HOME.map((name) => join(home, name));
  const roots = [...new Set([home, ...paths, pluginRoot, trialsRoot(), ...inHome, ...moved].map(realPath))];
  // Tools are often installed below the home folder, so parts of it can be granted, though never the whole.
  const isExposed = (root: string, path: string) =>
    isWithin(home, root) ? isWithin(root, path) : overlaps(root, path);
  return {
    roots,
    exposedBy(path) {
      const real = realPath(path);
      return roots.find((root) => isExposed(root, real));
    },
  };
}
