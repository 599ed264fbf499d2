// Makes the calls on stdin with version 1 or 2 of the official TypeScript client, at a URL or over a binary's stdio.
import { json } from "node:stream/consumers";

const [version, target] = process.argv.slice(2);
const modules =
  version === "1"
    ? ["sdk/client/index.js", "sdk/client/streamableHttp.js", "sdk/client/stdio.js"]
    : ["client", "client/stdio"];
const loaded = await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)));
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign({}, ...loaded);

const client = new Client({ name: "interop", version: "1" });
await client.connect(
  target.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(target))
    : new StdioClientTransport({ command: target, args: ["stdio"] }),
);
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const call of await json(process.stdin)) results.push(await client.callTool(call));
await client.close();
console.log(JSON.stringify({ tools, results }));
