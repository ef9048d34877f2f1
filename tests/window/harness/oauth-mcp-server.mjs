// A server made with the MCP SDK, behind a real oidc-provider, both on free ports of loopback.
// It prints its address. Access tokens last four seconds, and each refresh token works once.
// GET /refreshes counts the refreshes so far, and GET /revoke ends every sign-in.

import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import Provider, { errors } from "oidc-provider";

const PICTURE = readFileSync(new URL("../../../icons/128x128.png", import.meta.url));

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const [app, authority] = [createMcpExpressApp(), createServer()];
const [origin, issuer] = [await listen(createServer(app)), await listen(authority)];
const resource = `${origin}/mcp`;
const resourceMetadataUrl = `${origin}/.well-known/oauth-protected-resource/mcp`;

const confidential = {
  client_id: "registered",
  client_secret: "its-own-secret",
  application_type: "native",
  grant_types: ["authorization_code", "refresh_token"],
  redirect_uris: ["http://127.0.0.1/callback"],
};
const provider = new Provider(issuer, {
  clients: [confidential],
  scopes: ["openid", "offline_access", "stock", "orders"],
  pkce: { required: () => true },
  rotateRefreshToken: true,
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo(_, wanted) {
        if (wanted !== resource) throw new errors.InvalidTarget();
        return { scope: "stock orders", audience: resource, accessTokenTTL: 4 };
      },
    },
  },
});
authority.on("request", provider.callback());

const grants = new Set();
let refreshes = 0;
provider.on("grant.saved", (grant) => grants.add(grant));
provider.on("refresh_token.consumed", () => refreshes++);
app.get("/refreshes", (_, response) => response.json(refreshes));
app.get("/revoke", async (_, response) => {
  for (const grant of grants) await grant.destroy();
  response.end();
});

app.get(new URL(resourceMetadataUrl).pathname, (_, response) =>
  response.json({ resource, authorization_servers: [issuer], scopes_supported: ["stock"] }),
);

const verifier = {
  async verifyAccessToken(token) {
    const found = await provider.AccessToken.find(token);
    if (found?.aud !== resource || !(await provider.Grant.find(found.grantId))) {
      throw new InvalidTokenError("The token is not valid");
    }
    const { clientId, exp: expiresAt, accountId } = found;
    return { token, clientId, expiresAt, scopes: [...found.scopes], extra: { accountId } };
  },
};

function guard(request, response, next) {
  const requiredScopes = [request.body?.params?.name === "order" ? "orders" : "stock"];
  return requireBearerAuth({ verifier, resourceMetadataUrl, requiredScopes })(
    request,
    response,
    next,
  );
}

app.post("/mcp", guard, async (request, response) => {
  const server = new McpServer({ name: "shop", version: "1" });
  server.registerTool("stock", { description: "What is in stock." }, ({ authInfo }) => ({
    content: [
      { type: "text", text: `One item, for ${authInfo.extra.accountId}.` },
      { type: "image", mimeType: "image/png", data: PICTURE.toString("base64") },
    ],
    structuredContent: { items: ["sencha"] },
  }));
  server.registerTool("order", { description: "Orders more." }, () => ({
    content: [{ type: "text", text: "Ordered." }],
  }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request, response, request.body);
});
app.all("/mcp", guard, (_, response) => response.status(405).end());

process.stdout.write(`server ${resource}\n`);
