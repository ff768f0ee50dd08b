// What the runner's commands share: flags from a table, and the runner's exit codes.
import type { Command } from "commander";
import { messageOf, UserError } from "../../formats/user-error.ts";
import { EXIT } from "../../runner/results/verdicts.ts";
import { addFlags, type FlagTable, givenTo, readFlags, type ValuesOf } from "../../runner/settings/flag-table.ts";

/** The command's plain arguments count as values of the flag `argumentsAs`. */
export function onFlags<Table extends FlagTable>(
  command: Command,
  table: Table,
  argumentsAs: (keyof Table & string) | undefined,
  act: (flags: ValuesOf<Table>) => void | Promise<void>,
): void {
  addFlags(command, table).action(async () => {
    try {
      await act(readFlags(table, givenTo(command, table, argumentsAs)));
    } catch (error) {
      throw new UserError(messageOf(error), error instanceof UserError ? EXIT.badInput : EXIT.internal);
    }
  });
}

export function refuseTogether(flags: Record<string, unknown>): void {
  const given = Object.keys(flags).filter((name) => flags[name] !== undefined && flags[name] !== false);
  if (given.length > 1) throw new UserError(`Give only one of ${given.map((name) => `--${name}`).join(" and ")}.`);
}
