import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { choose } from "./harness/files.ts";
import { until, windowTest } from "./harness/index.ts";
import { launch, seeList, show } from "./harness/library.ts";
import { McpClient } from "./harness/mcp-client.ts";
import { TeamServer } from "./harness/team-server.ts";

const DIALOG = "[role=dialog]";

windowTest("a mirror is switched on, gives an edit back, and is switched off", {}, async (app) => {
  const inHome = (path) => join(app.desktop.home, path);
  const team = await TeamServer.start(app);
  await team.device("ops", await team.addUser("ops")).release("deploy", "Deploys.", "At !`date`.");
  team.useToken(await team.addUser("support"));
  await app.cli("add", "ops/deploy");
  await app.addPlaybook("tea", "Brews tea.", "Boil.");
  await app.addPlaybook("toast", "Makes toast.", "Butter.");
  await app.writeFile(".claude/skills/toast/SKILL.md", "Mine.");
  await app.writeFile(".codex/config.toml", "");
  for (const file of [".git/HEAD", "src/main.c"]) await app.writeFile(`shop/${file}`, "");
  await app.launch();
  const { page } = app;
  await page.click("Settings");
  await page.click("Other agents");

  await page.click("Connect Codex with MCP");
  await page.see("[mcp_servers.playbooks]", DIALOG);
  await page.assertAccessible();
  await app.screenshot("agents-snippet");
  await page.click("Done");

  await page.click("Keep a copy for Claude Code");
  await page.see("1 playbook from your team will wait", DIALOG);
  await page.click("Start copying");
  await page.see('"toast" was already in this folder');
  const tea = inHome(".claude/skills/tea/SKILL.md");
  await app.writeFile(".claude/skills/tea/SKILL.md", `${await readFile(tea, "utf8")}Pour.\n`);
  await page.find("nav [aria-label^='1 waiting']");
  await page.click("0 of 1 playbook from your team copied to other agents");
  await page.assertAccessible();
  await app.screenshot("agents-mirror");
  await page.click("Review tea");
  await page.see("Pour.", `${DIALOG} .line.added`);
  await page.click("Save to my library");
  await page.seeNo("was edited outside");
  assert.match((await show(app, "tea")).body, /Pour/);

  assert.ok(!existsSync(inHome(".claude/skills/deploy")));
  await page.click("Review ops/deploy");
  await page.see("date", `${DIALOG} dd`);
  await page.assertAccessible();
  await app.screenshot("agents-consent");
  await page.click("Copy to other agents");
  await until("the added playbook", () => existsSync(inHome(".claude/skills/deploy/SKILL.md")));

  await choose(app, "Keep a copy in a folder…", inHome("shop"));
  await page.see("could then read your private playbooks", DIALOG);
  await page.assertAccessible();
  await app.screenshot("agents-checkout");
  await page.click("Start copying");
  await page.see("Left out 2 private playbooks");
  assert.ok(existsSync(inHome("shop/.agents/skills/deploy")));
  assert.ok(!existsSync(inHome("shop/.agents/skills/tea")));

  await page.click("Keep a copy for Claude Code");
  await page.see("Stopped copying");
  assert.ok(!existsSync(tea));
  assert.equal(await readFile(inHome(".claude/skills/toast/SKILL.md"), "utf8"), "Mine.");
});

windowTest("what an MCP client proposes waits as a card", {}, async (app) => {
  await app.addPlaybook("tea", "Brews tea.", "Boil.");
  const client = await McpClient.start(app, "Claude Code");
  // One while the window is closed, and one while it is open.
  await client.call("propose_playbook_edit", { name: "tea", old: "Boil", new: "Simmer" });
  const page = await launch(app, { dark: true });
  await page.find("nav [aria-label^='1 waiting']");
  await client.call("propose_playbook", { name: "toast", description: "Toasts.", body: "Butter." });
  await page.see("2 proposed changes from Claude Code");
  await seeList(page, ["tea"]);

  await page.click("Review");
  await page.see("Simmer.", `${DIALOG} .line.added`);
  await page.assertAccessible();
  await app.screenshot("agents-proposals-dark");
  await page.click("Save");
  await page.seeNo("Save toast?");
  await page.click("Discard");
  await page.seeNo("proposed change");
  await seeList(page, ["tea", "toast"]);
  assert.match((await show(app, "tea")).body, /Boil/);
  assert.match(await client.call("load_playbook", { name: "toast" }), /Butter/);
});
