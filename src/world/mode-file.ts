// The mode in force, and the workspace's own setting of it.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { MODES, type Mode } from "../engine/decision.ts";
import { excerpt } from "../formats/printable.ts";
import { UserError } from "../formats/user-error.ts";
import { GUARD_FOLDER, type Settings } from "../workspace/settings.ts";
import { KIB, readJson } from "../workspace/user-files.ts";
import { fileInForce } from "./root.ts";

export interface ModeSetting {
  mode: Mode;
  /** The flag, variable or file that sets it. */
  source: string;
}

const MODE_FILE = join(GUARD_FOLDER, "config.json");

export function modeFile(root: string): string {
  return join(root, MODE_FILE);
}

/** Throws a `UserError` for a mode that is misspelt or cannot be read. */
export function readMode(root: string, settings: Settings): ModeSetting {
  const { value, source } = settings.mode ?? storedMode(fileInForce(root, MODE_FILE));
  return { mode: parseMode(value, source), source };
}

function storedMode(path: string): { value: unknown; source: string } {
  if (!existsSync(path)) return { value: "shadow", source: "the default" };
  const config = readJson(path, 64 * KIB);
  if (typeof config === "object" && config !== null && "mode" in config) return { value: config.mode, source: path };
  throw new UserError(`${path}: has no "mode". Write {"mode": "shadow"}, "balanced" or "off".`);
}

export function parseMode(value: unknown, source: string): Mode {
  const mode = MODES.find((known) => known === String(value).trim().toLowerCase());
  if (mode !== undefined) return mode;
  throw new UserError(`${source}: ${excerpt(JSON.stringify(value), 40)} is not a mode. Use shadow, balanced or off.`);
}

export async function writeMode(path: string, mode: Mode): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(path), { recursive: true });
  await writeFileAtomic(path, `${JSON.stringify({ mode }, null, 2)}\n`);
}
