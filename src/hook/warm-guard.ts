// The guard as a process that stays loaded for a session: an MCP server whose one tool only hooks can call.
import manifest from "../../package.json" with { type: "json" };
import type { Host, Reply } from "../hosts/host.ts";
import { asPayload, isOlder, type Payload, revived, textIn } from "../hosts/payload.ts";
import { joinRoster } from "../hosts/roster.ts";
import type { Settings } from "../workspace/settings.ts";
import { keepCodeSmall, keepHeapSmall } from "../workspace/v8-settings.ts";
import { EVENT_TOO_LARGE, type EventText, eventCollector, salvage } from "./event-text.ts";
import { answerFailure } from "./failure.ts";
import { answerPayload } from "./hook.ts";

const METHOD_NOT_FOUND = { code: -32601, message: "Method not found" };

export function runWarmGuard(host: Host, settings: Settings): void {
  const { warm } = host;
  const folder = host.files(settings.env, settings.home).roster;
  if (warm === undefined || folder === undefined) throw new Error(`${host.title} keeps no warm guard.`);
  // Agents clean up with `pkill node`, which matches by this name.
  process.title = "efg-guard";
  // Our parent is not the host when `node` is a shim that forks.
  const roster = joinRoster(folder, Number(settings.env.EFG_HOST_PID) || process.ppid);
  keepHeapSmall();
  keepCodeSmall();
  const leave = () => {
    roster.leave();
    process.exit();
  };

  const answerCall = (params: Payload): Reply => {
    const payload = warm.readCall(params);
    roster.serve(textIn(payload, "session_id") ?? "");
    const hasStandby = warm.hasResultStandby || host.events[String(payload.hook_event_name)] === "before_tool";
    return hasStandby && !roster.isOnDuty() ? {} : answerPayload(host, payload, settings);
  };
  const answerLine = ({ text: line, isWhole }: EventText) => {
    if (!isWhole) {
      const id = /"id":(\d+)/.exec(line.slice(0, 100))?.[1] ?? /"id":(\d+)\}\s*$/.exec(line.slice(-100))?.[1];
      return send(Number(id), toolResult(answerFailure(host, salvage(line), EVENT_TOO_LARGE, settings)));
    }
    const { id, method, ...request } = asPayload(revived(line));
    if (id === undefined) return;
    const params = asPayload(request.params);
    const version = method === "initialize" && textIn(asPayload(params.clientInfo), "version");
    // On the roster, a guard that is never called would keep the standby hook from answering.
    if (version && isOlder(version, warm.since)) roster.leave();
    send(id, method === "tools/call" ? toolResult(answerCall(params)) : handshake(method, params));
  };

  readLines(answerLine);
  process.stdin.on("end", leave);
  // Claude Code ends its one server with SIGINT. Codex's SIGTERM cannot be told from an agent's, so the entry stays.
  process.on("SIGINT", leave);
}

/** Each line is held to the limit on an event's size. */
function readLines(onLine: (line: EventText) => void): void {
  const collector = eventCollector();
  process.stdin.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end !== -1; end = chunk.indexOf("\n", start)) {
      collector.add(chunk.subarray(start, end));
      onLine(collector.take());
      start = end + 1;
    }
    collector.add(chunk.subarray(start));
  });
}

function handshake(method: unknown, { protocolVersion }: Payload): object {
  const serverInfo = { name: manifest.name, version: manifest.version };
  if (method === "initialize") return { result: { protocolVersion, capabilities: { tools: {} }, serverInfo } };
  // Hooks can call a tool that is not listed; the model cannot.
  if (method === "tools/list") return { result: { tools: [] } };
  return method === "ping" ? { result: {} } : { error: METHOD_NOT_FOUND };
}

function toolResult({ json = {} }: Reply): object {
  return { result: { content: [{ type: "text", text: JSON.stringify(json) }] } };
}

function send(id: unknown, body: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...body })}\n`);
}
