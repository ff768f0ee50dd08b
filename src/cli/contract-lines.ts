// What `efg rule` and `efg contract` share: choosing a layer, and showing what a line does.
import type { Command } from "commander";
import { quoteLine } from "../contract/contract.ts";
import type { Layer } from "../contract/policy.ts";
import type { ReviewedLine } from "../engine/review/review.ts";
import { UserError } from "../formats/user-error.ts";
import { openSession } from "../hook/open-session.ts";
import { modeFile, writeMode } from "../world/layers.ts";
import { print, styled, withOwnName } from "./output.ts";
import { resolveOptions } from "./shared-options.ts";

export interface LayerOptions {
  global?: boolean;
  contract?: string;
  cwd?: string;
}

export function withLayerOptions(command: Command, global = "change your own layer, which holds in every project") {
  return command
    .option("--global", global)
    .option("--contract <file>", "the project's contract (default: the nearest .execution-fidelity/contract.json)")
    .option("--cwd <folder>", "act as if started in this folder");
}

/** As their files stand, whether or not they exist: the project's, the user's, and any project's around it. */
export function layersAt({ contract, cwd: folder }: LayerOptions): [Layer, ...Layer[]] {
  const { cwd, settings } = resolveOptions({ contract, cwd: folder });
  return openSession({ cwd, settings }).world.layersFor([], []);
}

export function layerToEdit(options: LayerOptions): Layer {
  if (options.global && options.contract !== undefined) throw new UserError("give --global or --contract, not both.");
  const layers = layersAt(options);
  return (options.global && layers.find(({ name }) => name === "user")) || layers[0];
}

/** A project's new contract is enforced if the user's own is. Otherwise this says how to enforce it. */
export async function settleMode(layer: Layer, options: LayerOptions): Promise<void> {
  const { name, root, mode, modeSource, binding } = layer;
  const usersMode = layersAt(options).find((each) => each.name === "user")?.mode;
  if (root && binding.status === "unbound" && modeSource === undefined && usersMode === "balanced") {
    await writeMode(modeFile(root), usersMode);
    return print("This project's new contract is enforced, as your own is.");
  }
  const command = `efg mode balanced${name === "user" ? " --global" : ""}`;
  if (mode !== "balanced")
    print(withOwnName(`The mode is ${mode}, so nothing is stopped yet. \`${command}\` enforces.`));
}

/** `isAlone`: no heading says whether the line is enforced. */
export function printReviewed(line: ReviewedLine, isAlone = false): void {
  const { advice, sentence, stops, letsThrough, gap } = line;
  print(`  ${quoteLine(line)}`);
  if (advice) print("    ", styled("yellow", `${isAlone ? "Probably not what you meant. " : ""}${advice}`));
  else if (sentence) print(`    ${sentence}`);
  else if (isAlone) print("    This is prose, which the agent is told but the guard cannot check.");
  if (!advice && stops) print(`    Stops ${stops}.`);
  if (!advice && letsThrough) print(`    Lets through ${letsThrough}.`);
  if (!advice && gap) print(`    ${gap}`);
}
