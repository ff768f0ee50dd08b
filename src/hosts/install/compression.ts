// Stores a bundle of the plugin compressed or plain. src/bundles.ts reads either.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { COMPRESSED, readBundle } from "../../bundles.ts";

/** Higher ones take seconds, and gain little. */
const QUALITY = 9;

export function compress(path: string): void {
  const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY };
  writeFileSync(path + COMPRESSED, brotliCompressSync(readBundle(path), { params }));
  rmSync(path);
}

export function decompress(path: string): void {
  if (!existsSync(path + COMPRESSED)) return;
  writeFileSync(path, readBundle(path));
  rmSync(path + COMPRESSED);
}
