import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./process.ts";

interface Call {
  call: string;
  arguments: Record<string, unknown>;
}

/** One scripted reply to a chat request. */
export type Answer =
  /** Streams the text. With `hold` it then stays open, until it is released or the client leaves. */
  | { text: string; thought?: string; end?: "hold" | "cut" }
  | Call
  | { status: number; message: string };

export interface Recorded {
  path: string;
  authorization: string | undefined;
  body: string;
}

/** An OpenAI-compatible server on loopback that answers by a script and records every request. */
export class ModelServer {
  url = "";
  readonly requests: Recorded[] = [];
  private readonly answers: Answer[] = [];
  private held: ServerResponse | undefined;
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  static async start(): Promise<ModelServer> {
    const model = new ModelServer();
    model.url = `http://127.0.0.1:${await listen(model.server)}`;
    return model;
  }

  /** The bodies of the chat requests: everything that a model was shown. */
  get prompts(): string[] {
    return this.requests.filter(({ path }) => path === CHAT).map(({ body }) => body);
  }

  script(...answers: Answer[]): void {
    this.answers.push(...answers);
  }

  /** Ends the answer that is on hold with `rest`. */
  release(rest: string | Call): void {
    if (!this.held) throw new Error("No answer is on hold");
    if (typeof rest === "string") {
      send(this.held, { content: rest });
      finish(this.held, "stop");
    } else {
      this.call(this.held, rest);
    }
    this.held = undefined;
  }

  async close(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), "close");
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "";
    const { authorization } = request.headers;
    this.requests.push({ path, authorization, body: await text(request) });
    if (path === CHAT) this.answer(response);
    else if (path === "/v1/models") json(response, 200, { data: [{ id: "scripted" }] });
    else json(response, 404, { error: { message: "Not found" } });
  }

  private answer(response: ServerResponse): void {
    const answer = this.answers.shift() ?? { status: 400, message: "The script has run out" };
    if ("status" in answer) {
      json(response, answer.status, { error: { message: answer.message } });
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    if ("call" in answer) {
      this.call(response, answer);
      return;
    }
    if (answer.thought) send(response, { reasoning_content: answer.thought });
    for (const content of answer.text.split(/(?<=\s)/)) send(response, { content });
    if (answer.end === "hold") this.held = response;
    else if (answer.end === "cut") response.write("\n", () => response.destroy());
    else finish(response, "stop");
  }

  private call(response: ServerResponse, answer: Call): void {
    const call = { name: answer.call, arguments: JSON.stringify(answer.arguments) };
    const id = `call_${this.requests.length}`;
    send(response, { tool_calls: [{ index: 0, id, type: "function", function: call }] });
    finish(response, "tool_calls");
  }
}

const CHAT = "/v1/chat/completions";

function json(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function send(response: ServerResponse, delta: object, reason: string | null = null): void {
  const chunk = { model: "scripted", choices: [{ index: 0, delta, finish_reason: reason }] };
  response.write(`data: ${JSON.stringify(chunk)}\n\n`);
}

function finish(response: ServerResponse, reason: string): void {
  send(response, {}, reason);
  response.end("data: [DONE]\n\n");
}
