// What an effect amounts to here when its command runs on another system or in a container.

import type { Effect } from "./effect.ts";
import { isFinerTag } from "./effect.ts";
import { isInside } from "./paths.ts";

export type Elsewhere =
  | { kind: "remote"; host: string | null; resource?: string | null }
  /** `mounts` maps a folder in the container to the folder here that it shows. */
  | { kind: "container"; resource: string | null; mounts?: Record<string, string | null> };

export function seenFromHere(effect: Effect, place: Elsewhere): Effect[] {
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
