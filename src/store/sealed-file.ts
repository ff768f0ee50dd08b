// The user's private key, which keys the hashes in receipts, and the files of working state that it seals.
import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { basename } from "node:path";
import { withLock } from "./lock.ts";
import { pathIn, readPrivate, replaceFile } from "./private-files.ts";
import { inStorage } from "./store-error.ts";

export interface UserKey {
  hash(content: string | Buffer): string;
  /** `label` says what the content is, so that one sealed file cannot stand in for another. */
  seal(content: string | Buffer, label: string): Buffer;
  /** Undefined if the bytes are damaged, or were sealed with another key, label or version. */
  unseal(sealed: Buffer, label: string): Buffer | undefined;
}

export const KEY_FILE = "guard.key";
const HALF_BYTES = 32;

// A sealed file is this version mark, a nonce, the cipher text and its tag.
const VERSION = Buffer.from("efg-sealed-1\n");
const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** How much longer sealing makes its content. */
export const SEAL_BYTES = VERSION.length + NONCE_BYTES + TAG_BYTES;

export function readKey(stateDir: string): UserKey | undefined {
  const bytes = inStorage(stateDir, () => readPrivate(pathIn(stateDir, KEY_FILE)));
  return bytes?.length === 2 * HALF_BYTES ? keyFrom(bytes) : undefined;
}

/** A key that is lost or cut short is replaced: receipts verify without it, and working state starts afresh. */
export function ensureKey(stateDir: string): UserKey {
  const create = () => {
    const bytes = randomBytes(2 * HALF_BYTES);
    inStorage(stateDir, () => replaceFile(pathIn(stateDir, KEY_FILE), bytes));
    return keyFrom(bytes);
  };
  return readKey(stateDir) ?? withLock(pathIn(stateDir, "key.lock"), () => readKey(stateDir) ?? create());
}

function keyFrom(bytes: Buffer): UserKey {
  const hashing = bytes.subarray(0, HALF_BYTES);
  const sealing = bytes.subarray(HALF_BYTES);
  return {
    hash: (content) => createHmac("sha256", hashing).update(content).digest("hex").slice(0, 32),
    seal(content, label) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, sealing, nonce).setAAD(Buffer.from(label));
      return Buffer.concat([VERSION, nonce, cipher.update(content), cipher.final(), cipher.getAuthTag()]);
    },
    unseal(sealed, label) {
      if (!sealed.subarray(0, VERSION.length).equals(VERSION)) return undefined;
      const body = sealed.subarray(VERSION.length);
      try {
        const decipher = createDecipheriv(CIPHER, sealing, body.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
        decipher.setAAD(Buffer.from(label)).setAuthTag(body.subarray(-TAG_BYTES));
        return Buffer.concat([decipher.update(body.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      } catch {
        return undefined;
      }
    },
  };
}

/** One JSON value. A damaged file reads as absent, so that it cannot wedge a session. */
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
      if (!sealed || !stored?.sealed?.equals(sealed))
        stored = { sealed, text: sealed && key.unseal(sealed, label)?.toString() };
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
