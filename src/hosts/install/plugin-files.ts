// Prepares the files of a built plugin: its code cache, and its bundles stored plain, compressed or elsewhere.
import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { COMPRESSED, ELSEWHERE, GUARD, readBundle, SAVE_CACHE, storedAt, TOOLS } from "../../bundles.ts";
import { sha256 } from "../../formats/sha256.ts";
import { GUARD_FOLDER } from "../../workspace/settings.ts";
import { writeNewContract } from "../../workspace/write-contract.ts";

const COMMAND = `cd "$HOME" && for f in a b; do grep -n "x" $f | head -5 >out 2>&1; done; sed -n 1p a; cat a; ls; echo
git add . && git commit -m "$(cat <<'EOF'\nFix\nEOF\n)"; find . -name '*.a'`;
const CALL = { tool_name: "Bash", tool_input: { command: COMMAND }, tool_use_id: "1", tool_response: "" };

const EVENTS = [
  ["codex", { hook_event_name: "PreToolUse", ...CALL }],
  ["copilot", { hook_event_name: "PreToolUse", ...CALL }],
  ["claude", { hook_event_name: "PostToolUse", ...CALL }],
] as const;

/** Has the hook answer a few typical events and each command start, so that this Node caches their code. */
export function fillCodeCaches(pluginFolder: string): void {
  const home = mkdtempSync(join(tmpdir(), "efg-cache-"));
  try {
    for (const { cache } of [GUARD, TOOLS]) rmSync(join(pluginFolder, "lib", cache), { force: true });
    writeNewContract(join(home, GUARD_FOLDER, "contract.json"), { preset: ["careful"] });
    const run = (flags: string[], host: string, event: object) =>
      execFileSync(process.execPath, [join(pluginFolder, "hooks", "hook.cjs"), ...flags, host], {
        input: JSON.stringify({ session_id: "sample", cwd: home, ...event }),
        env: { HOME: home, EFG_MODE: "balanced" },
      });
    // A session's first event also checks the contract, and that code would only swell the cache.
    run([], "claude", { hook_event_name: "SessionStart" });
    for (const [host, event] of EVENTS) run([SAVE_CACHE], host, event);
    execFileSync(process.execPath, [join(pluginFolder, "bin", "efg.mjs"), SAVE_CACHE], { env: { HOME: home } });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** Higher ones slow every install, and gain a few percent. */
const QUALITY = 6;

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

/** Its new name tells its content, so that no older copy of the plugin loads a newer bundle. */
export function moveOut(path: string, folder: string): void {
  const stored = storedAt(path);
  const place = join(folder, sha256(readFileSync(stored)) + extname(stored));
  mkdirSync(folder, { recursive: true });
  renameSync(stored, place);
  writeFileSync(path + ELSEWHERE, place);
}

/** For a bundle that is stored compressed. */
export function moveBack(path: string): void {
  if (!existsSync(path + ELSEWHERE)) return;
  copyFileSync(storedAt(path), path + COMPRESSED);
  rmSync(path + ELSEWHERE);
}
