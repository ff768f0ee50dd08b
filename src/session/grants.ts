// The grants that the user's requests give, and how long each lasts.
import type { Tag } from "../effects/effect.ts";
import type { Act } from "./acts.ts";
import { isOnAllEdits, type Limit, type Request, rulesOut } from "./requests/request.ts";

export interface Grant extends Omit<Request, "operation"> {
  operation: Act["operation"];
  /** The user asked for it, or said yes to the guard's question. */
  source: "request" | "answer";
  /** The branch that was checked out then. */
  branch?: string;
  /** It is only what another request needs, as a pull request needs its push. */
  isImplied?: true;
  /** Where it was first used. From then on it covers nothing else. */
  use?: Pick<Act, "host" | "resource" | "target"> & { key?: string };
  /** Keyed hash of the call that is opening its one pull request or issue. */
  openedBy?: string;
  /** It has let a call through. */
  isUsed?: true;
  /** It was given in an earlier turn. */
  isCarried?: true;
}

/** These are about a topic branch or one thread, and last for the session. All others last for a turn. */
export const LASTING = new Set<Grant["operation"]>([
  "commit",
  "push",
  "open_pull_request",
  "edit_pull_request",
  "comment",
  "edit_issue",
]);
/** Others work on such a branch too, so it is treated like the default one. */
export const SHARED_BRANCH =
  /^(?:main|master|trunk|dev|develop(?:ment)?|next|stable|staging|prod(?:uction)?|release(?:\/.*)?)$/;
const TAG_OF: Partial<Record<Grant["operation"], Tag>> = {
  approve: "comment",
  open_issue: "comment",
  edit_issue: "comment",
  release: "deploy",
  rerun_checks: "external_side_effect",
  change_server: "external_side_effect",
  change_service: "external_side_effect",
  restart: "external_side_effect",
  discard: "destructive",
  reset: "destructive",
};
const MAX_GRANTS = 60;

export function grantsFor(requests: Request[], branch: string | undefined, hash: (text: string) => string): Grant[] {
  return requests.flatMap((request) => {
    const grant: Grant = { ...request, source: "request", branch };
    if (request.operation === "run") return { ...grant, names: request.names.map((name) => hash(folded(name))) };
    if (request.operation === "force_push") return [grant, { ...grant, operation: "push" }];
    if (request.followsRewrite) return [grant, { ...grant, operation: "force_push", isImplied: true }];
    // An issue is often updated or closed by way of a comment.
    if (request.operation === "edit_issue") return [grant, { ...grant, operation: "comment", thread: "issue" }];
    if (request.operation === "close_pull_request")
      return [grant, { ...grant, operation: "comment", thread: "pull_request" }];
    const isPushAsked = requests.some(({ operation, names }) => operation === "push" && names.length === 0);
    const pushes = (request.operation === "open_pull_request" || request.operation === "merge") && !isPushAsked;
    return pushes ? [grant, { ...grant, operation: "push", names: [], isImplied: true }] : grant;
  });
}

/** The action by which `efg revoke` names it. */
export function tagOf(operation: Grant["operation"]): string {
  if (operation.endsWith("_pull_request")) return "pull_request";
  return TAG_OF[operation] ?? operation;
}

export function withGrants(standing: Grant[], added: Grant[]): Grant[] {
  const all = new Map(
    [...standing, ...added].map((grant) => [JSON.stringify({ ...grant, isCarried: 0, isUsed: 0 }), grant]),
  );
  return [...all.values()].slice(-MAX_GRANTS);
}

/** The grants that outlast the turn in which they were given. One that `stays` counts as given again. */
export function carriedOver(grants: Grant[], stays: (grant: Grant) => boolean = () => false): Grant[] {
  return grants.flatMap((grant) => {
    if (stays(grant)) return grant;
    return lastsForSession(grant) ? { ...grant, isSeveral: undefined, isCarried: true as const } : [];
  });
}

export function lastsForSession({ operation, use, names, thread }: Grant): boolean {
  // Unlike a pull request, an issue is not told by the branch at hand.
  if ((operation === "edit_issue" || thread === "issue") && use?.target === undefined && names.length === 0)
    return false;
  const branches = operation === "push" || operation === "commit" ? (use ? [use.target] : names) : [];
  return LASTING.has(operation) && use?.key === undefined && !branches.some((name) => SHARED_BRANCH.test(name ?? ""));
}

/** A limit on all edits means "only look", and withdraws everything. */
export function withoutWithdrawn(grants: Grant[], limits: Limit[]): Grant[] {
  if (limits.some(isOnAllEdits)) return [];
  return grants.filter(({ operation, use, names }) => {
    const request = { operation, names: use?.target ? [use.target] : names } as Request;
    return !limits.some((limit) => rulesOut(limit, request));
  });
}

/**
 * After a call that opened what was asked for, the request is used up, and the new thread may be edited and replied to.
 * `id` is its number, if the output shows one. Otherwise the first use tells.
 */
export function afterOpening(grants: Grant[], opened: Grant[], id: string | undefined): Grant[] {
  const followUps = opened.flatMap(({ operation, source, use, branch }): Grant[] => {
    const isPullRequest = operation === "open_pull_request";
    const grant = {
      source,
      names: id === undefined ? [] : [id],
      branch: use?.target ?? branch,
      use: { ...use, target: id },
    };
    const comment: Grant = { ...grant, operation: "comment", thread: isPullRequest ? "pull_request" : "issue" };
    return [comment, { ...grant, operation: isPullRequest ? "edit_pull_request" : "edit_issue" }];
  });
  const kept = grants.filter((grant) => grant.isSeveral || !opened.includes(grant));
  return withGrants(kept, followUps);
}

/** A command as it is compared with one that the user named. */
export function folded(command: string): string {
  return command.replace(/["']/g, "").replace(/\s+/g, " ").trim();
}
