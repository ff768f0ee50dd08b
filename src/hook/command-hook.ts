// The guard as a command: one event on standard input, the host's reply on standard output.
import { readSync, writeSync } from "node:fs";
import { parseJson } from "../formats/json-text.ts";
import { messageOf } from "../formats/user-error.ts";
import type { Host, Reply } from "../hosts/host.ts";
import { asPayload } from "../hosts/payload.ts";
import { conversationOf, unguardedNotice, unguardedProgram, unguardedReply } from "../hosts/unguarded.ts";
import type { Settings } from "../workspace/settings.ts";
import { KIB } from "../workspace/user-files.ts";
import { compilePatternsPlainly } from "../workspace/v8-settings.ts";
import { EVENT_TOO_LARGE, type EventText, eventCollector, salvage } from "./event-text.ts";
import { answerFailure, tellOnce } from "./failure.ts";
import { answerPayload } from "./hook.ts";

export function runCommandHook(host: Host, settings: Settings): void {
  const { before, json, stderr } = answerInput(host, settings);
  for (const line of [before, json]) if (line !== undefined) writeAll(1, `${JSON.stringify(line)}\n`);
  if (stderr === undefined) return;
  writeAll(2, `${stderr}\n`);
  process.exitCode = 2;
}

function answerInput(host: Host, settings: Settings): Reply {
  const { text, isWhole } = readInput();
  if (!isWhole) return answerFailure(host, salvage(text), EVENT_TOO_LARGE, settings);
  try {
    const payload = asPayload(parseJson(text, "the event"));
    const kind = host.events[String(payload.hook_event_name)];
    if (kind === "prompt" || kind === "stop") compilePatternsPlainly();
    const program = unguardedProgram(payload, settings.env);
    if (program === undefined) return answerPayload(host, payload, settings);
    return unguardedReply(tellOnce(conversationOf(payload), "unguarded", unguardedNotice(program), settings).toUser);
  } catch (error) {
    return answerFailure(host, salvage(text), messageOf(error), settings);
  }
}

// Streams would add several milliseconds to every tool call.
function readInput(): EventText {
  const collector = eventCollector();
  const buffer = Buffer.allocUnsafe(64 * KIB);
  // Input past the limit is still drained, or the host's write would fail.
  for (let length = 1; length > 0; ) {
    length = whenReady(() => readSync(0, buffer));
    collector.add(Buffer.from(buffer.subarray(0, length)));
  }
  return collector.take();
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
