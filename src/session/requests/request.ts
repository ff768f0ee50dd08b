// What a user can ask for or rule out. Unlike the rest of this folder, a tool call may load it.

export type Operation =
  | "commit"
  | "push"
  | "force_push"
  | "open_pull_request"
  | "edit_pull_request"
  | "close_pull_request"
  | "merge"
  | "merge_branch"
  | "comment"
  | "approve"
  | "open_issue"
  | "edit_issue"
  | "rerun_checks"
  | "skip_checks"
  | "release"
  | "deploy"
  | "change_server"
  | "restart"
  | "delete"
  | "discard"
  | "reset"
  | "kill"
  | "install_global"
  | "run";

/** What a limit can rule out. `edit_elsewhere` names the only paths that may be edited. */
export type Limited =
  | "edit"
  | "edit_elsewhere"
  | "commit"
  | "push"
  | "force_push"
  | "open_pull_request"
  | "merge"
  | "comment"
  | "deploy"
  | "delete";

export interface Request {
  operation: Operation;
  /** The branches, paths, numbers, hosts or environments that it is about. For `run`, the command. */
  names: string[];
  /** It is for more than one pull request, issue or branch. */
  isSeveral?: true;
  /** Where a comment goes, if that is said. */
  thread?: "pull_request" | "issue";
}

export interface Limit {
  operation: Limited;
  /** The branches or paths that it is about, if not all. */
  names: string[];
}

export interface Reading {
  requests: Request[];
  limits: Limit[];
}

/** Whether a limit leaves nothing of a request. "Don't push to main" leaves a push of another branch. */
export function rulesOut(limit: Limit, { operation, names }: Request): boolean {
  const isSame = limit.operation === operation || (limit.operation === "push" && operation === "force_push");
  return isSame && (limit.names.length === 0 || limit.names.some((name) => names.includes(name)));
}
