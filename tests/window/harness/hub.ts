import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join, resolve } from "node:path";
import { listen } from "./process.ts";

const TOY_MODELS = resolve(import.meta.dirname, "../../../crates/testkit/toy-models");

/** The toy that stands in for each model. */
const TOYS = new Map([
  ["HuggingFaceTB/SmolLM3-3B", "smollm3"],
  ["ibm-granite/granite-embedding-small-english-r2", "bert"],
]);

/** A model hub on loopback. It serves the two default models as toys, with no ready GGUF, and refuses the rest. */
export class Hub {
  url = "";
  /** While true, the weights stop half way and the connection stays open. */
  stalls = false;
  readonly requests: { path: string; from: number }[] = [];
  private readonly server = createServer((request, response) => this.serve(request, response));

  static async start(): Promise<Hub> {
    const hub = new Hub();
    hub.url = `http://127.0.0.1:${await listen(hub.server)}`;
    return hub;
  }

  async close(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), "close");
  }

  private serve({ url: path = "", method, headers }: IncomingMessage, response: ServerResponse) {
    const from = Number(/\d+/.exec(headers.range ?? "")?.[0] ?? 0);
    this.requests.push({ path, from });
    const [, repo = "", file] = /^\/(.+)\/resolve\/\w+\/([\w.-]+)$/.exec(path) ?? [];
    const folder = join(TOY_MODELS, TOYS.get(repo) ?? "");
    const name = TOYS.has(repo) ? file : undefined;
    if (name === undefined || !existsSync(join(folder, name))) {
      response.writeHead(name === undefined ? 403 : 404).end();
      return;
    }
    const bytes = readFileSync(join(folder, name));
    response.writeHead(from > 0 ? 206 : 200, {
      "x-repo-commit": "0".repeat(40),
      etag: `"${createHash("sha256").update(bytes).digest("hex")}"`,
      "content-length": bytes.length - from,
      ...(from > 0 && { "content-range": `bytes ${from}-${bytes.length - 1}/${bytes.length}` }),
    });
    if (this.stalls && method === "GET" && name.endsWith(".safetensors")) {
      response.write(bytes.subarray(from, bytes.length / 2));
    } else {
      response.end(bytes.subarray(from));
    }
  }
}
