import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { seeAnswer, send } from "./harness/chat.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { Daemon } from "./harness/process.ts";

const SERVER = join(import.meta.dirname, "harness/oauth-mcp-server.mjs");
const BROWSER = join(import.meta.dirname, "../../crates/cli/tests/peers/setup/browser.mjs");
/** Longer than an access token lasts. */
const EXPIRY_MS = 4100;

async function withServer(body: (url: string) => Promise<void>): Promise<void> {
  const server = await Daemon.start("node", [SERVER], { stdio: ["ignore", "pipe", "pipe"] });
  try {
    let output = "";
    server.child.stdout?.on("data", (data: Buffer) => (output += data.toString()));
    await body(await until("the MCP server", () => /^server (.+)\n/m.exec(output)?.[1]));
  } finally {
    await server.stop();
  }
}

async function inBrowser(app: App, visit: number): Promise<void> {
  const page = await until("the browser", async () => (await app.desktop.openedUrls())[visit]);
  const env = { PATH: process.env.PATH, SIGN_IN_AS: "buyer" };
  await promisify(execFile)("node", [BROWSER, page], { env });
}

function callFromTerminal(app: App, tool: string): Promise<string> {
  app.model.script({ call: `mcp__shop__${tool}`, arguments: {} }, { text: "Done." });
  return app.cli("ask", "go", "--allow", `mcp__shop__${tool}`);
}

windowTest("an SDK server behind an OAuth provider is signed in to, and used", {}, (app) =>
  withServer(async (url) => {
    const { desktop } = app;
    await desktop.startKeyring();
    await app.launch();
    const { page } = app;
    await page.click("Settings");
    await page.click("Tools and limits");
    await page.click("Add a server…");
    await page.click("URL");
    await page.fill("Name", "shop");
    await page.fill("Address", url);
    await page.click("The server gave me a client ID");
    await app.screenshot("mcp-remote");
    await page.click("Add");
    await page.click("Use shop");
    await page.see("It needs you to sign in.");
    await page.assertAccessible();
    await app.screenshot("mcp-signed-out");
    await page.click("Sign in");
    await until("the browser", async () => (await desktop.openedUrls())[0]);
    await page.click("Cancel");
    await page.click("Sign in");
    await inBrowser(app, 1);
    await page.see("Ready", "li");
    await assert.rejects(desktop.run("grep", "-r", "refresh_token", "library"), { code: 1 });

    await sleep(EXPIRY_MS);
    await page.click("Chat");
    const answer = { text: "There is sencha.", thought: "The list has one leaf." };
    app.model.script({ call: "mcp__shop__stock", arguments: {} }, answer);
    await send(page, "What is in stock?");
    await page.click("Allow once");
    await seeAnswer(page, "There is sencha.");
    assert.match(app.model.prompts.at(-1) ?? "", /for buyer.*sencha/);
    assert.notEqual(await (await fetch(new URL("/refreshes", url))).json(), 0);
    await page.find('img[alt="Picture from mcp__shop__stock"]');
    await page.seeNo("one leaf");
    await page.click("Reasoning");
    await page.see("The list has one leaf.");
    await page.assertAccessible();
    await app.screenshot("reasoning-and-picture");

    await sleep(EXPIRY_MS);
    const lists = await Promise.all([1, 2, 3].map(() => app.cli("mcp-server")));
    for (const list of lists) assert.match(list, /shop \(ready\)/);

    await fetch(new URL("/revoke", url));
    app.model.script({ call: "mcp__shop__stock", arguments: {} }, { text: "It would not say." });
    await send(page, "And now?");
    await page.click("Allow once");
    await seeAnswer(page, "It would not say.");
    await page.seeNo("is unknown");
    await page.click("Settings");
    await page.click("Sign in");
    await inBrowser(app, 2);
    await page.see("Ready", "li");
    await page.click("Actions for shop");
    await page.click("Sign out");
    await page.see("Signed out", "li");
  }),
);

windowTest("a registered client signs in from a terminal, and again for more scopes", {}, (app) =>
  withServer(async (url) => {
    await app.desktop.startKeyring();
    const client = ["--client-id", "registered", "--client-secret", "its-own-secret"];
    await app.cli("mcp-server", "add", "shop", "--url", url, ...client);
    await assert.rejects(app.cli("mcp-server", "on", "shop"), {
      stdout: /mcp-server sign-in shop/,
    });
    const signIn = (visit: number) =>
      Promise.all([app.cli("mcp-server", "sign-in", "shop"), inBrowser(app, visit)]);

    await signIn(0);
    await sleep(EXPIRY_MS);
    await callFromTerminal(app, "order");
    assert.match(app.model.prompts.at(-1) ?? "", /needs more permission/);
    await signIn(1);
    await callFromTerminal(app, "order");
    assert.match(app.model.prompts.at(-1) ?? "", /Ordered/);
  }),
);

windowTest("other agents' servers are offered, and found on the shell's PATH", {}, async (app) => {
  const { home } = app.desktop;
  const server = join(import.meta.dirname, "../../crates/testkit/mcp-server.mjs");
  const mcpServers = {
    notes: { command: "our-npx" },
    tracker: { url: "https://tracker.example/mcp" },
    search: { command: "search", env: { KEY: "${input:key}" } },
  };
  await Promise.all([".cursor", "tools"].map((folder) => mkdir(join(home, folder))));
  await writeFile(join(home, ".cursor/mcp.json"), JSON.stringify({ mcpServers }));
  await writeFile(join(home, "tools/our-npx"), `#!/bin/sh\nexec node '${server}'`, { mode: 0o755 });
  await writeFile(join(home, ".profile"), "PATH=$HOME/tools:$PATH\n");
  await app.launch({ dark: true });
  const { page } = app;
  await page.click("Settings");
  await page.click("Tools and limits");
  await page.see("You have 2 more servers in Cursor.");
  await page.click("Choose servers…");
  await page.press(await page.find("li:nth-child(2) input[type=checkbox]"));
  await page.assertAccessible();
  await app.screenshot("mcp-found");
  await page.click("Add 1 server");
  await page.click("Use notes");
  await page.see("Ready", "li");
  await page.see("You have 1 more server in Cursor.");
  await page.press(await page.field("Tokens per day"));
  await app.screenshot("limits");
});
