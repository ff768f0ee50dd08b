// The flags that say which sessions a pilot covers, and what they resolve to.
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { exportedCohort, storedCohort } from "../audit/pilot/cohort.ts";
import { defaultMarksFile } from "../audit/pilot/marks.ts";
import { pilotSessions } from "../audit/pilot/summary.ts";
import { wordsFor } from "../audit/receipts/session-words.ts";
import { UserError } from "../formats/user-error.ts";
import { openStore } from "../store/store.ts";
import { resolveOptions, type SharedOptions, withSharedOptions } from "./shared-options.ts";

export interface PilotOptions extends SharedOptions {
  input?: string;
  all?: boolean;
  marks?: string;
  json?: boolean;
}

export function withPilotOptions(command: Command): Command {
  return withSharedOptions(command)
    .option("--input <folder>", "a folder of receipt exports (default: this workspace's stored sessions)")
    .addOption(new Option("--all", "every workspace's stored sessions").conflicts("input"))
    .option("--marks <file>", "where review marks are kept (default: in the state folder)");
}

export function openPilot(options: PilotOptions) {
  if (options.session !== undefined)
    throw new UserError("--session: a pilot covers many sessions. Use --input or --all.");
  const { cwd, settings, workspace } = resolveOptions(options);
  const store = openStore(settings);
  const sessions = pilotSessions(
    options.input === undefined
      ? storedCohort(store, options.all ? undefined : workspace.root)
      : exportedCohort(resolve(cwd, options.input)),
  );
  const refs = sessions.map(({ ref }) => ref);
  return {
    cwd,
    settings,
    store,
    sessions,
    marksFile: options.marks === undefined ? defaultMarksFile(settings.stateDir) : resolve(cwd, options.marks),
    readWords: () => wordsFor(store, refs, workspace.contractFile),
  };
}
