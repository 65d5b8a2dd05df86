// Asks Grainline through the official TypeScript MCP client, for conformance/test_serve.py.
// Takes a URL, or else a command and its arguments.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "conformance", version: "1" });
await client.connect(
  command.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(command))
    : new StdioClientTransport({ command, args, env: process.env }),
);
const { tools } = await client.listTools();
const impact = await client.callTool({
  name: "impact",
  arguments: { name: "stg_subscriptions.seats", json: true },
});
const wrong = await client.callTool({ name: "describe", arguments: { name: "fct_invoicez" } });
await client.close();
console.log(JSON.stringify({ tools, impact, wrong }));
