import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join, resolve } from "node:path";
import { listen } from "./process.ts";

const TOY_MODELS = resolve(import.meta.dirname, "../../../crates/testkit/toy-models");

/** A model hub on loopback. It refuses every model but SmolLM2 and all-MiniLM, for which it serves toys. */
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
    const folder = join(TOY_MODELS, path.includes("all-MiniLM") ? "bert" : "llama");
    const name = /(?:SmolLM2|all-MiniLM)[^/]*\/resolve\/\w+\/([\w.-]+)$/.exec(path)?.[1];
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
