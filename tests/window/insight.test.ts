import assert from "node:assert/strict";
import { chips, seeAnswer, send } from "./harness/chat.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { append, launch, save, seeOpen, show, skill } from "./harness/library.ts";
import { TeamServer } from "./harness/team-server.ts";

const DIALOG = "[role=dialog]";
const GREEN = "steep green sencha in a pot";

/** Two playbooks, of which brew-tea has a test request with a key that is not ours. */
async function stock(app: App): Promise<void> {
  const tests = JSON.stringify([{ query: GREEN, should_trigger: true, note: "kept" }]);
  await app.writeFile("skills/brew-tea/evals/eval_set.json", tests);
  await app.writeFile(
    "skills/brew-tea/SKILL.md",
    skill("brew-tea", "Steep tea in a pot.", "Boil water for $ARGUMENTS."),
  );
  await app.writeFile(
    "skills/make-toast/SKILL.md",
    skill("make-toast", "Make warm toast with butter.", "Slice the bread."),
  );
  await app.cli("import", `${app.desktop.home}/skills`);
}

async function look(app: App, name: string): Promise<void> {
  await app.page.assertAccessible();
  await app.screenshot(name);
}

async function enter(app: App, field: string, text: string): Promise<void> {
  await app.page.fill(field, text);
  await app.page.browser.keys("Enter");
}

windowTest("a turn is explained and corrected, and the case becomes a test", {}, async (app) => {
  await stock(app);
  await app.launch();
  const { page, model } = app;
  const asked = "something warm from a pot <b>now</b>";
  model.script({ call: "load_playbook", arguments: { name: "make-toast" } }, { text: "Toast." });
  await send(page, asked);
  await seeAnswer(page, "Toast.");

  await page.click("Why this playbook?");
  await page.see("The model chose make-toast.", DIALOG);
  await page.see("the whole list: 2 playbooks", DIALOG);
  await page.see("“warm”", DIALOG);
  await look(app, "why");
  await page.click("Choose a different playbook…");
  await page.control("No playbook");
  await look(app, "should-have-used");
  model.script({ text: "Tea." });
  await enter(app, "Find a playbook", "brew");
  await seeAnswer(page, "Tea.");
  assert.deepEqual(await chips(page), [["brew-tea"]]);
  assert.match(model.prompts.at(-1) ?? "", /Boil water for something warm/);

  const card = { name: "green-sencha", description: "Steep green sencha in a pot.", body: "Pour." };
  model.script({ call: "save_playbook", arguments: card }, { text: "Here is a draft." });
  await send(page, "save that");
  await seeAnswer(page, "Here is a draft.");
  await page.see("This would be chosen instead of brew-tea for 1 test request.", ".asked");
  await look(app, "rivals-card");
  await page.click("Why no playbook?");
  await page.see("The model chose no playbook.", DIALOG);
  await page.click("Done");

  await page.click("Playbooks");
  await page.click("make-toast");
  await seeOpen(page, "make-toast");
  await page.click("Test");
  await page.see("You said that it was chosen by mistake");
  await page.click("Forget");
  await page.see("Nothing yet.");

  await page.click("brew-tea");
  await seeOpen(page, "brew-tea");
  await page.click("History");
  await page.click("Usage");
  await page.see("Corrected by you", ".usage");
  await page.seeAll(["0", "1", "just now"], ".usage dd");
  await look(app, "usage");

  await page.click("Test");
  await page.see(asked, ".tests");
  await look(app, "test-learned");
  await page.click("Make it a test");
  await page.see("Nothing yet.");
  await save(page);
  await page.click("Files 1");
  await page.see('"note":"kept"');
  await page.see(`{"query": "${asked}", "should_trigger": true}`);
});

