// Collects one step's effects, and holds the rules by which one tag brings others with it.

import { anyOf } from "../formats/patterns.ts";
import { isLoopback } from "./addresses.ts";
import { type Effect, isFinerTag, type PathTarget, type Step, type Tag } from "./effect.ts";
import { HOOK, losesChecks } from "./git/hook-files.ts";
import { CONTENT, type Loss, type Shift } from "./loss.ts";
import type { Overlay } from "./overlay.ts";
import { ANY_TEMP_NAME, isInside, isTempFolder, resolvePath, resolveTarget } from "./paths.ts";
import { SOME_FILE, UNRESOLVED } from "./unresolved.ts";

export type Reach = PathTarget["reach"];
export type RemoteTarget = Pick<Effect, "host" | "ref" | "resource" | "isDefaultBranch">;

const STREAM = /^(?:\/dev\/(?:null|zero|u?random|std(?:in|out|err)|tty|fd\/\d+)|\/proc\/self\/fd\/\d+)$/;
const DISK_DEVICE = anyOf(
  /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|loop\d|k?mem$|port$|vg\w*\/|zvol\/)/,
  "^/proc/sysrq-trigger$",
);

/** Most effects are a tag with at most a path, and those have a key that is quicker to make. */
function keyOf(effect: Effect): string {
  const fields = Object.keys(effect).length;
  if (fields === 1) return effect.tag;
  return fields === 2 && effect.path && !effect.path.name
    ? `${effect.tag} ${effect.path.reach} ${effect.path.path}`
    : JSON.stringify(effect);
}

/** Methods that take a word resolve it against `cwd`. Methods that take a target lay it over `target`. */
export class Report {
  readonly step: Step;
  readonly disk: Overlay;
  cwd: string | null;
  /** The other system that this command talks to. */
  target: RemoteTarget = { host: null };
  readonly #elsewhere: Elsewhere | undefined;
  readonly #seen = new Set<string>();

  constructor(step: Step, disk: Overlay, elsewhere?: Elsewhere) {
    this.step = step;
    this.disk = disk;
    this.cwd = step.cwd;
    this.#elsewhere = elsewhere;
  }

