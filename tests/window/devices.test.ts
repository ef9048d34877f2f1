import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { binary } from "./harness/app.ts";
import { until, windowTest } from "./harness/index.ts";
import { launch, seeList, seeOpen, show, skill } from "./harness/library.ts";

const DIALOG = "[role=dialog]";
const PART = "[data-part=devices]";

windowTest("a second library joins, merges, and is removed", {}, async (app) => {
  const folder = join(app.desktop.home, "Dropbox");
  await mkdir(folder);
  await app.addPlaybook("diary", "Keep notes.", "Private thoughts.");
  await app.addPlaybook("tea", "Brew it.", "Steep for two minutes.");
  await app.desktop.startKeyring();

  let page = await launch(app, { size: [800, 600] });
  await page.click("Settings");
  await page.click("Your devices");
  await page.click("Start syncing…");
  await page.fill("Folder", folder);
  await page.click("Start");
  await page.see("Write down your recovery words", DIALOG);
  const words = await page.texts("[aria-label='Recovery words'] code");
  await page.assertAccessible();
  await app.screenshot("devices-words");
  await page.click("I have written them down");
  await page.see("Last synced", PART);

  await app.kill();
  const home = `PLAYBOOK_HOME=${app.desktop.env.PLAYBOOK_HOME ?? ""}`;
  const first = (...args: string[]) => app.desktop.run("env", home, binary("playbook"), ...args);
  app.desktop.env.PLAYBOOK_HOME = join(app.desktop.home, "laptop");
  await app.addPlaybook("tea", "Brew it.", "Steep for two minutes.");
  await app.addPlaybook("standup", "Write a standup.", "Yesterday, today.");
  page = await launch(app, { dark: true });
  await page.click("Settings");
  await page.click("Your devices");
  await page.click("Join your other devices…");
  await page.fill("Folder", folder);
  await page.fill("Recovery words", words.slice(1).join(" "));
  await page.click("Join");
  await page.see("twelve recovery words, but 11", DIALOG);
  await page.assertAccessible();
  await app.screenshot("devices-join");
  await page.fill("Recovery words", words.join(" "));
  await page.click("Join");
  await page.see("Last seen", PART);
  await app.screenshot("devices-list");
  await page.click("Playbooks");
  await seeList(page, ["diary", "standup", "tea"]);

  const tea = (time: string) =>
    app.writeFile("tea.md", skill("tea", "Brew it.", `Steep for ${time}.`));
  await first("edit", "tea", "--file", await tea("an hour"));
  await app.cli("edit", "tea", "--file", await tea("a moment"));
  await first("sync").catch(() => "It may have seen the conflict already.");
  await app.cli("sync").catch(() => "It has now.");
  await page.click("tea");
  await seeOpen(page, "tea");
  await page.see("Another of your devices has changed the same part");
  await page.click("Compare");
  await page.see("an hour", DIALOG);
  await page.see("a moment", DIALOG);
  await app.screenshot("devices-conflict");
  await page.click("Keep this device's");
  await until("the choice to reach the first device by itself", async () => {
    await first("sync").catch(() => "The conflict stands there until then.");
    return (await first("show", "tea")).includes("a moment");
  });
  assert.match((await show(app, "tea")).body, /a moment/);

  await page.click("Settings");
  await page.click("Your devices");
  await page.click("Remove…");
  await page.click("Remove");
  await page.see("Write down your recovery words", DIALOG);
  assert.notDeepEqual(await page.texts("[aria-label='Recovery words'] code"), words);
  await until("the first device to be shut out", () =>
    first("sync").then(
      () => false,
      (error: unknown) => String(error).includes("no longer syncs"),
    ),
  );
});
