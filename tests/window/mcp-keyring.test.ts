import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { windowTest } from "./harness/index.ts";

const SERVER = join(import.meta.dirname, "../../crates/testkit/mcp-server.mjs");

windowTest("an MCP server's variables are kept in the keyring, and erased", {}, async (app) => {
  const { desktop } = app;
  const entries = () =>
    desktop.run(
      "dbus-send",
      "--print-reply",
      "--dest=org.freedesktop.secrets",
      "/org/freedesktop/secrets",
      "org.freedesktop.Secret.Service.SearchItems",
      "dict:string:string:service,playbooks-mcp",
    );
  await desktop.startKeyring();

  const command = ["sh", "-c", 'printf %s "$API_TOKEN" > seen; exec node "$0"', SERVER];
  await app.cli("mcp-server", "add", "test", "--env", "API_TOKEN=hidden-token", "--", ...command);
  assert.match(await entries(), /object path/);
  assert.match(await app.cli("mcp-server", "on", "test"), /mcp__test__echo/);
  assert.equal(await readFile(join(desktop.home, "seen"), "utf8"), "hidden-token");
  await assert.rejects(desktop.run("grep", "-r", "hidden-token", "library"), { code: 1 });

  await app.cli("mcp-server", "remove", "test");
  assert.doesNotMatch(await entries(), /object path/);
});
