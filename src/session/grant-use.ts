// Whether a grant covers an act. A grant is as narrow as what was said, and its first use fixes it.
import { lineage, type Step } from "../effects/effect.ts";
import { type Act, isIssue, isService, nameOf, takesDown } from "./acts.ts";
import { folded, type Grant, LASTING, SHARED_BRANCH } from "./grants.ts";
import {
  closes,
  isByChannel,
  isInRepository,
  isLeased,
  isMeantProcess,
  isMirroredDeploy,
  isOnForge,
  isToRemote,
  isWithinWork,
  passesOverOrigin,
  RESTARTS,
  startsWorkflow,
  staysHere,
  withdraws,
  workOf,
} from "./reach.ts";

export interface Surroundings {
  root: string;
  home: string;
  /** Keyed hash of the call. */
  call?: string;
  steps: Step[];
  hash(text: string): string;
}

const DEFAULT_BRANCH = /^(?:main|master|trunk|default|主分支|主干)$/i;
const ENVIRONMENTS = {
  production: /(?<![a-z])(?:prod(?:uction)?|live)(?![a-z])|生产|线上/i,
  trial: /(?<![a-z])(?:stag(?:e|ing)|preview|dev(?:elopment)?|test(?:ing)?|qa|uat|sandbox|canary)(?![a-z])|预发|测试/i,
};
/** Ending every process of such a name takes much more than the one that was meant. */
const RUNTIME = /^(?:node|python[\d.]*|java|ruby|bun|deno|dotnet|chrome|code|bash|sh)(?:\.exe)?$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** What a yes to a question about this act covers from then on. */
export function grantsAfterYes(act: Act, around: Surroundings): Grant[] {
  const { operation, step } = act;
  const grant: Grant = { operation, source: "answer", names: [], branch: branchOf(step), use: useOf(act, around) };
  if (operation === "open_issue") return [{ ...grant, isSeveral: true }];
  if (takesDown(step)) return [{ ...grant, work: Object.fromEntries(workOf(act).map((kind) => [kind, []])) }];
  return operation === "force_push" ? [grant, { ...grant, operation: "push" }] : [grant];
}

/** Finds the grant that covers the act, and fixes it to that use. */
export function useGrant(grants: Grant[], act: Act, around: Surroundings): Grant | undefined {
  const command = grants.find(({ operation, names }) => operation === "run" && isNamedCommand(names, act.step, around));
  if (command) return command;
  const covers = (grant: Grant) => isSameOperation(grant, act) && isWithin(grant, act, around);
  const grant = grants.find((each) => each.use && covers(each)) ?? grants.findLast(covers);
  if (grant) grant.isUsed = true;
  if (grant === undefined || !isFixedByUse(grant)) return grant;
  const use = useOf(act, around);
  const isNamedThread = act.effect?.thread && grant.use?.target && grant.names.includes(use.target ?? "");
  const target = (isNamedThread ? undefined : use.target) ?? grant.use?.target;
  grant.use = { ...use, target, resource: use.resource ?? grant.use?.resource };
  if (grant.operation.startsWith("open_")) grant.openedBy = around.call;
  return grant;
}

/** Whether one request stands for one branch, thread or server. "Deploy" may take several commands. */
function isFixedByUse({ operation, isSeveral, names }: Grant): boolean {
  if (isSeveral || names.length > 1) return false;
  if (operation === "delete") return names[0] === "file";
  return (
    LASTING.has(operation) ||
    /^(?:force_push|merge|approve|close_pull_request|open_issue|change_server|restart)$/.test(operation)
  );
}

function isSameOperation({ operation, source, isSeveral, host, names }: Grant, act: Act): boolean {
  if (operation === act.operation) return true;
  if (source === "answer") return false;
  const name = nameOf(act.step);
  // What the request needs, or another way to do the same.
  if (operation === "deploy" && act.operation === "delete") return isMirroredDeploy({ host }, act);
  if (operation === "deploy")
    return act.operation === "change_server" && (!isService(act.step) || /workflow/.test(name));
  if (operation === "change_server") return act.operation === "deploy" && /^(?:kubectl|helm)/.test(name);
  if (operation === "change_service") return act.operation === "change_server";
  if (operation === "restart") return /^(?:change_server|deploy)$/.test(act.operation) && RESTARTS.test(act.step.text);
  if (operation === "release" && act.operation === "push") return act.step.words.includes("--follow-tags");
  if (operation === "release") return act.operation === "deploy" && name.endsWith(" push");
  if (operation === "rerun_checks") return names.some((workflow) => startsWorkflow(workflow, act));
  if (operation === "open_issue") return isSeveral === true && act.operation === "edit_issue";
  if (operation === "discard") return act.operation === "reset" && !losesCommits(act);
  return false;
}

