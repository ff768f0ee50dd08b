// Stores a bundle of the plugin compressed or plain. src/bundles.ts reads either.
import { rmSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import { COMPRESSED, hasBundle, readBundle } from "../../bundles.ts";

/** Higher ones take seconds, and gain little. */
const QUALITY = 9;

export function compress(path: string): void {
  const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY };
  writeFileSync(path + COMPRESSED, brotliCompressSync(readBundle(path), { params }));
  rmSync(path, { force: true });
}

export function decompress(path: string): void {
  if (!hasBundle(path)) return;
  writeFileSync(path, readBundle(path));
  rmSync(path + COMPRESSED, { force: true });
}
