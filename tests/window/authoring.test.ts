import assert from "node:assert/strict";
import { seeAnswer, send } from "./harness/chat.ts";
import { until, windowTest, type App } from "./harness/index.ts";

const DRAFT = {
  name: "deploy-check",
  description: "Checks a deploy. Use it before releasing to production.",
  body: "1. Confirm that the build is green.\n2. Announce the deploy.\n",
};

async function propose(app: App, call: string, args: Record<string, unknown>): Promise<void> {
  const text = `Card ${app.model.prompts.length} is waiting for you.`;
  app.model.script({ call, arguments: args }, { text });
  await send(app.page, "please do that");
  await seeAnswer(app.page, text);
  await app.page.find(".asked.waiting");
}

async function decide(app: App, button: string): Promise<void> {
  await app.page.click(button);
  await until("no waiting card", async () => (await app.page.texts(".asked.waiting")).length === 0);
}

windowTest(
  "a playbook is saved, edited, kept and deleted from chat, by clicks alone",
  {},
  async (app) => {
    await app.launch();
    await propose(app, "save_playbook", DRAFT);
    await app.page.see("Announce the deploy.", ".asked");
    assert.equal(await app.cli("list"), "");

    await app.restart();
    await app.page.click("please do that");
    await app.page.see("Save deploy-check?");
    await app.page.assertAccessible();
    await app.screenshot("card-save");
    await decide(app, "Save");
    assert.equal(await app.cli("render", "deploy-check"), DRAFT.body);

    const edit = {
      name: DRAFT.name,
      old: "2. Announce",
      new: "2. Prepare a rollback.\n3. Announce",
    };
    await propose(app, "edit_playbook", edit);
    await decide(app, "Discard");
    assert.equal(await app.cli("render", "deploy-check"), DRAFT.body);

    await propose(app, "edit_playbook", edit);
    await app.page.see("Prepare a rollback.", ".asked.waiting");
    await app.screenshot("card-edit");
    await decide(app, "Save");
    assert.match(await app.cli("render", "deploy-check"), /2\. Prepare a rollback\.\n3\. Announce/);

    await propose(app, "delete_playbook", { name: DRAFT.name });
    assert.match(await app.cli("list"), /deploy-check/);
    await decide(app, "Delete");
    assert.equal(await app.cli("list"), "");
  },
);

windowTest("a conversation is turned into a playbook, which is edited first", {}, async (app) => {
  await app.launch({ dark: true });
  const { page, model } = app;
  model.script({ text: "Check the build, then announce it." });
  await send(page, "how do we deploy?");
  await seeAnswer(page, "announce it.");

  model.script({ call: "save_playbook", arguments: DRAFT }, { text: "Here is a draft." });
  await page.click("Conversation actions");
  await page.click("Turn into a playbook");
  await page.control("Edit first");
  await app.screenshot("card-save-dark");
  await page.click("Edit first");
  await page.fill("Name", "release-check");
  assert.equal(await app.cli("list"), "");
  await page.click("Save");
  await until("the playbook", async () => (await app.cli("list")).startsWith("release-check"));
});
