// A warm guard that the benchmark calls directly, in the host's place.
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { HOOK } from "./workload.ts";

/** Claude Code sends every field as text. */
const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

export function warmGuard(host: string, home: string, PATH = process.env.PATH) {
  const env = { PATH, HOME: home };
  const server = spawn(process.execPath, [HOOK, "--warm", host], { env, stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  return {
    send(event: object) {
      const fields = Object.entries(event).map(([name, value]) => [name, host === "claude" ? asText(value) : value]);
      const params = { arguments: Object.fromEntries(fields) };
      server.stdin.write(`${JSON.stringify({ id: 1, method: "tools/call", params })}\n`);
      return replies.next();
    },
    megabytes: () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024),
    end: () => server.stdin.end(),
  };
}
