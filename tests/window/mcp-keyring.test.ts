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

windowTest("a token that the library holds moves to the keyring", {}, async (app) => {
  const { desktop } = app;
  const token = "Xk29vLq81mZp";
  await desktop.startKeyring();
  const command = ["sh", "-c", 'printf %s "$1" > seen; exec node "$0"', SERVER, "stand-in"];
  await app.cli("mcp-server", "add", "test", "--", ...command);
  const sql = `UPDATE settings SET value = replace(value, 'stand-in', '${token}')`;
  const run = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  await desktop.run("python3", "-c", run, "library/library.db", sql);
  await desktop.run("grep", "-r", token, "library");

  assert.doesNotMatch(await app.cli("mcp-server"), new RegExp(token));
  await assert.rejects(desktop.run("grep", "-r", token, "library"), { code: 1 });
  assert.match(await app.cli("mcp-server", "on", "test"), /mcp__test__echo/);
  assert.equal(await readFile(join(desktop.home, "seen"), "utf8"), token);
});
