// How far a request reaches: to which repository, remote and tracker, and to what on a server.

import type { Step } from "../effects/effect.ts";
import { PORT } from "../effects/processes.ts";
import { anyOf, inOrder } from "../formats/patterns.ts";
import { type Act, commandOf, isService, nameOf, REBOOTS, SHUTS_DOWN } from "./acts.ts";
import { type Channel, DAEMON, DATABASE, type Request, type ServerWork } from "./requests/request.ts";

export const RESTARTS = /\b(?:restart|reload)\b/;
/** The top of the disk, a home or a folder of the system, which holds more than one deploy. */
const WIDE_FOLDER = /:(?:[~.]?|\/\w+|\/(?:home|Users)\/[^/]+|\/var\/(?:lib|log)|\/usr\/\w+|\/etc\/.*)\/*$|\.\./;
/** A push there reaches other people's repository, or deploys. */
const FAR_REMOTE = /^(?:upstream|heroku|dokku|prod(?:uction)?|staging|live)$/;

const CHANNELS: [Channel, RegExp][] = [
  ["linear", /linear/i],
  ["jira", /jira|atlassian/i],
  ["github", /^gh |github/i],
  ["gitlab", /^glab |gitlab/i],
];
const RELEASE_CHANNELS: [Channel, RegExp][] = [
  ["tag", /^git push/],
  ["image", / push\b/],
];

const STARTS = /^(?!git |npm run )\S+ (?:.* )?(?:(?:re)?start|reload|graceful|-(?:SIG)?HUP|up)(?: |$)|^docker run /;
/** What a command on a server does, and the work that may need it. The first row that matches counts. */
const SERVER_COMMANDS: [RegExp, ServerWork[]][] = [
  [REBOOTS, ["reboot"]],
  [SHUTS_DOWN, ["shut_down"]],
  [
    inOrder(
      /^(?:apt(?:-get|itude)?|dpkg|dnf|yum|zypper|apk|snap|pacman) (?:.* )?/,
      /(?:(?:--)?(?:purge|remove)|erase|del|-[PR]\w*)(?: |$)/,
    ),
    ["uninstall"],
  ],
  [
    anyOf(
      /^(?:(?:user|group)(?:add|mod|del)|(?:add|del)user|(?:ch)?passwd|visudo|ufw|ip6?tables|nft|ssh-copy-id) /,
      /authorized_keys|sudoers/,
    ),
    ["access"],
  ],
  [/^(?:aws|gcloud|az) .*\b(?:iam|polic(?:y|ies)|-acl|security-group|firewall|role)\b/, ["access"]],
  [/^systemctl daemon-reload$|^nginx -[tT]\b|\bconfigtest$/, ["restart", "stop", "change"]],
  [/^(?:docker|podman) run /, ["run", "restart", "change"]],
  [/^(?:apt|apt-get|dnf|yum|zypper|apk|pacman) /, ["change"]],
  [new RegExp(`^(?=.*\\b(?:${DATABASE.source}))(?:${STARTS.source})`), ["restart_database", "change"]],
  [STARTS, ["restart", "change"]],
  [
    /^(?:p?kill|killall|fuser) |^(?!git )\S+ (?:.* )?(?:stop|disable|mask|kill|down)(?: |$)|^(?:pm2 delete|docker rm) /,
    ["stop"],
  ],
  [/^(?:psql|mysql|mariadb|mongosh|redis-cli|sqlite3) /, ["data"]],
  [/\b(?:migrate|db:\w+|alembic)\b/, ["data", "change"]],
  [/^(?:scp|rsync|sftp|mkdir|tar|unzip) (?!.*\/(?:etc|usr)\/)/, ["run", "copy", "change"]],
  [/^(?:scp|rsync|sftp|mkdir|tar|unzip|cp|mv|ln|tee|chmod|chown) /, ["copy", "change"]],
  [/ \S*\/(?:etc|usr|boot)\/| (?:-g|--global)\b/, ["change"]],
  [/^(?:git|npm|pnpm|yarn|bun|pip3?|uv|poetry|python3?|bundle|composer|cargo|go|make) /, ["run", "change"]],
  [/^(?:docker|podman)\S* (?:compose )?(?:build|pull|run|exec)\b/, ["run", "change"]],
];

/** A thread is in this project's repository, unless the message names another. */
export function isInRepository(
  { repository, repositories = [] }: Pick<Request, "repository" | "repositories">,
  { resource, step }: Act,
  root: string,
): boolean {
  const found = resource?.toLowerCase();
  if (!found?.includes("/")) return true;
  if (repository !== undefined) return repository === found;
  const own = [...(step.remotes?.(root).values() ?? [])];
  if (repositories.includes("upstream") && !step.remotes?.(root).has("upstream")) return true;
  return own.length === 0 || [...own, ...repositories].some((name) => `/${found}`.endsWith(`/${name}`));
}

/** A tracker that cannot be told from the call may be the one that was named. */
export function isByChannel({ operation, channels }: Pick<Request, "channels"> & Pick<Act, "operation">, act: Act) {
  if (channels === undefined) return true;
  if (operation === "skip_checks") return channels.includes(isMerge(act.step) ? "protection" : "hook");
  if (channels.includes("machine")) return !/^(?:kubectl|helm)$/.test(act.step.program ?? "");
  const isRelease = operation === "release";
  const name = `${nameOf(act.step)} ${act.host ?? ""}`;
  const [found] = (isRelease ? RELEASE_CHANNELS : CHANNELS).find(([, words]) => words.test(name)) ?? [];
  return found === undefined ? !isRelease : channels.includes(found);
}

