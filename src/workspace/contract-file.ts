// Reads a contract from disk.

import { lstatSync } from "node:fs";
import { bindContractText } from "../contract/bind.ts";
import type { Binding, Contract } from "../contract/contract.ts";
import { parseCommentedJson } from "../formats/authored-json.ts";
import { sha256 } from "../formats/sha256.ts";
import { UserError } from "../formats/user-error.ts";
import { KIB, readText } from "./user-files.ts";

export const MAX_CONTRACT_BYTES = 256 * KIB;

export type ContractFile = Binding & {
  /** Hash of the file's text, when it could be read. */
  textHash?: string;
};

/** A file that still has the text of `known` is not checked again, which spares a hook from loading zod. */
export function readContract(path: string, known?: ContractFile): ContractFile {
  if (lstatSync(path, { throwIfNoEntry: false }) === undefined) return { status: "unbound" };
  try {
    const text = readText(path, MAX_CONTRACT_BYTES);
    const textHash = sha256(text);
    if (known?.status === "bound" && known.textHash === textHash) return known;
    return { ...bindContractText(text, path), textHash };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { status: "invalid", faults: [error.message] };
  }
}

/** For commands that cannot work without a contract. */
export function requireContract(path: string): Contract {
  const binding = readContract(path);
  if (binding.status === "bound") return binding.contract;
  if (binding.status === "invalid") throw new UserError(binding.faults.join("\n"));
  throw new UserError(`${path}: there is no contract here. Make one with \`efg init\`, or name one with --contract.`);
}

/** The file's JSON, not yet checked as a contract. */
export function readContractDocument(path: string): unknown {
  return parseCommentedJson(readText(path, MAX_CONTRACT_BYTES), path);
}
