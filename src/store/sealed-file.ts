// One JSON value in a sealed file. A damaged file reads as absent, so that it cannot wedge a session.
import { rmSync } from "node:fs";
import { basename } from "node:path";
import { pathIn, readPrivate, replaceFile } from "./private-files.ts";
import { inStorage } from "./store-error.ts";
import type { UserKey } from "./user-key.ts";

export interface SealedFile<Value> {
  read(): Value | undefined;
  /** Does nothing if this is the value last read. Undefined removes the file. */
  write(value: Value | undefined): void;
}

export function sealedFile<Value>(key: UserKey, folder: string, name: string): SealedFile<Value> {
  const path = pathIn(folder, `${name}.sealed`);
  const label = `${basename(folder)}/${name}`;
  let stored: { sealed?: Buffer; text: string | undefined } | undefined;
  return {
    read() {
      const sealed = inStorage(path, () => readPrivate(path));
      // An event reads the state before it takes the lock and again after, and seldom finds it changed.
      if (!sealed || !stored?.sealed?.equals(sealed)) stored = { sealed, text: sealed && key.unseal(sealed, label) };
      return stored.text === undefined ? undefined : JSON.parse(stored.text);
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
