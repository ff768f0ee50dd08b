// Changes the lines of a contract file. A change is worked out and checked first, so that it can be shown.
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Contract } from "../contract/contract.ts";
import { editable } from "../contract/edit.ts";
import { NO_LIMITS } from "../contract/presets.ts";
import { UserError } from "../formats/user-error.ts";
import { MAX_CONTRACT_BYTES } from "./contract-file.ts";
import { formatSize, readText } from "./user-files.ts";

export interface ContractEdit {
  before: Contract;
  after: Contract;
  write(): void;
}

/** A missing file is started with no limits. Throws a `UserError` unless the result is a valid contract. */
export function planEdit(path: string, edit: (text: string) => string): ContractEdit {
  const read = () => (existsSync(path) ? readText(path, MAX_CONTRACT_BYTES) : undefined);
  const found = read();
  const text = found ?? `${JSON.stringify(NO_LIMITS, null, 2)}\n`;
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
