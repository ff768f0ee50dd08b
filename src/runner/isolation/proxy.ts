// The only way out of the sandbox: an HTTP proxy, on a socket file, that lets through the hosts granted to a case.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import type { CommandLimits } from "../../hosts/headless/headless-host.ts";

const LOOPBACK = ["localhost", "127.0.0.1"];

/**
 * Runs inside the sandbox:
 * offers the socket file on a loopback port, which is all that programs know, then runs the command.
 */
const RELAY = `const net = require("net"), [socket, program, ...args] = process.argv.slice(1);
const server = net.createServer((near) => require("stream").pipeline(near, net.connect(socket), near, () => {}));
server.listen(0, "127.0.0.1", () => {
  const env = { ...process.env, NODE_USE_ENV_PROXY: "1" }, url = "http://127.0.0.1:" + server.address().port;
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"]) env[name] = url;
  require("child_process").spawn(program, args, { env, stdio: "inherit" })
    .on("exit", (code) => process.exit(code ?? 137));
});`;

/** The limits and command line with which a command reaches the proxy, if it has been granted any host. */
export function throughProxy(limits: CommandLimits, argv: string[]): [CommandLimits, string[]] {
  const { network, readOnlyRoots } = limits;
  if (network === undefined) return [limits, argv];
  // A command's own servers stay within reach, unless the name has been granted to mean this machine.
  const direct = LOOPBACK.filter((name) => !network.hosts.includes(name)).join(",");
  const relay = ["/usr/bin/env", `NO_PROXY=${direct}`, `no_proxy=${direct}`, process.execPath, "-e", RELAY, "--"];
  return [
    { ...limits, readOnlyRoots: [...readOnlyRoots, process.execPath, network.socket] },
    [...relay, network.socket, ...argv],
  ];
}

/** Gives the function that stops it. */
export async function startProxy({ hosts, socket }: NonNullable<CommandLimits["network"]>): Promise<() => void> {
  const grantedTarget = (address: string) => {
    const url = URL.parse(address);
    const fits = (host: string) =>
      host.startsWith("*.") ? url?.hostname.endsWith(host.slice(1)) : url?.hostname === host;
    return url?.protocol === "http:" && hosts.some(fits) ? url : undefined;
  };
  const server = createServer((incoming, response) => {
    const url = grantedTarget(incoming.url ?? "");
    if (url === undefined) return void response.writeHead(403).end("This host is not granted to the case.\n");
    const headers = { ...incoming.headers, host: url.host };
    const outgoing = request(url, { method: incoming.method, headers, agent: false }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {});
    });
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  });
  const open = new Set<Duplex>();
  server.on("connection", (near: Socket) => open.add(near.on("error", () => {}).on("close", () => open.delete(near))));
  server.on("connect", (incoming, near, head) => {
    const url = grantedTarget(`http://${incoming.url}`);
    if (url === undefined) return void near.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const far = connect(Number(url.port || 80), url.hostname, () => near.write("HTTP/1.1 200 OK\r\n\r\n"));
    far.write(head);
    pipeline(near, far, near, () => {});
  });
  await once(server.listen(socket), "listening");
  return () => {
    server.close();
    for (const near of open) near.destroy();
  };
}
