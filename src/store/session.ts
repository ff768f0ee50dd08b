// What the guard needs from storage for one session.
import { sha256 } from "../formats/sha256.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";

export interface Session<State> {
  /** `session:<sha256 of the host's id>`. */
  ref: string;
  /** A short keyed hash, which cannot be guessed from the text alone. */
  hash(text: string): string;
  /** The working state, read without the lock. */
  peek(): State | undefined;
  /** The attachments, read without the lock. Changes to them are not saved. */
  peekAttachments(): Attachments;
  /** Runs `change` under the session's lock, then saves the state it left and appends its receipts. */
  update<Result>(change: (transaction: Transaction<State>) => Result): Result;
}

export interface Transaction<State> {
  /** Undefined in a new session. Change it in place or replace it. */
  state: State | undefined;
  record(receipt: ReceiptDraft): void;
  /** Working state that is too large to read at every event, such as a list of files. */
  attachments: Attachments;
}

export interface Attachments {
  get<Value>(name: string): Value | undefined;
  set(name: string, value: unknown): void;
  delete(name: string): void;
}

export function memoryAttachments(): Attachments {
  const attached = new Map<string, unknown>();
  return {
    get: <Value>(name: string) => attached.get(name) as Value | undefined,
    set: (name, value) => attached.set(name, value),
    delete: (name) => attached.delete(name),
  };
}

export function sessionRef(hostSessionId: string): string {
  return `session:${sha256(hostSessionId)}`;
}

/** The hash in a session's reference. */
export function digestOf(ref: string): string {
  return ref.slice("session:".length);
}

/** Enough of a reference to name the session by. */
export function shortRef(ref: string): string {
  return digestOf(ref).slice(0, 12);
}
