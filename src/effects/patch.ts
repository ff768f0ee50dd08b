// The files that a patch changes, in Codex's `apply_patch` format or as a unified diff.
import type { Report } from "./report.ts";
import { UNRESOLVED } from "./unresolved.ts";

// Codex trims a header line, except inside an update, where a leading space marks a line of context.
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/;

export function reportPatch(patch: string, report: Report): void {
  let isInUpdate = false;
  let hasHeader = false;
  for (const line of patch.split("\n")) {
    const header: RegExpExecArray | null = HEADER.exec(isInUpdate ? line.trimEnd() : line.trim());
    if (header === null) continue;
    const [, action, path = ""] = header;
    if (action === "Delete File") report.deletes(path.trim());
    else if (action === "Update File") report.writes(path.trim());
    else report.overwrites(path.trim());
    isInUpdate = action === "Update File" || action === "Move to";
    hasHeader = true;
  }
  if (!hasHeader) report.writes(UNRESOLVED);
}

/** `strip` is the number of leading folders to drop from each name, as in `patch -p1`. */
export function reportDiff(diff: string | undefined, strip: number, report: Report): void {
  const headers = [...(diff ?? "").matchAll(/^--- ([^\t\r\n]+)(?:\t.*)?\r?\n\+\+\+ ([^\t\r\n]+)/gm)];
  const stripped = (name: string) => name.split("/").slice(strip).join("/") || name;
  if (headers.length === 0) report.writes(".", "within");
  for (const [, before = "", after = ""] of headers) {
    if (after === "/dev/null") report.deletes(stripped(before));
    else report.writes(stripped(after));
  }
}
