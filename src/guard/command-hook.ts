// The guard as a command: one event on standard input, the host's reply on standard output.
import { readSync, writeSync } from "node:fs";
import { parseJson } from "../formats/json-text.ts";
import { messageOf } from "../formats/user-error.ts";
import type { Host, Reply } from "../hosts/host.ts";
import { asPayload, type Payload } from "../hosts/payload.ts";
import type { Settings } from "../workspace/settings.ts";
import { formatSize, KIB, MIB } from "../workspace/user-files.ts";
import { answerFailure } from "./failure.ts";
import { answerPayload } from "./hook.ts";

export const MAX_EVENT_BYTES = 64 * MIB;
export const EVENT_TOO_LARGE = `the event is larger than the limit of ${formatSize(MAX_EVENT_BYTES)}.`;

export async function runCommandHook(host: Host, settings: Settings): Promise<void> {
  const { json, stderr } = await answerInput(host, settings);
  if (json !== undefined) writeAll(1, `${JSON.stringify(json)}\n`);
  if (stderr === undefined) return;
  writeAll(2, `${stderr}\n`);
  process.exitCode = 2;
}

function answerInput(host: Host, settings: Settings): Promise<Reply> | Reply {
  const { bytes, isWhole } = readInput();
  const text = new TextDecoder().decode(bytes);
  if (!isWhole) return answerFailure(host, salvage(text), EVENT_TOO_LARGE, settings);
  try {
    return answerPayload(host, asPayload(parseJson(text, "the event")), settings);
  } catch (error) {
    return answerFailure(host, salvage(text), messageOf(error), settings);
  }
}

/** The fields that say which event this is. Both hosts write them before the tool's input. */
export function salvage(text: string): Payload {
  const fields = text.slice(0, 64 * KIB).matchAll(/"(hook_event_name|session_id|cwd|tool_name)"\s*:\s*"((?:[^"\\]|\\.)*)"/g);
  return Object.fromEntries([...fields].reverse().map(([, name, value = ""]) => [name, value.replace(/\\(.)/g, "$1")]));
}

// Streams would add several milliseconds to every tool call.
function readInput(): { bytes: Buffer; isWhole: boolean } {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(64 * KIB);
  let size = 0;
  // Input past the limit is still drained, or the host's write would fail.
  for (let length = 1; length > 0; size += length) {
    length = whenReady(() => readSync(0, buffer));
    if (size <= MAX_EVENT_BYTES) chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
  const isWhole = size <= MAX_EVENT_BYTES;
  return { bytes: Buffer.concat(isWhole ? chunks : chunks.slice(0, 4)), isWhole };
}

function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) written += whenReady(() => writeSync(descriptor, bytes, written));
}

/** A pipe that its other end made non-blocking fails instead of waiting. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
