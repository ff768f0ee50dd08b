// The sessions that a pilot covers: a folder of exports, checked strictly, or the sessions stored here.
import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../formats/canonical-json.ts";
import { decodeText, parseJson } from "../../formats/json-text.ts";
import { sum } from "../../formats/lists.ts";
import { sha256 } from "../../formats/sha256.ts";
import { UserError } from "../../formats/user-error.ts";
import { MAX_EXPORT_BYTES, parseExport } from "../../store/export.ts";
import { describeFault, type History, historyOf, sessionTotals } from "../../store/history.ts";
import type { Receipt } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { formatSize, MIB, readBytes } from "../../workspace/user-files.ts";

export interface Bundle {
  history: History;
  /** Of the export's bytes, or of a stored session's records. */
  sha256: string;
}

const MAX_FILES = 1000;
const MAX_TOTAL_BYTES = 128 * MIB;
const FILE_MANAGER_LITTER = /^(?:\.DS_Store|Thumbs\.db|desktop\.ini|\._.*)$/i;

/** Lazy, so that only one session is in memory at a time. */
export function* exportedCohort(folder: string): Generator<Bundle> {
  const seenIn = new Map<string, string>();
  for (const path of exportFiles(folder)) {
    const bytes = readBytes(path, MAX_EXPORT_BYTES);
    const history = parseExport(parseJson(decodeText(bytes, path), path), path);
    const twin = seenIn.get(history.ref);
    const objection = twin ? `holds the same session as ${twin}. Keep only the newer export.` : objectionTo(history);
    if (objection) throw new UserError(`${path}: ${objection}`);
    seenIn.set(history.ref, path);
    yield { history, sha256: sha256(bytes) };
  }
}

/** Stored sessions are whatever happened, so one that changed mode stays, and only does not count as shadow. */
export function* storedCohort(store: Store, workspaceRoot: string | undefined): Generator<Bundle> {
  for (const { ref } of store.list(workspaceRoot)) {
    const history = historyOf(ref, store.readLog(ref));
    if (history.fault) {
      const remedy = `To leave it out: efg receipts delete --session ${ref} --yes`;
      throw new UserError(`${ref}: ${describeFault(history.fault)} ${remedy}`);
    }
    const last = history.receipts.at(-1);
    if (last) yield { history, sha256: digestOf([history.checkpoint?.hash, last.hash]) };
  }
}

function exportFiles(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`${folder}: is not a folder.`);
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !FILE_MANAGER_LITTER.test(name));
  if (entries.length === 0) {
    throw new UserError(`${folder}: holds no exports. Add some with \`efg receipts export --output FILE\`.`);
  }
  if (entries.length > MAX_FILES) throw new UserError(`${folder}: holds more than the limit of ${MAX_FILES} files.`);
  const paths = entries.map((entry) => checkedPath(folder, entry)).sort();
  if (sum(paths.map((path) => statSync(path).size)) > MAX_TOTAL_BYTES) {
    throw new UserError(`${folder}: holds more than the limit of ${formatSize(MAX_TOTAL_BYTES)} in all.`);
  }
  return paths;
}

function checkedPath(folder: string, entry: Dirent): string {
  const path = join(folder, entry.name);
  if (entry.isSymbolicLink()) throw new UserError(`${path}: is a symbolic link. Put a copy of the export there.`);
  if (entry.isFile() && /\.json$/i.test(entry.name)) return path;
  throw new UserError(`${path}: is not a JSON file. The folder must hold only receipt exports, named *.json.`);
}

function objectionTo(history: History): string | undefined {
  if (history.receipts.length === 0) return "is empty: it holds no receipts. Remove it.";
  const modes = Object.keys(sessionTotals(history).modes);
  if (modes.length > 1) return `has mixed modes (${modes.join(", ")}), and a pilot's session must keep one. Remove it.`;
  for (const receipt of history.receipts) {
    const contradiction = CONTRADICTIONS.find(([, holds]) => holds(receipt))?.[0];
    if (contradiction) return `record ${receipt.seq} is inconsistent: ${contradiction}.`;
  }
  return history.fault && `${describeFault(history.fault)} Export the session again, or remove the file.`;
}

const SHADOW_PREFIX = "shadow_would_";

/** What no receipt of the guard's says. Anyone can recompute a chain, so a whole one does not rule these out. */
const CONTRADICTIONS: [string, (receipt: Receipt) => boolean][] = [
  [
    "its contract's status does not match the contract's reference and version",
    ({ contract: { status, ref, version } }) =>
      status === "bound" ? ref === undefined || version === undefined : ref !== undefined || version !== undefined,
  ],
  [
    "it cites a rule, but no contract was bound",
    ({ contract, rule_ids = [] }) => contract.status === "unbound" && rule_ids.length > 0,
  ],
  [
    `its "would" does not match its ${SHADOW_PREFIX}* reason`,
    ({ would, reasons = [] }) =>
      reasons.filter((reason) => reason.startsWith(SHADOW_PREFIX)).join() !== (would ? SHADOW_PREFIX + would : ""),
  ],
  ['it has "would" outside shadow mode', ({ would, mode }) => would !== undefined && mode !== "shadow"],
  [
    "a would-block or would-ask must have the decision remind",
    ({ would, decision }) => (would === "block" || would === "ask") && decision !== "remind",
  ],
  [
    "it enforces a decision in shadow mode",
    ({ mode, decision = "continue" }) => mode === "shadow" && decision !== "continue" && decision !== "remind",
  ],
];
