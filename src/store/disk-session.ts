// A session kept in the state folder.
import { withLock } from "./lock.ts";
import { appendReceipts } from "./log.ts";
import type { ReceiptDraft } from "./receipt-draft.ts";
import { ensureKey, readKey, type SealedFile, sealedFile, type UserKey } from "./sealed-file.ts";
import { type Attachments, memoryAttachments, type Session, type Transaction } from "./session.ts";
import { existingFolder, lockPath, openFolder } from "./session-folders.ts";
import { inStorage } from "./store-error.ts";

export function diskSession<State>(stateDir: string, ref: string, maxRecords: number): Session<State> {
  let key: UserKey | undefined;
  const open = (folder: string, current: UserKey) => {
    key = current;
    const attachments = () => stagedAttachments((name) => sealedFile(current, folder, current.hash(name)));
    return { folder, stateFile: sealedFile<State>(current, folder, "state"), attachments };
  };
  const openExisting = () => {
    const [folder, current] = [existingFolder(stateDir, ref), readKey(stateDir)];
    return folder && current ? open(folder, current) : undefined;
  };
  /** Serves only the update that follows, since a long-lived process may outlast the state folder. */
  let peeked: ReturnType<typeof openExisting>;
  return {
    ref,
    hash(text) {
      key ??= ensureKey(stateDir);
      return key.hash(text);
    },
    peek() {
      peeked = openExisting();
      return peeked?.stateFile.read();
    },
    peekAttachments: () => openExisting()?.attachments() ?? memoryAttachments(),
    update(change) {
      const { folder, stateFile, attachments } = peeked ?? open(openFolder(stateDir, ref), ensureKey(stateDir));
      peeked = undefined;
      return withLock(lockPath(folder), (confirmHeld) => {
        const attached = attachments();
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
