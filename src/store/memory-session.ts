// A session that stores nothing: for `check`, `explain`, replay and `EFG_PERSIST=false`.
import { sha256 } from "../formats/sha256.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";
import { type Session, sessionRef, type Transaction } from "./session.ts";

export function memorySession<State>(hostSessionId: string, record = (_: ReceiptDraft) => {}): Session<State> {
  const attached = new Map<string, unknown>();
  const transaction: Transaction<State> = {
    state: undefined,
    record,
    attachments: {
      get: <Value>(name: string) => attached.get(name) as Value | undefined,
      set: (name, value) => attached.set(name, value),
      delete: (name) => attached.delete(name),
    },
  };
  return {
    ref: sessionRef(hostSessionId),
    isPersistent: false,
    hash: (text) => sha256(text).slice(0, 32),
    peek: () => transaction.state,
    peekAttachments: () => transaction.attachments,
    update: (change) => change(transaction),
  };
}
