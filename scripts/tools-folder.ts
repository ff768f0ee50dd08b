// Where `npm test` keeps the programs that it had to fetch.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const toolsFolder = join(import.meta.dirname, "..", ".tools");

/** Last, so that the machine's own programs come first. */
export const pathWithTools = [process.env.PATH, join(toolsFolder, "bin")].join(delimiter);

/** Apart from the other tools, so that nothing else runs on it. */
export const node22Folder = `${toolsFolder}-node22`;

/** A Node that DeepSeek Harness runs on: this one if it is new enough, or else the one that was fetched. */
export function dshNode(): string | undefined {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath;
  const fetched = join(node22Folder, "bin", "node");
  return existsSync(fetched) ? fetched : undefined;
}
