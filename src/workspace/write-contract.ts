// Writes a first contract, and changes one. A change is worked out and checked first, so that it can be shown.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import contractSchema from "../../schemas/contract.schema.json" with { type: "json" };
import { bindContractText } from "../contract/bind.ts";
import type { Contract, Line } from "../contract/contract.ts";
import { editable, withLine } from "../contract/edit.ts";
import { combinePresets, NO_LIMITS, type PresetName, TEMPLATE } from "../contract/presets.ts";
import { jsonText } from "../formats/json-text.ts";
import { UserError } from "../formats/user-error.ts";
import { MAX_CONTRACT_BYTES } from "./contract-file.ts";
import { GUARD_FOLDER } from "./settings.ts";
import { formatSize, readText } from "./user-files.ts";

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
  const start = jsonText({ $schema: isOurFolder ? `./${SCHEMA_FILE}` : undefined, ...fields });
  const text = (choices.lines ?? []).reduce(withLine, start);
  const binding = bindContractText(text, path);
  if (binding.status === "invalid" && choices.preset !== undefined) throw new UserError(binding.faults.join("\n"));

  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "EEXIST" ? contractExists(path) : error;
  }
  if (isOurFolder) writeFileSync(join(dirname(path), SCHEMA_FILE), jsonText(contractSchema));
  return binding.status === "bound";
}

export interface ContractEdit {
  before: Contract;
  after: Contract;
  write(): void;
}

/** A missing file is started with no limits. Throws a `UserError` unless the result is a valid contract. */
export function planEdit(path: string, edit: (text: string) => string): ContractEdit {
  const read = () => (existsSync(path) ? readText(path, MAX_CONTRACT_BYTES) : undefined);
  const found = read();
  const text = found ?? jsonText(NO_LIMITS);
  const before = editable(text, path);
  const edited = edit(text);
  if (Buffer.byteLength(edited) > MAX_CONTRACT_BYTES) {
    throw new UserError(`${path}: would be larger than the limit of ${formatSize(MAX_CONTRACT_BYTES)}.`);
  }
  return {
    before,
    after: editable(edited, path),
    write() {
      if (read() !== found) throw new UserError(`${path}: was changed meanwhile, and is left as it is. Try again.`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileAtomic.sync(path, edited);
    },
  };
}
