import assert from "node:assert/strict";
import { chips, composerText, seeAnswer, send, waitForComposer } from "./harness/chat.ts";
import { until, windowTest } from "./harness/index.ts";
import { describe } from "./harness/library.ts";

windowTest(
  "a playbook is written once, used both ways, and found after a restart",
  {},
  async (app) => {
    await app.addPlaybook("plan-trip", "Plans a trip.", "UNUSED-BODY: book the train first.");
    await app.launch();
    await app.page.click("Playbooks");
    await app.page.click("New playbook");
    await until(
      "a blank draft",
      async () => (await (await app.page.field("Name")).getValue()) === "",
    );
    await app.page.fill("Title", "Brew tea");
    await describe(app.page, "Brews tea. Use when someone wants tea.");
    await app.page.fill("Instructions", "TEA-BODY: steep $ARGUMENTS for two minutes.");
    await app.page.click("Save");
    await until("the save", () => app.cli("show", "brew-tea"));

    app.model.script({ text: "Steeped by name." });
    await app.page.click("Chat");
    await app.page.fill("Message", "/br");
    await app.page.see("Brews tea.", "[role=option][aria-selected=true]");
    await app.page.browser.keys("Enter");
    await waitForComposer(app.page, "/brew-tea ");
    await (await app.page.field("Message")).addValue("sencha");
    await app.page.browser.keys("Enter");
    await seeAnswer(app.page, "Steeped by name.");
    assert.match(app.model.prompts[0] ?? "", /steep sencha for two minutes/);
    await app.page.seeAll(["/brew-tea sencha"], ".bubble");

    app.model.script(
      { call: "load_playbook", arguments: { name: "brew-tea" } },
      { text: "Unnamed." },
    );
    await app.page.click("New conversation");
    await send(app.page, "I would like a hot drink");
    await seeAnswer(app.page, "Unnamed.");
    const [, listing = "", loaded = ""] = app.model.prompts;
    assert.match(listing, /Brews tea\./);
    assert.match(listing, /Plans a trip\./);
    assert.doesNotMatch(listing, /TEA-BODY/);
    assert.match(loaded, /TEA-BODY/);

    app.model.script({ text: "You are welcome." });
    await send(app.page, "thanks");
    await seeAnswer(app.page, "You are welcome.");
    assert.doesNotMatch(app.model.prompts.join(), /UNUSED-BODY/);

    const changed = "---\nname: brew-tea\ndescription: Brews tea.\n---\nUse a teabag.\n";
    await app.cli("edit", "brew-tea", "--file", await app.writeFile("changed.md", changed));
    await app.restart();
    await app.page.click("I would like a hot drink");
    await seeAnswer(app.page, "You are welcome.");
    assert.deepEqual(await chips(app.page), [["brew-tea"], []]);
    await app.page.click("/brew-tea sencha");
    await seeAnswer(app.page, "Steeped by name.");
    await app.page.click("brew-tea");
    await app.page.see("TEA-BODY", "[role=dialog]");
  },
);

windowTest("an unknown name suggests near ones and sends nothing", {}, async (app) => {
  await app.addPlaybook("brew-tea", "Brews tea.", "Steep $ARGUMENTS.");
  await app.launch();
  await send(app.page, "/brew-tae sencha");
  await app.page.see('No playbook is named "brew-tae"');
  assert.equal(await composerText(app.page), "/brew-tae sencha");
  await app.page.click("/brew-tea");
  await waitForComposer(app.page, "/brew-tea sencha");
  assert.deepEqual(app.model.prompts, []);
  await app.page.see("No conversations yet");
});

windowTest(
  "with no model, the filled-in playbook is ready to copy",
  { firstLaunch: true },
  async (app) => {
    await app.addPlaybook("brew-tea", "Brews tea.", "Steep **$ARGUMENTS** briefly.");
    await app.launch();
    await app.page.click("Continue without a model");
    await send(app.page, "/brew-tea sencha");
    await seeAnswer(app.page, "Steep sencha briefly.");
    await app.page.click("Copy");
    await app.page.control("Copied");
    assert.match(await app.desktop.clipboard(), /Steep \*\*sencha\*\* briefly\./);
  },
);
