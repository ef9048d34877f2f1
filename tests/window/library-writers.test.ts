/** The window is only one of the processes that write to the library. */
import assert from "node:assert/strict";
import { windowTest, type App } from "./harness/index.ts";
import { append, EDITOR, launch, save, seeList, show, skill } from "./harness/library.ts";

async function editOutside(app: App, body: string): Promise<void> {
  const file = await app.writeFile("edit.md", skill("tea", '"Brew tea."', body));
  await app.cli("edit", "tea", "--file", file);
}

windowTest("a write by the command line shows in the window", {}, async (app) => {
  const page = await launch(app);
  await page.see("No playbooks yet");

  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  await seeList(page, ["tea"]);
  await page.see("Boil.", EDITOR);

  await editOutside(app, "Simmer.");
  await page.see("Simmer.", EDITOR);
  await page.see("Saved", ".footer");

  await app.cli("delete", "tea");
  await page.see("No playbook is open");
});

windowTest("an outside write never replaces typing: it merges, or both show", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.\n\nWait.\n\nPour.");
  const page = await launch(app);

  await append(page, "Drink.");
  await editOutside(app, "Simmer.\n\nWait.\n\nPour.");
  await page.see("was changed elsewhere");
  await page.see("Drink.", EDITOR);
  await save(page);
  await page.see("Simmer.", EDITOR);
  assert.match((await show(app, "tea")).body, /^Simmer\.[^]*Drink\./);

  await append(page, " Slowly.");
  await editOutside(app, "Simmer.\n\nWait.\n\nPour.\nGulp.");
  await page.click("Save");
  await page.see("Gulp.", "[role=dialog] .line.removed");
  await page.see("Slowly.", "[role=dialog] .line.added");
  await page.click("Keep mine");
  await page.see("Saved", ".footer");
  assert.match((await show(app, "tea")).body, /Slowly\./);
});
