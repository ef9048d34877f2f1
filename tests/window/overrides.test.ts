import assert from "node:assert/strict";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { seeAnswer, send } from "./harness/chat.ts";
import { until, windowTest } from "./harness/index.ts";
import { launch, seeOpen, show, skill } from "./harness/library.ts";
import { TeamServer } from "./harness/team-server.ts";

const PLAN = `playbook: 1
title: Drain a node
inputs: [{name: node, default: worker-1}, {name: zone, default: north}]
steps: [{do: Drain $node in $zone.}]
`;

windowTest("each layer overrides a playbook, and none undoes a lower one's no", {}, async (app) => {
  const server = await TeamServer.start(app);
  const ops = server.device("ops", await server.addUser("ops"));
  const release = async (editable: string) => {
    await app.writeFile("drain/playbook.yaml", `${PLAN}editable: [${editable}]\n`);
    const file = await app.writeFile("drain/SKILL.md", skill("drain", "Drains a node.", "Go."));
    await ops.cli("import", dirname(file), "--on-conflict", "overwrite");
    await ops.cli("publish", "drain");
    await ops.cli("sync");
  };
  await release("title, description, inputs");
  await server.admin("override", "ops/drain", "title=Drain one of ours", "surfaces=desktop");
  server.useToken(await server.addUser("support"));
  await app.cli("add", "ops/drain");

  const page = await launch(app);
  const seeLayers = (...layers: string[]) =>
    until(`the layers ${layers.join()}`, async () =>
      isDeepStrictEqual(await page.texts("[aria-label='Your own settings'] .source"), layers),
    );
  const [AUTHOR, CONFIG, ADMIN] = ["Author", "Config file", "Team's admin"];
  await seeOpen(page, "drain");
  await page.see("This title was set by your team's admin");
  await page.seeValue("Title", "Drain one of ours");
  await page.click("Options");
  await app.writeFile("library/overrides.yaml", "ops/drain:\n  inputs: {zone: south}\n");
  await seeLayers(AUTHOR, ADMIN, ADMIN, AUTHOR, AUTHOR, AUTHOR, CONFIG);
  await page.fill("Description for you", "Empties a machine before repairs.");
  await page.browser.keys("Enter");
  await page.fill("Title for you", "x".repeat(201));
  await page.browser.keys("Enter");
  await page.see("200 characters at most", "[role=alert]");
  await page.browser.keys("Escape");
  await seeLayers(AUTHOR, ADMIN, ADMIN, "You", AUTHOR, AUTHOR, CONFIG);
  await page.see("Drain one of ours", "[role=option]");
  await page.see("Empties a machine", "[role=option]");
  await page.seeValue("Description", "Drains a node.");
  await page.see("The agent sees another description, set by you.");
  await page.assertAccessible();
  await app.screenshot("overrides");

  app.model.script({ text: "Hello." });
  await page.click("Chat");
  await send(page, "hello");
  await seeAnswer(page, "Hello.");
  assert.match(app.model.prompts[0] ?? "", /drain: Empties a machine before repairs/);

  await page.click("Playbooks");
  await app.writeFile("library/overrides.yaml", "ops/drain:\n  steps: []\n");
  await page.see("overrides.yaml, line 2: Steps cannot be changed", "[role=alert]");
  await release("title, inputs");
  await server.admin("override", "ops/drain", "enabled=false");
  await app.cli("sync");
  await app.cli("update");
  await page.see("Not used (set by you): description=Empties");
  await seeLayers(ADMIN, ADMIN, ADMIN, AUTHOR, AUTHOR, AUTHOR, CONFIG);
  assert.equal((await show(app, "drain")).description, "Drains a node.");
  await page.find(".bar [role=switch]:disabled");
  await page.see("Switched off by your team's admin");
  await page.assertAccessible();
  await app.screenshot("overrides-refused");

  await page.click("Reset Description");
  await page.seeNo("Not used (");
  await server.admin("override", "ops/drain", "--clear-all");
  await page.click("Synced: Sync now");
  await seeLayers(AUTHOR, AUTHOR, AUTHOR, AUTHOR, AUTHOR, AUTHOR, CONFIG);
  await page.click("Where it works for you");
  await page.click("Command line only");
  await page.see("Not for use in the desktop app");
});
