// Stores filled with receipts, without going through a hook.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { historyOf } from "../../src/store/history.ts";
import { digestOf, sessionRef } from "../../src/store/session.ts";
import { openStore } from "../../src/store/store.ts";
import { scratchFolder } from "./scratch.ts";

export function draft(fields = {}) {
  const contract = { status: "bound", ref: "lite:0123", version: 1 };
  return { event: "before_tool", host: "codex", mode: "balanced", contract, decision: "continue", ...fields };
}

export function shadowDraft(would, fields = {}) {
  const verdict = would && { decision: "remind", would, reasons: [`shadow_would_${would}`] };
  return draft({ mode: "shadow", ...verdict, ...fields });
}

export function scratchStore({
  stateDir = join(scratchFolder(), "state"),
  maxRecords = 1000,
  retentionDays = 30,
} = {}) {
  const store = openStore({ stateDir, maxRecords, retentionDays });
  const session = (id) => store.session(sessionRef(id));
  const path = (id, ...names) => join(stateDir, "sessions", digestOf(sessionRef(id)), ...names);
  return {
    store,
    stateDir,
    session,
    path,
    history: (id) => historyOf(sessionRef(id), store.readLog(sessionRef(id))),
    /** Each draft in an update of its own, as hooks write them. */
    record(id, drafts, root = "/workspace") {
      for (const one of drafts) session(id).update((transaction) => transaction.record(one));
      store.noteStart(sessionRef(id), root, id);
    },
    editLog(id, edit) {
      const lines = readFileSync(path(id, "receipts.jsonl"), "utf8").trimEnd().split("\n");
      writeFileSync(
        path(id, "receipts.jsonl"),
        edit(lines)
          .map((line) => `${line}\n`)
          .join(""),
      );
    },
  };
}

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
