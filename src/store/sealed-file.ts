// One JSON value in a sealed file. A damaged file reads as absent, so that it cannot wedge a session.
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { readPrivate, replaceFile } from "./private-files.ts";
import { inStorage } from "./store-error.ts";
import type { UserKey } from "./user-key.ts";

export interface SealedFile<Value> {
  read(): Value | undefined;
  /** Does nothing if this is the value last read. Undefined removes the file. */
  write(value: Value | undefined): void;
}

export function sealedFile<Value>(key: UserKey, folder: string, name: string): SealedFile<Value> {
  const path = join(folder, `${name}.sealed`);
  const label = `${basename(folder)}/${name}`;
  let stored: { text: string | undefined } | undefined;
  return {
    read() {
      const sealed = inStorage(path, () => readPrivate(path));
      const text = sealed && key.unseal(sealed, label);
      stored = { text };
      return text === undefined ? undefined : JSON.parse(text);
    },
    write(value) {
      const text = value === undefined ? undefined : JSON.stringify(value);
      if (stored && stored.text === text) return;
      if (text === undefined) inStorage(path, () => rmSync(path, { force: true }));
      else inStorage(path, () => replaceFile(path, key.seal(text, label)));
      stored = { text };
    },
  };
}