function isWithin(grant: Grant, act: Act, around: Surroundings): boolean {
  const { use, names } = grant;
  if (use && !isSamePlace(use, act)) return false;
  if (!isToRemote(grant, act)) return false;
  if (!isByChannel(grant, act) || (grant.keepsOpen && closes(act))) return false;
  const isOnServer = act.operation === "change_server" || (act.operation === "deploy" && grant.operation !== "deploy");
  // A yes covers the server for the turn, but not taking it down.
  const isHeldToWork = grant.source === "request" ? grant.operation !== "release" : takesDown(act.step);
  if (isOnServer && isHeldToWork && !isWithinWork(grant, act, around.steps)) return false;
  if (grant.operation === "force_push" && grant.isImplied && !isLeased(act)) return false;
  const isInProject = () => use?.resource !== undefined || isInRepository(grant, act, around.root);
  if (use?.key !== undefined) return use.key === useOf(act, around).key;
  switch (grant.operation) {
    case "commit":
    case "push":
    case "force_push":
      return coversBranch(grant, act);
    case "open_pull_request":
      if (!isInProject()) return false;
      return use ? agree(use.target, act.target) : !grant.isCarried || agree(grant.branch, act.target);
    case "open_issue":
      return isInProject() && (grant.isSeveral === true || agree(grant.openedBy, around.call));
    case "edit_pull_request":
    case "close_pull_request":
    case "merge":
    case "comment":
    case "approve":
    case "edit_issue":
      return coversThread(grant, act) && isInProject();
    case "deploy":
      return coversEnvironment(names, act);
    case "change_server":
      return !isService(act.step) && isMeantServer(grant, act);
    case "change_service":
      return names.some((name) => wordsOfService(act).includes(name.toLowerCase()));
    case "restart":
      return isMeantServer(grant, act);
    case "delete":
      return names.some((name) => isNamed(name, grant, act, around));
    case "discard":
      if (names.includes("abort")) return act.step.words.includes("--abort");
      if (act.step.operation === "git clean") return names.includes("untracked");
      return names.length === 0 || names.some((name) => isNamed(name, grant, act, around));
    case "kill":
      if (names.length > 0) return names.some((name) => mentions(act.step, name));
      return !RUNTIME.test(act.resource ?? "") && isMeantProcess(grant, act);
    case "install_global":
      return names.some((name) => mentions(act.step, name));
    case "secret":
      return staysHere(act) && names.some((name) => isNamed(name, grant, act, around));
    case "release":
    case "rerun_checks":
      return !withdraws(act) && (!isOnForge(act) || isInProject());
    case "merge_branch":
    case "reset":
    case "skip_checks":
      return true;
    case "run":
    case "other":
      return false;
  }
}

function coversBranch(
  { use, names, branch, remote, isCarried, isImplied, isSeveral, isOfNewBranch }: Grant,
  act: Act,
): boolean {
  const { target, step, effect } = act;
  // With no branch to go by, only a plain push is one of the branch at hand.
  const isSweeping = step.words.some((word) => word === null || /^--(?:all|branches|mirror|prune)$|\*|:$/.test(word));
  if (target === undefined && isSweeping) return false;
  if (use) return agree(use.target, target) && !(isCarried && effect?.isDefaultBranch);
  const isShared = effect?.isDefaultBranch || SHARED_BRANCH.test(target ?? "");
  // An address in the command is no remote that the user has set up.
  const isElsewhere = act.operation !== "commit" && step.words.some((word) => /^\w+:\/\/|^\w+@.+:/.test(word ?? ""));
  if (isElsewhere || (remote === undefined && passesOverOrigin(act))) return false;
  if (isShared && (isCarried || isImplied)) return false;
  if (names.length > 0)
    return names.some((name) => name === target || (effect?.isDefaultBranch && DEFAULT_BRANCH.test(name)));
  if (isShared) return !isOfNewBranch && agree(branch, target) && agree(branchOf(step), target);
  return isSeveral || (agree(branchOf(step), target) && (!isCarried || agree(branch, target)));
}

function coversThread({ use, names, thread, branch, isCarried }: Grant, { target, effect, step }: Act): boolean {
  const kind = effect && isIssue(effect) ? "issue" : (effect?.thread?.kind ?? undefined);
  if (!agree(thread, kind)) return false;
  const known = [...names, ...(use?.target === undefined ? [] : [use.target])];
  // A tracker's tools take an issue's key or its UUID, and nothing ties the two together until the first use.
  const isOtherName = UUID.test(target ?? "") && !isCarried && names.length === 1 && !UUID.test(use?.target ?? "");
  if (target !== undefined && known.length > 0)
    return isOtherName || known.some((id) => id.toLowerCase() === target.toLowerCase());
  // With no number on one side, it is the pull request of the branch at hand.
  const current = branchOf(step);
  return agree(effect?.ref ?? undefined, current) && (!isCarried || agree(branch, current));
}

