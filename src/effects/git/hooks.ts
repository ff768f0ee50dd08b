// The ways of getting round git's hooks.
import { baseName } from "../paths.ts";
import { skipsChecks } from "../table/behaviours.ts";
import type { Invocation } from "../table/invocation.ts";
import { HOOK } from "./hook-files.ts";
import { repositoryOf } from "./invocation.ts";
import { normalKey } from "./repository.ts";

/** The variables with which husky, lefthook, pre-commit, overcommit and simple-git-hooks are told to stand aside. */
const SWITCHES: Record<string, RegExp> = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(?:1|true)$/,
  LEFTHOOK: /^(?:0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  SKIP: /./,
  OVERCOMMIT_DISABLE: /^1$/,
  SKIP_SIMPLE_GIT_HOOKS: /^1$/,
  GIT_CONFIG_PARAMETERS: /core\.hookspath/i,
  GIT_CONFIG_KEY_0: /^core\.hookspath$/i,
  GIT_CONFIG_KEY_1: /^core\.hookspath$/i,
};

/** For a command that runs hooks. */
export function maySkipHooks(run: Invocation): void {
  const isSwitchedOff = Object.entries(SWITCHES).some(([name, off]) => off.test(run.variable(name) ?? ""));
  const folder = repositoryOf(run).override("core.hooksPath");
  if (run.has("--no-verify --no-gpg-sign") || isSwitchedOff || (folder !== undefined && !holdsHooks(run, folder)))
    skipsChecks(run);
}

/** For `git config`. To point git at a folder of hooks is to install them. */
export function mayDisableHooks(run: Invocation): void {
  const [key = "", folder] = run.operands;
  if (normalKey(key) !== "core.hookspath") return;
  const isLost = folder === undefined ? repositoryOf(run).setting(key) !== undefined : !holdsHooks(run, folder);
  if (isLost) skipsChecks(run);
}

/** For a command that removes a file, moves it away or stops it from being run. */
export function mayRemoveHook(run: Invocation, word: string): void {
  if (HOOK.test(word)) skipsChecks(run);
}

function holdsHooks(run: Invocation, folder: string): boolean {
  if (/\b(?:no|empty|disabled?)(?:\b|hooks|_)/i.test(baseName(folder))) return false;
  const names = run.disk.list(run.path(folder) ?? "");
  return names?.some((name) => /^(?:pre-|commit-msg)/.test(name)) || /hooks|husky/i.test(folder);
}