windowTest("tests follow the description, and answers are compared", {}, async (app) => {
  await stock(app);
  const page = await launch(app, { dark: true, size: [800, 600] });
  const { model } = app;
  await page.click("make-toast");
  await seeOpen(page, "make-toast");
  await page.click("Test");
  await page.see("Nothing yet.");
  await look(app, "test-empty");
  await enter(app, "Add a request that it should be chosen for", "grill a crumpet with marmalade");
  await enter(app, "Add a request that it should not be chosen for", GREEN);
  await page.see("0 of 1 pass");
  await page.see("brew-tea is chosen");

  await page.fill("Name", "green-sencha");
  await page.fill("Description", "Steep green sencha in a pot.");
  await page.see("This would be chosen instead of brew-tea for 1 test request.");
  await page.click("Show");
  await page.see(GREEN, ".rivals");
  await look(app, "test-rivals");
  await page.fill("Name", "make-toast");
  await page.fill("Description", "Grill toast or a crumpet, with marmalade.");
  await page.seeNo("0 of 1 pass");
  await page.seeNo("would be chosen instead");
  await save(page);
  assert.equal((await show(app, "make-toast")).files[0]?.path, "evals/trigger-eval.json");
  assert.match(await app.cli("check", "make-toast"), /^0 problems/);

  await page.click("Write");
  await append(page, "Add jam.");
  await page.click("Test");
  await page.click("Actions for “grill a crumpet with marmalade”");
  await page.click("Compare answers…");
  await page.control("Compare");
  await look(app, "compare-empty");

  /** Which of the two requests held `text`, in either order. */
  async function compare(answer: string, text: string): Promise<boolean[]> {
    model.script({ text: answer }, { text: answer });
    await page.click("Compare");
    for (const side of ["Left", "Right"]) {
      await page.see(answer, `[aria-label="${side} answer"][aria-busy=false]`);
    }
    const prompts = model.prompts.slice(-2);
    return prompts.map((prompt) => prompt.includes(text)).sort();
  }
  assert.deepEqual(await compare("Grill it.", "Slice the bread."), [false, true]);
  await look(app, "compare");
  await page.click("Two versions");
  await page.see("Unsaved changes", DIALOG);
  assert.deepEqual(await compare("Grill it well.", "Add jam."), [false, true]);
  await app.screenshot("compare-revisions");
  await page.click("Two models");
  await page.fill("Model", "other");
  assert.deepEqual(await compare("Grill it twice.", '"model":"other"'), [false, true]);
  assert.ok(model.prompts.slice(-2).every((prompt) => prompt.includes("Add jam.")));
  await look(app, "compare-models");

  model.script({ text: "Half", end: "hold" }, { status: 400, message: "No such model" });
  await page.click("Compare");
  await page.see("No such model", DIALOG);
  await page.see("Half", DIALOG);
  await page.click("Stop");
  await page.see("Stopped", DIALOG);
  await page.click("Close");
  await until("the dialog to close", async () => (await page.texts(DIALOG)).length === 0);
  await page.click("History");
  await page.click("Usage");
  await page.see("Not used yet");
});

windowTest("an add and an update say what they would take", {}, async (app) => {
  await stock(app);
  const server = await TeamServer.start(app);
  const ops = server.device("ops", await server.addUser("ops"));
  await ops.release("green-sencha", "Steep green sencha in a pot.", "Pour.");
  server.useToken(await server.addUser("support"));
  const page = await launch(app, { size: [880, 700] });
  await page.click("Team (1)");
  await page.click("green-sencha");
  await page.see(
    "This would be chosen instead of brew-tea for 1 test request.",
    "[aria-label='Shared playbook']",
  );
  await look(app, "rivals-add");
  await page.click("Add");
  await page.click("Active (3)");

  await ops.release("green-sencha", "Make warm toast with butter.", "Pour.");
  await page.click("Synced: Sync now");
  await page.click("green-sencha");
  await page.click("Review update");
  await page.see("nearly the same as make-toast.", DIALOG);
  await look(app, "rivals-update");
  await page.click("Accept update");
  await page.click("Test");
  await page.see("This playbook has none.");
});