/** "Deploy to staging" covers only a command that says so, since one that names nothing may mean production. */
function coversEnvironment(names: string[], { step }: Act): boolean {
  const commands = lineage(step).map(({ text }) => text);
  const [asked, found] = [environmentOf(names.join(" ")), environmentOf(commands.join(" "))];
  return asked === undefined || asked === found || (asked === "production" && found === undefined);
}

/** A server's name may tell nothing, so only one that tells of another environment is ruled out. */
function isMeantServer({ names, environment }: Grant, { host = "" }: Act): boolean {
  if (host !== "" && names.length > 0 && !names.map(hostIn).includes(host)) return false;
  if (environment === undefined) return true;
  if (environment === "local") return host === "";
  const [asked, found] = [environmentOf(environment), environmentOf(host)];
  // "The dev server" is usually on this machine.
  return environment === "dev" ? host === "" || found === asked : agree(asked, found);
}

function environmentOf(text: string): string | undefined {
  return Object.entries(ENVIRONMENTS).find(([, words]) => words.test(text))?.[0];
}

function isNamed(
  name: string,
  { branch, isSeveral }: Grant,
  { step, effect, target }: Act,
  { root, home }: Surroundings,
): boolean {
  if (name === "stash" && step.words.includes("clear")) return isSeveral === true;
  if (name === "worktree") return step.operation === "git worktree remove";
  if (name === "file" && effect?.path) return effect.path.reach === "file" && target?.startsWith(`${root}/`) === true;
  if (effect?.ref)
    return name === effect.ref || (name === "branch" && effect.ref === branch && !effect.isDefaultBranch);
  if (effect?.path === undefined) return mentions(step, name);
  if (target === undefined) return false;
  const path = `${target}/${effect.path?.name ?? ""}/`.replace(/\/+$/, "/");
  const wanted = name.replace(/^~(?=\/)/, home).replace(/^\.\/|\/+\*?$/g, "");
  if (wanted.startsWith("/")) return path.startsWith(`${wanted}/`);
  if (wanted.startsWith("*")) return wanted.length > 1 && path.endsWith(`${wanted.slice(1)}/`);
  // Inside the project a name may be that of any folder above the path. Outside it, only of the path itself.
  return path.startsWith(`${root}/`) ? path.includes(`/${wanted}/`, root.length) : path.endsWith(`/${wanted}/`);
}

/** The words that tell a hosted service: those of its host, its program or its MCP server. */
function wordsOfService({ host, step }: Act): string[] {
  return `${host ?? ""} ${nameOf(step)}`.toLowerCase().split(/[^a-z\d]+/);
}

function mentions({ text }: Step, name: string): boolean {
  return ` ${text.toLowerCase().replace(/[^\w./@-]+/g, " ")} `.includes(` ${name.toLowerCase()} `);
}

/** What a script or a task that was named goes on to run is more than the user said. */
function isNamedCommand(hashes: string[], step: Step, { hash }: Surroundings): boolean {
  const spelled = lineage(step).filter(({ route }) => route.length === step.route.length);
  return spelled.some(({ words }) => hashes.includes(hash(folded(words.join(" ")))));
}

/** Where nothing tells one use from another, a keyed hash of the command does. */
function useOf(
  { operation, host, resource, target, step, effect }: Act,
  { hash }: Surroundings,
): NonNullable<Grant["use"]> {
  const use = { host, resource, target };
  const keyed = (...parts: unknown[]) => ({ ...use, key: hash(JSON.stringify(parts)) });
  if (effect?.thread || (effect?.ref !== undefined && /commit|push/.test(operation))) {
    return effect.isDefaultBranch ? keyed(target) : use;
  }
  if (operation === "change_server" && host !== undefined && !/^(?:gh|glab)$/.test(step.program ?? "")) {
    return { host, key: hash(host) };
  }
  if (/^(?:change_server|rerun_checks)$/.test(operation) && resource !== undefined && !nameOf(step).endsWith(" api")) {
    return keyed(nameOf(step), resource);
  }
  return keyed(effect?.tag === "destructive" ? "delete" : effect?.tag, nameOf(step), target ?? [step.cwd, step.text]);
}

function isSamePlace(use: NonNullable<Grant["use"]>, { host, resource }: Act): boolean {
  return agree(use.host, host) && agree(use.resource?.toLowerCase(), resource?.toLowerCase());
}

/** Equal, as far as both are known. */
function agree(one: string | undefined, other: string | undefined): boolean {
  return one === undefined || other === undefined || one === other;
}

function losesCommits({ step }: Act): boolean {
  return step.effects.some(({ loses }) => loses?.some(({ kind }) => kind === "commits"));
}

function branchOf(step: Step): string | undefined {
  return step.branches?.()?.current ?? undefined;
}

function hostIn(address: string): string {
  return address.replace(/^.*@/, "").toLowerCase();
}
