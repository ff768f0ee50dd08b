// How far a request reaches: to which repository, to which remote, and to what on a server.
import { type Act, isService, nameOf } from "./acts.ts";
import type { Request } from "./requests/request.ts";

export const RESTARTS = /\b(?:restart|reload)\b/;
/** A restart may be done in halves or by a signal, and after a check of the configuration. */
const PART_OF_RESTART = /\b(?:start|stop|graceful|configtest|(?:SIG)?HUP)\b|\bcompose (?:.* )?up\b|^nginx -[tT]\b/;
const REMOVES_PACKAGES =
  /^(?:apt(?:-get|itude)?|dpkg|dnf|yum|zypper|apk|snap|pacman) (?:.* )?(?:(?:--)?(?:purge|remove)|erase|del|-[PR]\w*)(?: |$)/;
const TAKES_DOWN = /^(?:systemctl )?(?:userdel|deluser|groupdel|reboot|shutdown|poweroff|halt)\b/;
/** The top of the disk, a home or a folder of the system, which holds more than one deploy. */
const WIDE_FOLDER = /:(?:[~.]?|\/\w+|\/(?:home|Users)\/[^/]+|\/var\/(?:lib|log)|\/usr\/\w+|\/etc\/.*)\/*$|\.\./;

/** A number means a thread of this project, unless the message names another repository. */
export function isInRepository(
  { repository, repositories = [] }: Pick<Request, "repository" | "repositories">,
  { resource, step }: Act,
  root: string,
): boolean {
  const found = resource?.toLowerCase();
  if (!found?.includes("/")) return true;
  if (repository !== undefined) return repository === found;
  const own = [...(step.remotes?.(root).values() ?? [])];
  return own.length === 0 || [...own, ...repositories].some((name) => `/${found}`.endsWith(`/${name}`));
}

export function closes({ step }: Act): boolean {
  return nameOf(step).endsWith(" close") || step.words.some((word) => /^state(?:_event)?=close/.test(word ?? ""));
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

/** A restart is no other change, and no change is a removal unless the message speaks of one. */
export function isWithinExtent({ extent, service }: Pick<Request, "extent" | "service">, { step }: Act): boolean {
  if (extent === "removal") return true;
  const command = [step.words[0]?.replace(/.*\//, ""), ...step.words.slice(1)].join(" ");
  if (REMOVES_PACKAGES.test(command) || TAKES_DOWN.test(command)) return false;
  if (extent === undefined || isService(step) || command === "systemctl daemon-reload") return true;
  const isRestart = RESTARTS.test(command) || PART_OF_RESTART.test(command);
  return isRestart && step.text.toLowerCase().includes(service ?? "");
}

/** `rsync --delete` into one folder of the server that a deploy is for. */
export function isMirroredDeploy({ host }: Pick<Request, "host">, act: Act): boolean {
  const { program, words, effects } = act.step;
  if (program !== "rsync" || act.host === undefined || (host ?? act.host) !== act.host) return false;
  if (words.some((word) => word === null || word === "--remove-source-files")) return false;
  const places = words.filter((word) => word?.toLowerCase().includes(`${act.host}:`));
  return effects.some(({ tag }) => tag === "publish") && places.every((word) => !WIDE_FOLDER.test(word ?? ""));
}
