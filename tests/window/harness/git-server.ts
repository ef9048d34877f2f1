import { spawn } from "node:child_process";
import { createServer, type Server } from "node:http";
import { listen } from "./process.ts";

/** Serves the repositories in `root` with git's own `http-backend`, to those who know `user:password`. */
export async function serveGit(root: string, credentials: string): Promise<[string, Server]> {
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(credentials)}`) {
      response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
      return;
    }
    const url = new URL(request.url ?? "", "http://localhost");
    const git = spawn("git", ["http-backend"], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
        REQUEST_METHOD: request.method,
        PATH_INFO: url.pathname,
        QUERY_STRING: url.search.slice(1),
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      },
    });
    request.pipe(git.stdin);
    const chunks: Buffer[] = [];
    git.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
    git.on("close", () => {
      const all = Buffer.concat(chunks);
      const end = all.indexOf("\r\n\r\n");
      const field = (name: string) =>
        new RegExp(`^${name}: (.*)$`, "im").exec(all.subarray(0, end).toString())?.[1];
      response.writeHead(parseInt(field("status") ?? "200"), {
        "content-type": field("content-type") ?? "text/plain",
      });
      response.end(all.subarray(end + 4));
    });
  });
  return [`http://127.0.0.1:${await listen(server)}`, server];
}
