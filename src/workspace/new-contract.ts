// Writes a workspace's first contract.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import contractSchema from "../../schemas/contract.schema.json" with { type: "json" };
import { bindContract } from "../contract/bind.ts";
import { combinePresets, type PresetName, TEMPLATE } from "../contract/presets.ts";

import { UserError } from "../formats/user-error.ts";
import { GUARD_FOLDER } from "./settings.ts";

export interface ContractChoices {
  preset?: PresetName[];
  objective?: string;
  primaryObject?: string;
  deliverySurface?: string[];
  /** Globs for the only paths that the agent may change. */
  include?: string[];
}

const SCHEMA_FILE = "contract.schema.json";

export function contractExists(path: string): UserError {
  return new UserError(`${path}: already exists, and is left as it is. Edit it, or remove it first.`);
}

/** Never overwrites. Returns whether the contract is ready for use, which a template is not. */
export function writeNewContract(path: string, choices: ContractChoices): boolean {
  const base = choices.preset === undefined ? TEMPLATE : combinePresets(choices.preset);
  const fields = {
    ...base,
    objective: choices.objective ?? base.objective,
    primary_object: choices.primaryObject ?? base.primary_object,
    delivery_surface: choices.deliverySurface ?? base.delivery_surface,
    scope: { ...base.scope, include: choices.include?.map((glob) => `path:${glob}`) ?? base.scope.include },
  };
  const binding = bindContract(fields);
  if (binding.status === "invalid" && choices.preset !== undefined) throw new UserError(binding.faults.join("\n"));

  // A schema beside the contract gives completion in editors with no network. Only our own folder gets one.
  const isOurFolder = dirname(path).endsWith(GUARD_FOLDER);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeJson(path, { $schema: isOurFolder ? `./${SCHEMA_FILE}` : undefined, ...fields }, "wx");
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "EEXIST" ? contractExists(path) : error;
  }
  if (isOurFolder) writeJson(join(dirname(path), SCHEMA_FILE), contractSchema, "w");
  return binding.status === "bound";
}

function writeJson(path: string, value: unknown, flag: string): void {
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`, { flag });
}
