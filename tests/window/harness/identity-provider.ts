import { generateKeyPairSync, sign } from "node:crypto";
import { createServer } from "node:http";
import { listen } from "./process.ts";

export const CLIENT_ID = "playbooks";

/** Starts an OpenID provider that signs everyone in as `username` at once, and returns its issuer. */
export async function identityProvider(username: string): Promise<string> {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  let nonce: string | null = null;

  function idToken(): string {
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: issuer, aud: CLIENT_ID, sub: "1", iat: now, exp: now + 600, nonce };
    const signed = [{ alg: "RS256" }, { ...claims, preferred_username: username }]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", issuer);
    if (pathname === "/authorize") {
      nonce = searchParams.get("nonce");
      const query = new URLSearchParams({ code: "code", state: searchParams.get("state") ?? "" });
      response.writeHead(302, { location: `${searchParams.get("redirect_uri")}?${query}` }).end();
      return;
    }
    const documents: Record<string, unknown> = {
      "/.well-known/openid-configuration": {
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        jwks_uri: `${issuer}/keys`,
      },
      "/keys": { keys: [publicKey.export({ format: "jwk" })] },
      "/token": { id_token: idToken() },
    };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(documents[pathname]));
  });
  const issuer = `http://127.0.0.1:${await listen(server.unref())}`;
  return issuer;
}
