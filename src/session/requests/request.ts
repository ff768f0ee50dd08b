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
  | "change_service"
  | "restart"
  | "delete"
  | "discard"
  | "reset"
  | "secret"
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

/**
 * `run` is what leaves a server's set-up alone, `access` is about accounts and firewalls, and `data` about databases.
 */
export type ServerWork =
  | "run"
  | "copy"
  | "change"
  | "restart"
  | "restart_database"
  | "stop"
  | "reboot"
  | "shut_down"
  | "uninstall"
  | "delete"
  | "access"
  | "data";

/** The tracker of a new issue, what a release sends, the check that is skipped, or a machine as against a cluster. */
export type Channel = "linear" | "jira" | "github" | "gitlab" | "tag" | "image" | "hook" | "protection" | "machine";

export const DATABASE = /postgres|mysql|maria|mongo|redis/;
/** What runs all day, and is not meant by "the server" or "the process". */
export const DAEMON = new RegExp(`\\b(?:${DATABASE.source}|nginx|apache|docker|sshd|tmux|firefox|ollama)`, "gi");

export interface Request {
  operation: Operation;
  /** The branches, paths, numbers, hosts or environments that it is about. For `run`, the command. */
  names: string[];
  /** It is for more than one pull request, issue or branch. */
  isSeveral?: true;
  /** Where a comment goes, if that is said. */
  thread?: "pull_request" | "issue";
  /** It is for a push of a branch that is yet to be made. */
  isOfNewBranch?: true;
  /** The word that tells which server is meant, such as "staging" or "local". */
  environment?: string;
  /** The server that a deploy names. */
  host?: string;
  /** What is to be done on a server, each kind with the only programs that it is for, if some are named. */
  work?: Partial<Record<ServerWork, string[]>>;
  /** The only ways to carry it out, if the request picks some. */
  channels?: Channel[];
  /** The ports and daemons that a request to end a process mentions. */
  processes?: string[];
  /** It is for a push after a rebase or an amend that the same message orders. */
  followsRewrite?: true;
  /** It changes something about an issue, and the message says nothing of closing it. */
  keepsOpen?: true;
  /** Where a push goes: `fork`, `origin` or `upstream`. */
  remote?: string;
  /** The repositories that the message mentions, in which a thread may be. */
  repositories?: string[];
  /** The repository that the thread is said to be in. */
  repository?: string;
}

export interface Limit {
  operation: Limited;
  /** The branches or paths that it is about, if not all. */
  names: string[];
  /** It says "code", which leaves documents free. */
  isOfCode?: true;
  /** The documents that the same message asks for, such as a review's report. */
  spares?: string[];
}

export interface Reading {
  requests: Request[];
  limits: Limit[];
  /** The paths that it orders to be written. */
  writes?: string[];
}

/** Whether a limit leaves nothing of a request. "Don't push to main" leaves a push of another branch. */
export function rulesOut(limit: Limit, { operation, names }: Request): boolean {
  const isSame = limit.operation === operation || (limit.operation === "push" && operation === "force_push");
  return isSame && (limit.names.length === 0 || limit.names.some((name) => names.includes(name)));
}

/** "Only look", as against "leave that file alone". */
export function isOnAllEdits({ operation, names }: Limit): boolean {
  return operation === "edit" && names.length === 0;
}
