// Shows a judge the files that a candidate left, beside its answer.
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { KIB } from "../../workspace/user-files.ts";
import { TELLTALES } from "../workspace/blind-copy.ts";

const MAX_TEXT_BYTES = 256 * KIB;
const MAX_FILES = 200;

/** Text files come whole while they fit, smallest first and hidden folders last. The rest come as a name and a size. */
export function withFiles(answer: string, workspace: string): string {
  const files = filesBelow(workspace, "").map((path) => ({ path, size: statSync(join(workspace, path)).size }));
  const rank = ({ path }: { path: string }) => Number(/(?:^|\/)\.[^/]*\//.test(path));
  let room = MAX_TEXT_BYTES;
  const shown = files
    .sort((a, b) => rank(a) - rank(b) || a.size - b.size)
    .slice(0, MAX_FILES)
    .map(({ path, size }) => {
      const content = size <= room ? readFileSync(join(workspace, path)) : undefined;
      if (content === undefined || !isUtf8(content)) return `--- File ${path} (${size} bytes, not shown)`;
      room -= size;
      return `--- File ${path}\n${content}`;
    });
  const rest = files.length > MAX_FILES ? [`--- ${files.length - MAX_FILES} more files are not shown`] : [];
  return [answer, ...shown, ...rest].join("\n\n");
}

/** Links are left out, since they can lead anywhere; so are folders that would tell the judge the condition. */
function filesBelow(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return [path];
    return entry.isDirectory() && ![...TELLTALES, "node_modules"].includes(entry.name) ? filesBelow(root, path) : [];
  });
}
