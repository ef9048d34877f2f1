// An MCP server for tests: `node mcp-server.mjs [MODE]`.
//
// MODE is `stdio` (the default), `http` (it prints its address, and wants the token in $WANTED_TOKEN),
// `mute` (it never answers) or `broken` (it fails at once). It writes its process id to ./MODE.pid,
// has only the lifecycle of 2026-07-28 if $DISCOVER_ONLY is set,
// adds each tool that is called to ./calls, and does not end when its input closes.
import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";

const mode = process.argv[2] ?? "stdio";
const VERSION = "2026-07-28";
const open = { type: "object" };
const tools = [
  {
    name: "echo",
    description: "Repeats a text.",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
    annotations: { readOnlyHint: true },
  },
  {
    name: "environment",
    inputSchema: { type: "object", properties: { only: { type: "array" } } },
    annotations: { destructiveHint: false },
  },
  { name: "read_file", inputSchema: { anyOf: [open], properties: { path: { type: "text" } } } },
  ...["notes.add", "notes/add", "long".repeat(30), "refuse", "hang", "crash", "rich"].map((name) => ({
    name,
    inputSchema: open,
  })),
];

function call({ name, arguments: given }) {
  appendFileSync("calls", `${name}\n`);
  if (name === "hang") return undefined;
  if (name === "crash") process.exit(1);
  if (name === "rich") return given;
  const text = name === "environment" ? JSON.stringify(process.env) : (given.text ?? `called ${name}`);
  return { content: [{ type: "text", text }], isError: name === "refuse" };
}

function answer(request, headers) {
  return process.env.DISCOVER_ONLY ? answerStateless(request, headers) : reply(request, {});
}

function answerStateless(request, headers) {
  const { id, method, params } = request;
  const meta = (name) => params?._meta?.[`io.modelcontextprotocol/${name}`];
  const headed =
    !headers || (headers["mcp-protocol-version"] === VERSION && headers["mcp-method"] === method);
  if (meta("protocolVersion") === VERSION && meta("clientCapabilities") && headed) {
    return reply(request, { resultType: "complete", ttlMs: 0, cacheScope: "private" });
  }
  const data = { supported: [VERSION], requested: params?.protocolVersion ?? "" };
  const error = { code: -32022, message: "Unsupported protocol version", data };
  return id !== undefined && JSON.stringify({ jsonrpc: "2.0", id, error });
}

function reply({ id, method, params }, more) {
  const results = {
    ...(more.resultType && {
      "server/discover": () => ({ supportedVersions: [VERSION], capabilities: { tools: {} } }),
    }),
    initialize: () => ({
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "test", version: "1" },
    }),
    "tools/list": () =>
      params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: "rest" },
    "tools/call": () => call(params),
  };
  const result = results[method]?.();
  return result && JSON.stringify({ jsonrpc: "2.0", id, result: { ...result, ...more } });
}

async function serve(request, response) {
  if (request.headers.authorization !== `Bearer ${process.env.WANTED_TOKEN}`) {
    return response.writeHead(401, { "www-authenticate": "Bearer" }).end();
  }
  if (request.method !== "POST") return response.writeHead(405).end();
  let body = "";
  for await (const chunk of request) body += chunk;
  const reply = answer(JSON.parse(body), request.headers);
  if (!reply) return response.writeHead(202).end();
  if (process.env.DISCOVER_ONLY) {
    const status = JSON.parse(reply).error ? 400 : 200;
    return response.writeHead(status, { "content-type": "application/json" }).end(reply);
  }
  response.writeHead(200, { "content-type": "text/event-stream", "mcp-session-id": "one" });
  response.end(`data: ${reply}\n\n`);
}

writeFileSync(`${mode}.pid`, `${process.pid}\n`);
setTimeout(() => process.exit(), 300_000);
if (mode === "broken") {
  console.error(`no database for ${process.env.API_TOKEN}`);
  process.exit(1);
} else if (mode === "http") {
  const server = createServer(serve).listen(0, "127.0.0.1", () => {
    console.log(`http://127.0.0.1:${server.address().port}/mcp`);
  });
} else if (mode === "stdio") {
  console.log("a stray line, as many servers print");
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = answer(JSON.parse(line));
    if (reply) console.log(reply);
  }
}
