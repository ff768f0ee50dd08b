// Says what a step does in the terms in which a user would ask for it: an operation, a place and a target.
import { type Effect, isFinerTag, type Step, type Tag } from "../effects/effect.ts";
import type { Operation } from "./requests/request.ts";

export interface Act {
  /** `other` is what no words request, so that only a yes can cover it. */
  operation: Operation | "other";
  host?: string;
  /** A repository, a tracker or a cluster. */
  resource?: string;
  /** A branch, a thread's number, a path or a package. Absent when there is none, or it cannot be told. */
  target?: string;
  step: Step;
  effect?: Effect;
}

/** The tags that say no more than that something leaves this machine. */
const OUTWARD = new Set<Tag>(["publish", "external_side_effect", "network"]);
const REFINES_OUTWARD = new Set<Tag>(["push", "force_push", "pull_request", "merge", "comment", "deploy"]);
const LOSES = new Set<Tag>(["delete", "destructive"]);

const RELEASES = /\b(?:publish|release|upload|gem push|nuget push|trunk push)\b|create_?release/i;
export const REBOOTS = /^(?:systemctl )?reboot\b|^shutdown .*-r\b|^aws ec2 reboot-/;
export const SHUTS_DOWN = /^(?:systemctl )?(?:shutdown|poweroff|halt)\b|^aws ec2 stop-/;
const SERVICES = /^(?:gh|glab|curl|wget|http|https|xh)$/;

/** Without an effect, as under a rule about a whole command, all that the step does. */
export function actsOf(step: Step, effect: Effect | undefined): Act[] {
  if (step.operation === "git merge" && effect?.tag !== "destructive" && !isFinerTag(effect?.tag ?? "write"))
    return [{ operation: "merge_branch", step, effect }];
  if (effect !== undefined) return explaining(step, effect).map((each) => actOf(step, each));
  const changes = step.effects.filter(({ tag }) => isFinerTag(tag) || LOSES.has(tag) || tag === "external_side_effect");
  return changes.length > 0 ? changes.flatMap((each) => actsOf(step, each)) : [{ operation: "other", step }];
}

/** The effects that say best what this one is: a push is no mere `publish`, and a forced one no mere push. */
export function explaining(step: Step, effect: Effect): Effect[] {
  const isRemote = effect.path === undefined && effect.host !== undefined;
  if (!isRemote || !(OUTWARD.has(effect.tag) || LOSES.has(effect.tag) || effect.tag === "push")) return [effect];
  const same = step.effects.filter(({ ref, path }) => !path && (effect.ref === undefined || ref === effect.ref));
  const tagged = (tag: Tag) => same.filter((other) => other.tag === tag);
  // Removing its branch is part of merging a pull request.
  if (tagged("merge").length > 0) return tagged("merge");
  const deletions = tagged("delete");
  if (deletions.length > 0) return deletions;
  if (tagged("force_push").length > 0) return tagged("force_push");
  if (tagged("destructive").length > 0) return tagged("destructive");
  const finer = same.filter(({ tag }) => REFINES_OUTWARD.has(tag));
  return effect.tag !== "push" && finer.length > 0 ? finer : [effect];
}

function actOf(step: Step, effect: Effect): Act {
  const target = effect.thread ? effect.thread.id : (effect.path?.path ?? effect.ref ?? effect.package);
  return {
    operation: operationOf(step, effect),
    host: effect.host ?? undefined,
    resource: effect.resource ?? undefined,
    target: (effect.thread?.isNew ? effect.ref : target) ?? undefined,
    step,
    effect,
  };
}

function operationOf(step: Step, effect: Effect): Act["operation"] {
  const { tag, thread } = effect;
  const name = nameOf(step);
  const hasWord = (pattern: RegExp) => step.words.some((word) => pattern.test(word ?? ""));
  switch (tag) {
    case "commit":
    case "force_push":
    case "merge":
    case "skip_checks":
    case "secret":
      return tag;
    case "kill":
    case "install_global":
      return effect.host ? "change_server" : tag;
    case "push":
      return hasWord(/^--tags$/) || isVersionTag(step, effect) ? "release" : tag;
    case "pull_request":
      if (thread?.isNew) return "open_pull_request";
      return /close/i.test(name) || hasWord(/^state(?:_event)?=close/) ? "close_pull_request" : "edit_pull_request";
    case "comment":
      if (thread?.isNew) return "open_issue";
      if (name.endsWith(" transfer")) return "other";
      if (hasWord(/^state(?:_event)?=close/)) return "edit_issue";
      if (/approve/i.test(name) || hasWord(/^(?:--approve|-a|event=APPROVE)$/))
        return isIssue(effect) ? "edit_issue" : "approve";
      return thread?.kind === "issue" && !/comment|note|repl/i.test(name) && !hasWord(/\/(?:comments|notes)\b/)
        ? "edit_issue"
        : "comment";
    case "deploy":
      return RELEASES.test(name.replaceAll("_", " ")) ? "release" : "deploy";
    case "delete":
    case "destructive":
      return lossOf(step, effect);
    case "publish":
    case "external_side_effect":
      return /rerun|retry/i.test(name) ? "rerun_checks" : "change_server";
    default:
      return "other";
  }
}

function lossOf(step: Step, effect: Effect): Act["operation"] {
  const isDestructive = step.effects.some(({ tag }) => tag === "destructive");
  if (effect.host && (!isDestructive || takesDown(step)) && !isService(step)) return "change_server";
  if (step.operation === "git reset") return "reset";
  const discards = step.program === "git" && effect.path !== undefined && !/ (?:rm|worktree)\b/.test(nameOf(step));
  return discards ? "discard" : "delete";
}

export function takesDown(step: Step): boolean {
  return [REBOOTS, SHUTS_DOWN].some((pattern) => pattern.test(commandOf(step)));
}

/** Its words, with the program by its bare name. */
export function commandOf({ words }: Step): string {
  return [words[0]?.replace(/.*\//, ""), ...words.slice(1)].join(" ");
}

function isVersionTag(step: Step, { ref }: Effect): boolean {
  return (
    /(?:^|[@/-])v?\d+\.\d+\.\d+/.test(ref ?? "") && ref !== step.branches?.()?.current && !ref?.startsWith("release/")
  );
}

export function isIssue({ thread }: Effect): boolean {
  return thread?.kind === "issue" || /\D/.test(thread?.id ?? "");
}

/** A forge, a web API or an MCP server, where each kind of call is another kind of change. */
export function isService({ program }: Step): boolean {
  return program === undefined || SERVICES.test(program);
}

/** Such as `gh pr close`, or the name of an MCP tool. */
export function nameOf({ operation, program, text }: Step): string {
  return operation ?? program ?? text.split(" ", 1).join();
}