  add(effect: Effect): void {
    for (const seen of this.#elsewhere ? seenFromHere(effect, this.#elsewhere) : [effect]) {
      const key = keyOf(seen);
      if (!this.#seen.has(key)) this.step.effects.push(seen);
      this.#seen.add(key);
    }
  }

  path(word: string): string | null {
    return resolvePath(word, this.cwd, this.disk);
  }

  isFolder(word: string): boolean {
    const path = this.path(word);
    return path !== null && this.disk.kind(path) === "folder";
  }

  readFile(word: string): string | undefined {
    const path = this.path(word);
    return path === null ? undefined : this.disk.readFile(path);
  }

  unknown(): void {
    this.add({ tag: "unknown" });
  }

  reads(word?: string, reach: Reach = "file"): void {
    if (word === undefined || this.#isStream(word)) this.add({ tag: "read" });
    else this.#onPath(["read"], word, reach);
  }

  /** `text` is the file's new content, for a later command of the call that runs it. */
  writes(word: string, reach: Reach = "file", text = UNRESOLVED, loses?: Loss[]): void {
    if (this.#isStream(word)) return;
    const target = this.#onPath(DISK_DEVICE.test(word) ? ["write", "destructive"] : ["write"], word, reach, loses);
    if (target?.reach !== "file") return;
    if (loses === CONTENT && HOOK.test(target.path) && losesChecks(this.disk.readFile(target.path), text)) {
      this.add({ tag: "skip_checks" });
    }
    this.disk.wroteFile(target.path, text);
  }

  /** Writes a file anew, so that nothing of what it held stays. */
  overwrites(word: string, text?: string): void {
    this.writes(word, "file", text, CONTENT);
  }

  deletes(word: string, reach: Reach = "file", loses?: Loss[]): void {
    this.#onPath(["write", "delete"], word, reach, loses);
  }

  /** Deletes in bulk or past recovery. */
  destroys(word: string, reach: Reach = "tree", loses?: Loss[]): void {
    const target = this.#onPath(["write", "delete", "destructive"], word, reach, loses);
    const isSweep =
      target &&
      (word.includes(SOME_FILE) || reach === "tree") &&
      !word.includes(UNRESOLVED) &&
      ANY_TEMP_NAME.test(target.name ?? "*");
    if (isSweep && isTempFolder(target.path, this.disk) && !this.#elsewhere) {
      this.add({ tag: "destructive", resource: "other programs' temp files" });
    }
  }

  /** Overwrites work past recovery, though the files stay. */
  discards(word: string, reach: Reach = "file", loses?: Loss[]): void {
    this.#onPath(["write", "destructive"], word, reach, loses);
  }

  shifts(shift: Shift): void {
    if (!this.#elsewhere) this.step.shifts = [...(this.step.shifts ?? []), shift];
  }

  /** Installs below a folder, or wherever the system keeps its tools. Downloading is reported apart, by `contacts`. */
  installs(folder = UNRESOLVED): void {
    this.#onPath(["write", "install_local"], folder, "within");
  }

  contacts(target?: RemoteTarget): void {
    this.#onRemote([], target);
  }

  changesRemote(target?: RemoteTarget): void {
    this.#onRemote(["external_side_effect"], target);
  }

  publishes(target?: RemoteTarget): void {
    this.#onRemote(["publish", "external_side_effect"], target);
  }

  /** Releases a package, or changes what is running. */
  deploys(target?: RemoteTarget): void {
    this.#onRemote(["publish", "external_side_effect", "deploy"], target);
  }

  /** Adds a finer tag to what was reported of the other system. */
  refines(effect: Effect): void {
    if (!isLoopback(this.target.host)) this.add({ ...this.target, ...effect });
  }

  deletesRemote(target?: RemoteTarget): void {
    this.#onRemote(["delete", "external_side_effect"], target);
  }

  destroysRemote(target?: RemoteTarget): void {
    this.#onRemote(["delete", "destructive", "external_side_effect"], target);
  }

  #isStream(word: string): boolean {
    return word === "" || STREAM.test(word) || (this.disk.platform === "windows" && /^nul:?$/i.test(word));
  }

  #onPath(tags: Tag[], word: string, reach: Reach, loses?: Loss[]): PathTarget | null {
    if (word === "") return null;
    const path = resolveTarget(word, reach, this.cwd, this.disk);
    for (const tag of tags) this.add(loses ? { tag, path, loses } : { tag, path });
    return path;
  }

  /** Loopback is no other system: what is deleted there is still gone, and any other change cannot be told. */
  #onRemote(tags: Tag[], given?: RemoteTarget): void {
    const target = { ...this.target, ...given };
    // To a command that runs on a server, loopback is that server.
    if (isLoopback(target.host) && this.#elsewhere?.kind === "remote") target.host = this.#elsewhere.host;
    if (!isLoopback(target.host)) {
      for (const tag of ["network" as const, ...tags]) this.add({ tag, ...target });
      return;
    }
    const losses = tags.filter((tag) => tag === "delete" || tag === "destructive");
    for (const tag of losses) this.add({ tag, ...target });
    if (losses.length === 0) this.add({ tag: tags.length === 0 ? "read" : "unknown" });
  }
}

export type Elsewhere =
  | { kind: "remote"; host: string | null; resource?: string | null }
  /** `mounts` maps a folder in the container to the folder here that it shows. `composedIn` has its Compose file. */
  | { kind: "container"; resource: string | null; mounts?: Record<string, string | null>; composedIn?: string };

/** What an effect amounts to here when its command runs on another system or in a container. */
function seenFromHere(effect: Effect, place: Elsewhere): Effect[] {
  if (effect.tag === "unknown") return [effect];
  // What is installed there is not installed on the user's machine.
  if (effect.tag === "install_global" || effect.tag === "add_dependency") return [];
  if (place.kind === "container") return [fromContainer(effect, place)];
  if (effect.host !== undefined) return [effect];
  const { kind, ...target } = place;
  if (effect.tag === "read" || isFinerTag(effect.tag)) return [{ tag: effect.tag, ...target }];
  const change: Effect = { tag: "external_side_effect", ...target };
  return effect.tag === "delete" || effect.tag === "destructive" ? [{ tag: effect.tag, ...target }, change] : [change];
}

function fromContainer(effect: Effect, place: Elsewhere & { kind: "container" }): Effect {
  const { path: target, ...rest } = effect;
  if (target === undefined) return effect;
  const mounts = Object.entries(place.mounts ?? {}).sort(([a], [b]) => b.length - a.length);
  const mount = target && mounts.find(([inside]) => isInside(target.path, inside));
  if (!target || !mount) return { ...rest, resource: place.resource };
  const [inside, here] = mount;
  return { ...rest, path: here === null ? null : { ...target, path: here + target.path.slice(inside.length) } };
}
