// A session kept in the state folder.
import { appendReceipts } from "./append.ts";
import { withLock } from "./lock.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";
import { type SealedFile, sealedFile } from "./sealed-file.ts";
import type { Attachments, Session, Transaction } from "./session.ts";
import { existingFolder, lockPath, openFolder } from "./session-folders.ts";
import { inStorage } from "./store-error.ts";
import { ensureKey, readKey, type UserKey } from "./user-key.ts";

export function diskSession<State>(stateDir: string, ref: string, maxRecords: number): Session<State> {
  let key: UserKey | undefined;
  return {
    ref,
    isPersistent: true,
    hash(text) {
      key ??= ensureKey(stateDir);
      return key.hash(text);
    },
    peek() {
      const folder = existingFolder(stateDir, ref);
      key = readKey(stateDir);
      return folder && key ? sealedFile<State>(key, folder, "state").read() : undefined;
    },
    peekAttachments() {
      const [folder, known] = [existingFolder(stateDir, ref), readKey(stateDir)];
      const absent = { read: () => undefined, write: () => {} };
      return stagedAttachments((name) => (folder && known ? sealedFile(known, folder, known.hash(name)) : absent));
    },
    update(change) {
      const folder = openFolder(stateDir, ref);
      // Read each time, since a long-lived process may outlast the state folder.
      const currentKey = ensureKey(stateDir);
      key = currentKey;
      return withLock(lockPath(folder), (confirmHeld) => {
        const stateFile = sealedFile<State>(currentKey, folder, "state");
        const attached = stagedAttachments((name) => sealedFile(currentKey, folder, currentKey.hash(name)));
        const drafts: ReceiptDraft[] = [];
        const transaction: Transaction<State> = {
          state: stateFile.read(),
          record: (draft) => drafts.push(draft),
          attachments: attached,
        };
        const result = change(transaction);
        confirmHeld();
        attached.saveAround(() => stateFile.write(transaction.state));
        if (drafts.length > 0) inStorage(folder, () => appendReceipts({ ref, folder, maxRecords }, drafts));
        return result;
      });
    },
  };
}

interface StagedAttachments extends Attachments {
  /** Writes before `saveState` and deletes after it, so that the state never names an attachment that is gone. */
  saveAround(saveState: () => void): void;
}

function stagedAttachments(fileFor: (name: string) => SealedFile<unknown>): StagedAttachments {
  const staged = new Map<string, unknown>();
  return {
    get: <Value>(name: string) => (staged.has(name) ? staged.get(name) : fileFor(name).read()) as Value | undefined,
    set: (name, value) => staged.set(name, value),
    delete: (name) => staged.set(name, undefined),
    saveAround(saveState) {
      for (const [name, value] of staged) if (value !== undefined) fileFor(name).write(value);
      saveState();
      for (const [name, value] of staged) if (value === undefined) fileFor(name).write(undefined);
    },
  };
}
