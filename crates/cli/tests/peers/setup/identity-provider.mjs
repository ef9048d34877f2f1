// A real oidc-provider on a free port of loopback, with its own development pages for signing in.
// It prints its issuer. The argument is the folder that oidc-provider is installed in.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const { default: Provider } = await import(pathToFileURL(join(process.argv[2], "lib/index.js")).href);
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [
    {
      client_id: "playbooks",
      client_secret: "a secret: with/odd+signs",
      application_type: "native",
      redirect_uris: ["http://127.0.0.1/callback"],
    },
  ],
  pkce: { required: () => true },
  claims: { openid: ["sub"], profile: ["preferred_username"], email: ["email"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, preferred_username: "Support Desk" }) }),
});
server.on("request", provider.callback());
process.stdout.write(`issuer ${issuer}\n`);
