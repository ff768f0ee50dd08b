// `efg mode`: shows or sets the mode of the project's layer, or of the user's.
import type { Command } from "commander";
import { UserError } from "../formats/user-error.ts";
import { openSession } from "../hook/open-session.ts";
import { modeFile, parseMode, userModeFile, writeMode } from "../world/layers.ts";
import { print, printJson, withOwnName } from "./output.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

export function define(command: Command): void {
  command
    .description("Show the mode, or set it: shadow only reports, balanced enforces, off is silent.")
    .argument("[mode]", "shadow, balanced or off")
    .option("--global", "of your user-wide contract, not of this project's")
    .option("--json", "print JSON");
  withSharedOptions(command).action(mode);
}

async function mode(wanted: string | undefined, options: SharedOptions & { global?: boolean; json?: boolean }) {
  const { cwd, settings, workspace } = resolveOptions(options);
  const chosen = wanted === undefined ? undefined : parseMode(wanted, "mode");
  const file = options.global ? userModeFile(settings) : modeFile(workspace.root);
  if (chosen !== undefined) await writeMode(file, chosen);

  const [project, user] = openSession({ cwd, settings }).world.layersFor([], []);
  const hasUserLayer = user.binding.status !== "unbound";
  const isUsersAlone = chosen === undefined && hasUserLayer && project.binding.status === "unbound";
  const layer = options.global || isUsersAlone ? user : project;
  if (layer.modeFault !== undefined) throw new UserError(layer.modeFault);
  const source = layer.modeSource ?? "the default";
  if (options.json) return printJson({ mode: layer.mode, source });

  print(chosen === undefined ? `${layer.mode} (set by ${source})` : `The mode is set to ${chosen} in ${file}.`);
  if (layer.mode !== (chosen ?? layer.mode)) print(`While ${source} is set, it makes the mode ${layer.mode} instead.`);
  if (layer === project && hasUserLayer) {
    print(withOwnName(`Your user-wide contract applies too, in ${user.mode} mode. \`efg mode --global\` sets that.`));
  } else if (chosen === "balanced" && layer.binding.status === "unbound") {
    const init = options.global ? "efg init --global" : "efg init";
    print(withOwnName(`There is no contract here yet, so nothing is enforced. Make one with \`${init}\`.`));
  }
}
