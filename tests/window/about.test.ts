import assert from "node:assert/strict";
import { mkdir, readdir, readFile, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { until, windowTest } from "./harness/index.ts";

windowTest("About reports on each part", { starters: true }, async (app) => {
  await app.desktop.startKeyring();
  await app.launch({ size: [800, 600] });
  const { page } = app;
  await page.click("Settings");
  await page.click("About");
  await page.click("Check everything");
  await page.see("has passed its integrity check");
  await page.see("go into the system's keyring");
  await page.see("closing the window quits");
  await page.see("desktop.log");
  await page.click("About");
  await page.assertAccessible();
  await app.screenshot("about");
});

windowTest("background work that fails is shown until it works again", {}, async (app) => {
  await app.writeFile("skills/tea/SKILL.md", "---\nname: tea\ndescription: Brews tea.\n---\nBoil.");
  await app.cli("link", join(app.desktop.home, "skills"));
  const lock = join(app.desktop.home, "library/folders.lock");
  await rm(lock);
  await mkdir(lock);
  await app.launch();
  const { page } = app;
  await page.see("Changes in linked folders are not being picked up");
  await page.click("Settings");
  await page.click("About");
  await page.click("Check everything");
  await page.see("Background work");
  await page.assertAccessible();
  await app.screenshot("background-failure");

  await page.click("Playbooks");
  await rmdir(lock);
  await page.seeNo("Changes in linked folders are not being picked up");
});

windowTest("a damaged library offers its automatic backup", {}, async (app) => {
  await app.addPlaybook("tea", "Brews tea.", "Boil.");
  await app.addPlaybook("toast", "Makes toast.", "Butter.");
  await app.writeFile("library/library.db", "Not a database, though long enough to pass for one.");
  await app.launch();
  const { page } = app;
  await page.see("database is damaged");
  await page.see("The last automatic backup is from");
  await page.assertAccessible();
  await app.screenshot("damaged");
  const library = join(app.desktop.home, "library");
  assert.match(await readFile(join(library, "logs/desktop.log"), "utf8"), /did not open/);

  const owner = async () => app.desktop.run("xdotool", "getwindowpid", await app.windowId());
  const before = await owner();
  // The driver may not hear back, since the app ends.
  await page.browser.execute(() => {
    setTimeout(() => document.querySelector<HTMLElement>("button.primary")?.click(), 100);
  });
  await until("the app to start again", async () => (await owner()) !== before);
  assert.match(await app.cli("list"), /^tea /);
  assert.match((await readdir(join(library, "replaced"))).join(), /^damaged-/);
});
