// What the engine needs to know about the disk. All paths are absolute and real, with forward slashes.
import type { Host } from "../hosts/host.ts";

export interface Places {
  root: string;
  /** The contract and the mode file, where they exist. */
  policyFiles: string[];
  home: string;
  tempFolders: string[];
  /** Where a host keeps its plans and memory, as globs. */
  hostFiles: string[];
  /**
   * The contract, the receipts, the plugin and the hosts' user-wide hook settings.
   * A file's name may start with `*`.
   */
  guardFiles: string[];
  hosts: Pick<Host<string>, "name" | "projectSettings" | "disablingCommand">[];
  ignoresCase(): boolean;
  /** Follows links and `..` as the system would, also when the end of the path does not exist. */
  realPath(path: string): string;
  /** The root's counterpart in the linked worktree that holds `path`, if one does. */
  worktreeRootOf(path: string): string | undefined;
  /** The site that work at `path` is about: the root, its counterpart in a worktree, or a repository of its own. */
  siteOf(path: string): string | undefined;
  /** Those of the paths that git ignores. Each call starts git, so ask about many at once. */
  gitIgnored(paths: string[]): Set<string>;
  kindOf(path: string): "file" | "folder" | undefined;
  isGitTracked(path: string): boolean;
  /** What lies below a folder, or undefined when there is too much to list. */
  listBelow(folder: string): string[] | undefined;
}
