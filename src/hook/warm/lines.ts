// Splits a stream into lines, each within the limit on an event's size.
import type { Readable } from "node:stream";
import { type EventText, eventCollector } from "../event-text.ts";

const NEWLINE = 0x0a;

export function readLines(stream: Readable, onLine: (line: EventText) => void): void {
  const collector = eventCollector();
  stream.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      collector.add(chunk.subarray(start, end));
      onLine(collector.take());
      start = end + 1;
    }
    collector.add(chunk.subarray(start));
  });
}