function isMerge({ effects }: Step): boolean {
  return effects.some(({ tag }) => tag === "merge");
}

export function isOnForge({ step }: Act): boolean {
  return /^(?:gh|glab) |git(?:hub|lab)/i.test(nameOf(step));
}

/** Takes back a release, where a request is for a new one. */
export function withdraws({ step }: Act): boolean {
  return /\b(?:unpublish|deprecate|yank)\b/.test(nameOf(step));
}

export function startsWorkflow(name: string, { step }: Act): boolean {
  const bare = (word: string | null) => word?.toLowerCase().replace(/\.ya?ml$/, "");
  return step.operation === "gh workflow run" && bare(step.words[3] ?? null) === bare(name);
}

/** A file that the user asked to see is not thereby uploaded or staged. */
export function staysHere({ step, effect }: Act): boolean {
  return effect?.path !== undefined && step.program !== "git" && step.effects.every(({ host }) => host === undefined);
}

export function closes({ step }: Act): boolean {
  return nameOf(step).endsWith(" close") || step.words.some((word) => /^state(?:_event)?=close/.test(word ?? ""));
}

/** A push that fails if it would overwrite commits that this checkout has not seen. */
export function isLeased({ step: { words } }: Act): boolean {
  const forcing = words.filter((word) => word === null || /^(?:--force|--mirror|-[a-z]*f|\+)/.test(word));
  return forcing.length > 0 && forcing.every((word) => /^--force-(?:with-lease|if-includes)/.test(word ?? ""));
}

export function isToRemote({ remote }: Pick<Request, "remote">, { resource, step }: Act): boolean {
  if (remote === undefined || resource === undefined) return true;
  const remotes = step.remotes?.() ?? new Map<string, string>();
  const isTo = (name: string) => remotes.get(name) === resource.toLowerCase();
  if (remotes.has(remote)) return isTo(remote);
  if (remote !== "fork") return true;
  // Origin is known for the fork only when the one other remote is upstream.
  return !isTo("upstream") && (!isTo("origin") || (remotes.has("upstream") && remotes.size === 2));
}

/** The command picks such a remote although the project has an origin. */
export function passesOverOrigin({ step }: Act): boolean {
  const remote = step.words.slice(step.words.indexOf("push") + 1).find((word) => !word?.startsWith("-"));
  return step.operation === "git push" && FAR_REMOTE.test(remote ?? "") && step.remotes?.().has("origin") === true;
}

/** The kinds of work on a server of which this act may be a part. */
export function workOf({ step }: Act): ServerWork[] {
  const command = commandOf(step);
  const [, work] = (!isService(step) && SERVER_COMMANDS.find(([pattern]) => pattern.test(command))) || [];
  if (/[ >]\/tmp\/[^\s*]+(?: 2>&1)?$/.test(step.text) && /^(?:cat|tee|echo|rm)$/.test(step.program ?? ""))
    return ["run", "copy", "change", "delete"];
  if (work) return work;
  if (step.effects.some(({ tag }) => tag === "delete")) return ["delete"];
  return step.tests || step.task ? ["run", "change"] : ["change"];
}

/** Running the tests on a server stops nothing there, and stopping one program stops no other. */
export function isWithinWork({ work = { change: [] } }: Pick<Request, "work">, act: Act, steps: Step[]): boolean {
  const isAsked = (kind: ServerWork) =>
    work[kind]?.length === 0 || work[kind]?.some((name) => act.step.text.toLowerCase().includes(name)) === true;
  const kinds = workOf(act);
  // A check of the configuration names no program.
  if (kinds.includes("restart") && kinds.includes("stop")) return kinds.some((kind) => work[kind]);
  if (kinds.some(isAsked)) return true;
  if (!kinds.includes("stop")) return false;
  // A restart may be done in halves.
  const isStartedAgain = steps.slice(steps.indexOf(act.step) + 1).some((later) => startsAgain(later, act.step));
  return (
    (isAsked("restart") && (isStartedAgain || work.restart?.length !== 0)) || (isAsked("change") && isStartedAgain)
  );
}

/** A service that is stopped by name must be started by that name. */
function startsAgain(later: Step, stop: Step): boolean {
  if (/kill/.test(stop.program ?? "")) return later.flow.isBackground || STARTS.test(commandOf(later));
  const names = /^(?:systemctl|service|supervisorctl)$/.test(stop.program ?? "") ? stop.words.slice(1) : [];
  return STARTS.test(commandOf(later)) && names.every((name) => name === "stop" || later.words.includes(name));
}

/** "Stop the dev server" ends no database, and "free port 3000" no other port. */
export function isMeantProcess({ processes = [] }: Pick<Request, "processes">, { resource }: Act): boolean {
  const ports = processes.filter((name) => /^\d+$/.test(name));
  if (resource?.startsWith(PORT)) return ports.length === 0 || ports.includes(resource.slice(PORT.length));
  return resource?.match(DAEMON)?.every((name) => processes.includes(name.toLowerCase())) ?? true;
}

/** `rsync --delete` into one folder of the server that a deploy is for. */
export function isMirroredDeploy({ host }: Pick<Request, "host">, act: Act): boolean {
  const { program, words, effects } = act.step;
  if (program !== "rsync" || act.host === undefined || (host ?? act.host) !== act.host) return false;
  if (words.some((word) => word === null || word === "--remove-source-files")) return false;
  const places = words.filter((word) => word?.toLowerCase().includes(`${act.host}:`));
  return effects.some(({ tag }) => tag === "publish") && places.every((word) => !WIDE_FOLDER.test(word ?? ""));
}
