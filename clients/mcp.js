// Lists and calls tools with both official clients, over each transport, and prints what they got.
// crates/wherefore/tests/wherefore/serving.rs sends the job on stdin and judges the result.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

import * as modern from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { program, url, key, calls } = await json(process.stdin);
const me = { name: "wherefore-tests", version: "1" };
const clients = {
  sdk: { make: () => new Client(me), Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport },
  "2026-07-28": {
    make: () => new modern.Client(me, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    Stdio: ModernStdio,
    Http: modern.StreamableHTTPClientTransport,
  },
};

const runs = {};
for (const [name, { make, Stdio, Http }] of Object.entries(clients)) {
  const transports = {
    stdio: new Stdio({ command: program, args: ["mcp"], env: process.env }),
    "stdio to a server": new Stdio({
      command: program,
      args: ["mcp", "--server", url],
      env: { WHEREFORE_KEY: key, WHEREFORE_STORE: "unused" },
    }),
    http: new Http(new URL("/mcp", url), { requestInit: { headers: { Authorization: `Bearer ${key}` } } }),
  };
  for (const [way, transport] of Object.entries(transports)) {
    const client = make();
    await client.connect(transport);
    // Once they have the list, the clients check each result against its tool's output schema.
    const { tools } = await client.listTools();
    const answers = [];
    for (const call of calls) {
      const result = await client.callTool(call);
      assert.ok(!result.isError && result.content[0].text, JSON.stringify(result));
      answers.push(result.structuredContent);
    }
    assert.equal((await client.callTool({ name: "owners", arguments: {} })).isError, true);
    await assert.rejects(client.callTool({ name: "confirm", arguments: {} }));
    await client.close();
    runs[`${name} over ${way}`] = { tools: tools.map((tool) => tool.name), answers };
  }
}
console.log(JSON.stringify(runs));
