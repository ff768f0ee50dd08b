// The layers of policy, and the one resolver:
// a layer that was loosened behind the user's back holds as they agreed to it.
import type { Mode } from "../engine/decision.ts";
import { memoizeWeakly } from "../formats/memoize.ts";
import { type Binding, type Contract, type Requirement, type Terms, termsOf } from "./contract.ts";
import { describeLoosening } from "./loosening.ts";

export interface Layer {
  name: "user" | "project" | "session";
  /** Where its contract is, or would be. */
  file: string;
  /** A project's folder. Without one, paths count from the repository that a call acts in. */
  root?: string;
  /** A project in which the session did not start. It applies only to what is done in it. */
  isVisited?: true;
  binding: Binding & { textHash?: string };
  mode: Mode;
  /** The flag, variable or file that sets the mode. Absent for the default. */
  modeSource?: string;
  modeFault?: string;
  /** What the layer's own file says, where a flag or variable outranks it. */
  ownMode?: Mode;
  /** A session's layer made of limits that the user wrote in prose. */
  isFromProse?: true;
  /** Why it holds although its files say otherwise. */
  heldBecause?: "loosened" | "vanished";
}

export interface Policy {
  /**
   * All that apply, the project in which the session started first.
   * A loosened layer is here twice: as agreed, then as on disk.
   */
  layers: Layer[];
  /** The layer that a receipt names when no rule decides. */
  primary: Layer;
  /** What the session remembers for its next event. */
  agreed: Layer[];
  /** What the files now permit that the user has not agreed to. */
  loosened: string[];
}

/**
 * Whose doing a change of the files is taken to be. In a `turn` it is the agent's. While the session is `idle`, and at
 * the user's `message`, it is the user's. So is the change that a call made with their `approval`. A `checkout` is a
 * moment in a turn when git has just run, and may have taken the files away in passing.
 */
export type Occasion = "turn" | "checkout" | "idle" | "message" | "approval";

const STRICTNESS: Record<Mode, number> = { off: 0, shadow: 1, balanced: 2 };

export function isStricter(mode: Mode, than: Mode): boolean {
  return STRICTNESS[mode] > STRICTNESS[than];
}

export function strictestOf(layers: Layer[]): Layer | undefined {
  return layers.find(({ mode }) => !layers.some((other) => isStricter(other.mode, mode)));
}

/** `onDisk` starts with the project in which the session started. */
export function resolvePolicy(onDisk: [Layer, ...Layer[]], agreed: Layer[], occasion: Occasion): Policy {
  const settled = onDisk.map((layer) =>
    settle(
      layer,
      agreed.find((earlier) => isSameLayer(earlier, layer)),
      occasion,
    ),
  );
  const [all, loosened]: [Layer[], string[]] = [[], []];
  for (const each of settled) {
    all.push(...each.layers);
    loosened.push(...each.loosened);
  }
  const written = all.filter(({ binding }) => binding.status !== "unbound");
  const standing = written.filter(({ isVisited }) => !isVisited);
  const primary = standing.find(({ mode }) => mode !== "off") ?? standing[0] ?? onDisk[0];
  return {
    layers: standing.length > 0 ? written : [primary, ...written],
    primary,
    agreed: settled.map(({ layers }) => layers[0]).filter(({ binding }) => binding.status === "bound"),
    loosened,
  };
}

/** The project in which the session started stays the same layer when its folder is renamed. */
export function isSameLayer(a: Layer, b: Pick<Layer, "name" | "root" | "isVisited">): boolean {
  return a.name === b.name && a.isVisited === b.isVisited && (!a.isVisited || a.root === b.root);
}

function settle(now: Layer, before: Layer | undefined, occasion: Occasion) {
  const only = (layer: Layer, loosened: string[] = []) => ({ layers: [layer] as [Layer, ...Layer[]], loosened });
  if (before?.binding.status !== "bound") return only(now);
  // A flag or variable is beyond the agent's reach.
  const isLowered = now.ownMode === undefined && isStricter(before.mode, now.mode);
  const hasVanished = now.binding.status === "unbound" || (isLowered && now.modeSource === undefined);
  const kept = { mode: isLowered ? before.mode : now.mode, modeSource: isLowered ? before.modeSource : now.modeSource };

  const wasShown = before.heldBecause === "loosened";
  const isUsersDoing = occasion === "message" || occasion === "approval" || (occasion === "idle" && !wasShown);
  // A checkout or a stash takes the files away without the user meaning to lift any limit.
  const mayBeAccident =
    before.heldBecause === "vanished" || (!wasShown && occasion !== "turn" && occasion !== "approval");
  const isSwitchedOff = isUsersDoing && now.mode === "off";
  if (hasVanished && mayBeAccident && !isSwitchedOff) {
    const binding = now.binding.status === "unbound" || !isUsersDoing ? before.binding : now.binding;
    return only({ ...now, ...kept, binding, heldBecause: "vanished" });
  }
  if (isUsersDoing) return only(now);

  const isEdited = before.binding.textHash !== now.binding.textHash;
  const changes = isEdited ? describeLoosening(before.binding.contract, now.binding) : [];
  const lowering = isLowered ? [`the mode was changed from ${before.mode} to ${now.mode}`] : [];
  if (changes.length + lowering.length === 0) return only(now);
  const held: Layer = { ...now, ...kept, heldBecause: "loosened" };
  if (changes.length === 0) return only(held, lowering);
  return {
    layers: [{ ...held, binding: before.binding }, held] as [Layer, Layer],
    loosened: [...changes, ...lowering],
  };
}

export function contractsIn({ layers }: Pick<Policy, "layers">): { layer: Layer; contract: Contract }[] {
  const bound = [];
  for (const layer of layers)
    if (layer.binding.status === "bound") bound.push({ layer, contract: layer.binding.contract });
  return bound;
}

/** Whether the terms of any layer pass the test. */
export function anyTerms({ layers }: Pick<Policy, "layers">, test: (terms: Terms) => boolean): boolean {
  return layers.some(({ binding }) => binding.status === "bound" && test(termsOf(binding.contract)));
}

/** Its `number` counts through all layers, so that no two share one. */
export interface LayerRequirement extends Requirement {
  layer: Layer;
}

/** A loosened layer keeps the numbers that the user agreed to, and what it adds comes after them. */
export const requirementsIn = memoizeWeakly((policy: Policy): LayerRequirement[] => {
  const all: LayerRequirement[] = [];
  for (const { layer, contract } of contractsIn(policy)) {
    const earlier = all.filter((other) => isSameLayer(other.layer, layer));
    for (const requirement of termsOf(contract).requirements) {
      if (earlier.some(({ text }) => text === requirement.text)) continue;
      all.push({ ...requirement, number: all.length + 1, layer });
    }
  }
  return all;
});

/** Where a rule comes from, as `status` and `explain` give it. */
export interface Origin {
  layer: Layer["name"];
  /** The project's folder, unless the session started in it. */
  project?: string;
  mode: Mode;
}

export function originOf({ name, isVisited, root, mode }: Layer): Origin {
  return { layer: name, project: isVisited && root, mode };
}

export function describeOrigin({ layer, project, mode }: Origin): string {
  return `${layer} layer${project ? ` of ${project}` : ""}${mode === "balanced" ? "" : `, ${mode} mode`}`;
}

/** The layer in words, as the subject of a sentence. */
export function describeLayer({ name, isVisited, root }: Layer): string {
  if (name === "user") return "the user-wide contract";
  if (name === "session") return "this session's limits";
  return isVisited ? `the contract of ${root}` : "the project's contract";
}
