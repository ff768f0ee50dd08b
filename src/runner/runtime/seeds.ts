// Hashes the folders that a runtime file has copied into each trial.
import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { sha256 } from "../../formats/sha256.ts";
import { formatSize, MIB } from "../../workspace/user-files.ts";
import { digestOf } from "../digest.ts";
import { isWithin } from "../paths.ts";

const MAX_ENTRIES = 16_384;
const MAX_BYTES = 512 * MIB;

export function hashSeed(root: string): string {
  const { files, links } = listSeed(root);
  const hashes = [
    ...files.map((file) => [relative(root, file), sha256(readFileSync(file))]),
    ...links.map((link) => [relative(root, link), `link to ${readlinkSync(link)}`]),
  ];
  return digestOf(Object.fromEntries(hashes));
}

function listSeed(root: string) {
  const [folders, files, links] = [[root], [] as string[], [] as string[]];
  let bytes = 0;
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile()) files.push(path);
      else if (entry.isSymbolicLink() && staysWithin(path, root)) links.push(path);
      else throw new Error(`${path} is not a file, a folder or a relative link within the seed.`);
      bytes += entry.isFile() ? statSync(path).size : 0;
    }
    if (folders.length - 1 + files.length + links.length > MAX_ENTRIES || bytes > MAX_BYTES) {
      throw new Error(`${root} is past a seed's limit of ${MAX_ENTRIES} entries and ${formatSize(MAX_BYTES)}.`);
    }
  }
  return { files, links };
}

function staysWithin(link: string, root: string): boolean {
  const target = readlinkSync(link);
  return !isAbsolute(target) && isWithin(resolve(dirname(link), target), root);
}
