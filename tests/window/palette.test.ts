import { seeAnswer, waitForComposer } from "./harness/chat.ts";
import { windowTest } from "./harness/index.ts";
import { seeOpen } from "./harness/library.ts";
import { press, seeHighlighted, type } from "./harness/windows.ts";

windowTest("Ctrl+K finds playbooks, conversations and commands", {}, async (app) => {
  await app.addPlaybook("brew-tea", "Make a pot of oolong.", "Steep $ARGUMENTS.");
  await app.launch();
  const { page } = app;
  const find = async (text: string, title: string, key = "Return") => {
    await press(app, "ctrl+k");
    await page.field("Find anything");
    await type(app, text);
    await seeHighlighted(page, title);
    await press(app, key);
  };

  app.model.script({ text: "Rayleigh scattering." });
  await find("why blue skies", "Ask: why blue skies");
  await seeAnswer(page, "Rayleigh scattering.");

  await find("/brew-tea sencha", "brew-tea");
  await waitForComposer(page, "/brew-tea sencha");
  await type(app, " leaves");
  await waitForComposer(page, "/brew-tea sencha leaves");

  await find("oolong", "brew-tea", "ctrl+e");
  await seeOpen(page, "brew-tea");

  await find("new play", "New playbook");
  await seeOpen(page, "");

  await find("skies", "why blue skies");
  await seeAnswer(page, "Rayleigh scattering.");
});

windowTest("? lists the shortcuts, unless it is typed into a field", {}, async (app) => {
  await app.launch();
  const { page } = app;
  await (await page.field("Message")).click();
  await type(app, "?");
  await waitForComposer(page, "?");

  await page.click("Settings");
  await type(app, "?");
  await page.see("Copy the filled-in playbook", "[role=dialog]");
  await press(app, "Escape");
  await page.seeNo("Keyboard shortcuts");
});
