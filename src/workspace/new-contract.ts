// Writes a workspace's first contract.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import contractSchema from "../../schemas/contract.schema.json" with { type: "json" };
import { bindContractText } from "../contract/bind.ts";
import type { Line } from "../contract/contract.ts";
import { withLine } from "../contract/edit.ts";
import { combinePresets, type PresetName, TEMPLATE } from "../contract/presets.ts";

import { UserError } from "../formats/user-error.ts";
import { GUARD_FOLDER } from "./settings.ts";

export interface ContractChoices {
  preset?: PresetName[];
  objective?: string;
  primaryObject?: string;
  deliverySurface?: string[];
  /** Added to those of the presets. */
  lines?: Line[];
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
  };
  // A schema beside the contract gives completion in editors with no network. Only our own folder gets one.
  const isOurFolder = dirname(path).endsWith(GUARD_FOLDER);
  const start = asText({ $schema: isOurFolder ? `./${SCHEMA_FILE}` : undefined, ...fields });
  const text = (choices.lines ?? []).reduce(withLine, start);
  const binding = bindContractText(text, path);
  if (binding.status === "invalid" && choices.preset !== undefined) throw new UserError(binding.faults.join("\n"));

  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "EEXIST" ? contractExists(path) : error;
  }
  if (isOurFolder) writeFileSync(join(dirname(path), SCHEMA_FILE), asText(contractSchema));
  return binding.status === "bound";
}

function asText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
