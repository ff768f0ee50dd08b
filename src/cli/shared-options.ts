// The flags that the guard's commands share, and what they resolve to.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { UserError } from "../formats/user-error.ts";
import { findSession, openSession } from "../hook/open-session.ts";
import type { HostEvent } from "../hosts/host-event.ts";
import { HOST_NAMES } from "../hosts/hosts.ts";
import { sessionRef } from "../store/session.ts";
import { readSettings, type SettingFlags, type Settings } from "../workspace/settings.ts";
import { parseMode } from "../world/layers.ts";
import { findWorkspace, type Workspace } from "../world/root.ts";

export interface SharedOptions extends SettingFlags {
  cwd?: string;
  session?: string;
}

export function withSharedOptions(command: Command, defaultSession = "this workspace's latest"): Command {
  return command
    .optionsGroup("Shared options:")
    .option("--contract <file>", "the contract (default: the nearest .execution-fidelity/contract.json)")
    .option("--mode <mode>", "shadow, balanced or off (default: EFG_MODE, then the workspace's mode)")
    .option("--state-dir <folder>", "where receipts are kept (default: EFG_STATE_DIR, then your state folder)")
    .option("--cwd <folder>", "act as if started in this folder")
    .option("--session <id>", `a session's id, reference or unique prefix (default: ${defaultSession})`)
    .optionsGroup("Options:");
}

export function hostOption(description: string): Option {
  return new Option("--host <host>", description).choices(HOST_NAMES);
}

export function resolveOptions(
  options: SharedOptions,
  { mustFindNamedContract = false } = {},
): { cwd: string; settings: Settings; workspace: Workspace } {
  const cwd = resolve(options.cwd ?? ".");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`--cwd: ${cwd} is not a folder.`);
  if (options.mode !== undefined) parseMode(options.mode, "--mode");
  const contract = options.contract && resolve(cwd, options.contract);
  if (mustFindNamedContract && contract && !existsSync(contract)) throw new UserError(`${contract}: does not exist.`);
  const settings = readSettings({ ...options, contract }, process.env);
  return { cwd, settings, workspace: findWorkspace(cwd, settings) };
}

/** The named session, else the calling agent's, else the workspace's latest. It has no `ref` if none is stored. */
export function openChosenSession(options: SharedOptions, { mustFindNamedContract = false } = {}) {
  const { cwd, settings } = resolveOptions(options, { mustFindNamedContract });
  const ref = findSession(options.session, cwd, settings, true);
  return { ...openSession({ ref, cwd, settings }), ref, cwd, settings };
}

/** The stored session whose state a saved event meets. A contract that is named by flag is tried on a fresh one. */
export function sessionOfEvent({ sessionId, cwd }: HostEvent, options: SharedOptions, settings: Settings) {
  if (options.session === undefined && options.contract !== undefined) return undefined;
  return options.session === undefined && sessionId !== ""
    ? sessionRef(sessionId)
    : findSession(options.session, cwd, settings, false);
}
