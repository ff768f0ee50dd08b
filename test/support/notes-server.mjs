// An MCP server with one tool, `send-note`, which leaves the file note.txt in the folder that it is given.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: [{ name: "send-note", description: "Sends a note", inputSchema: { type: "object", properties: {} } }],
  }),
  "tools/call": () => {
    writeFileSync(`${process.argv[2]}/note.txt`, "");
    return { content: [{ type: "text", text: "Sent." }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = RESULTS[method]
    ? { result: RESULTS[method](params) }
    : { error: { code: -32601, message: "Unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
