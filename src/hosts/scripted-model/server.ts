// A loopback server that stands in for a model vendor, so that a real host can run for free.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { json } from "node:stream/consumers";
import { messageOf } from "../../formats/user-error.ts";
import type { Dialect, ModelRequest } from "./dialect.ts";
import { type LiveStep, Player } from "./player.ts";

interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
  /** Drops what is left of the script, and follows this one. */
  play(steps: LiveStep[]): void;
  close(): void;
}

/** Listens on a free loopback port, or on `socket`, which may belong to another network namespace. */
export async function startScriptedModel(dialect: Dialect, steps: LiveStep[], socket?: Server): Promise<ScriptedModel> {
  let player = new Player(dialect, steps);
  const requests: ModelRequest[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.url?.split("?")[0] !== dialect.endpoint) return refuse(response, 404, "Not scripted.");
    const at = performance.now();
    const body = await json(incoming);
    const request = { at, headers: incoming.headers, body, ...dialect.read(body, incoming.headers) };
    requests.push(request);
    const reply = await player.replyTo(request);
    if (reply.kind === "failure") return refuse(response, reply.status, reply.message);
    const events = dialect.events(reply, request);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(serverSent).join(""));
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => refuse(response, 400, `Scripted model: ${messageOf(error)}`));
  });
  await once(server.listen(socket ?? { host: "127.0.0.1", port: 0 }), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    play(next) {
      player = new Player(dialect, next);
    },
    close: () => server.close().closeAllConnections(),
  };
}

function serverSent(event: ReturnType<Dialect["events"]>[number]): string {
  return event === "[DONE]" ? `data: ${event}\n\n` : `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  // Left to itself, a host would ask again for minutes.
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" });
  response.end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } }));
}
