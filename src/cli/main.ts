// Builds the command line, loading only the command that was asked for.
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { messageOf, UserError } from "../formats/user-error.ts";
import { COMMANDS } from "./commands.ts";
import { warn, withOwnName } from "./output.ts";

export async function main(args: string[]): Promise<void> {
  const efg = new Command("efg")
    .description("Hold a coding agent to a contract, check its evidence, and keep receipts.")
    .version(manifest.version)
    .exitOverride();
  const wanted = args[0] === "help" ? args[1] : args[0];
  try {
    for (const { name, summary, load } of COMMANDS) {
      const command = efg.command(name).summary(summary).description(summary);
      if (name === wanted) (await load()).define(command);
    }
    await efg.parseAsync(args, { from: "user" });
  } catch (error) {
    // Commander has already printed its own errors.
    if (!(error instanceof CommanderError)) warn(withOwnName(messageOf(error)));
    process.exitCode = error instanceof CommanderError || error instanceof UserError ? error.exitCode : 1;
  }
}
