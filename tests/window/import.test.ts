import assert from "node:assert/strict";
import { readFile, rename } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { seeAnswer, send } from "./harness/chat.ts";
import { choose, copyToClipboard, drop } from "./harness/files.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { append, EDITOR, launch, save, seeList, show, skill } from "./harness/library.ts";
import { listen } from "./harness/process.ts";

/** Python's zip module, so that archives are made and read by code other than ours. */
function zipfile(app: App, ...args: string[]): Promise<string> {
  return app.desktop.run("python3", "-m", "zipfile", ...args);
}

windowTest("a dropped zip is previewed, imported over a conflict, and undone", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  await app.writeFile("packs/tea/SKILL.md", skill("tea", "Brew tea.", "Simmer."));
  await app.writeFile("packs/coffee/SKILL.md", skill("coffee", "Brew coffee.", "Grind."));
  await app.writeFile("packs/coffee/scripts/grind.sh", "#!/bin/sh\necho grind\n");
  await zipfile(app, "--create", "packs.zip", "packs");
  const truncated = await app.writeFile("cut.zip", "PK\x03\x04 and no more");
  await app.launch();
  const { page } = app;

  await drop(app, join(app.desktop.home, "packs.zip"), truncated);
  await page.see("1 conflicting, 1 failed, 1 new");
  await page.find("[aria-label='Includes scripts']");
  await page.see("Boil.", ".line.removed");
  await page.see("Simmer.", ".line.added");
  await page.control("Import 1 playbook");
  await page.assertAccessible();
  await assert.rejects(show(app, "coffee"));

  await page.click("Overwrite");
  await page.click("Import 2 playbooks");
  await page.see("Imported 2 playbooks");
  await seeList(page, ["coffee", "tea"]);
  assert.equal((await show(app, "tea")).body, "Simmer.\n");

  await page.click("Undo");
  await seeList(page, ["tea"]);
  assert.equal((await show(app, "tea")).body, "Boil.\n");
});

windowTest("a pasted SKILL.md is exported again byte for byte", {}, async (app) => {
  const text = "---\n# A comment\nname: tea\ndescription: Brew tea.\nmodel: any\n---\nBoil.";
  const page = await launch(app);

  await page.click("Import and export");
  await page.click("Paste a playbook's text…");
  await copyToClipboard(app, text);
  await page.field("Text of the playbook");
  await page.browser.keys(["Control", "v"]);
  await page.click("Preview");
  await page.click("Import 1 playbook");
  await seeList(page, ["tea"]);

  await page.click("More actions");
  await page.click("Export…");
  await choose(app, "Save the zip…", join(app.desktop.home, "exact.zip"));
  await page.see("Exported 1 playbook");
  await zipfile(app, "--extract", "exact.zip", "out");
  assert.equal(await readFile(join(app.desktop.home, "out/tea/SKILL.md"), "utf8"), text);

  await page.click("Import and export");
  await page.click("Export all…");
  await page.click("Adjust for other apps");
  await choose(app, "Save the zip…", join(app.desktop.home, "portable.zip"));
  await page.see("model", "[role=dialog] .notice");
});

windowTest("an address that is refused is explained, and stays in its field", {}, async (app) => {
  const page = await launch(app);
  const url = `${app.model.url.replace("http:", "ftp:")}/packs.zip`;

  await page.click("Import and export");
  await page.click("Import from a URL…");
  await page.fill("URL", url);
  await page.click("Preview");

  await page.see("https", "[role=dialog] [role=alert]");
  await page.seeValue("URL", url);
});

windowTest("a linked folder and the editor follow each other", {}, async (app) => {
  const write = (body: string) =>
    app.writeFile(".claude/skills/tea/SKILL.md", skill("tea", "Brew tea.", body));
  const file = await write("Boil.");
  const skills = join(app.desktop.home, ".claude/skills");
  await app.launch();
  const { page } = app;

  await page.click("Settings");
  await page.click("Link");
  await page.control("Unlink");
  await page.click("Playbooks");
  await page.see("Boil.", EDITOR);
  await page.see(".claude/skills/tea", "[aria-label=Playbook]");

  await write("Simmer.");
  await page.see("Simmer.", EDITOR);

  await append(page, "Pour.");
  await save(page);
  await until("the edit to reach the folder", async () =>
    (await readFile(file, "utf8")).includes("Simmer.\nPour."),
  );

  // With the folder away, both sides can change before either sees the other.
  await app.kill();
  const away = `${skills}-away`;
  await rename(skills, away);
  await app.cli(
    "edit",
    "tea",
    "--file",
    await app.writeFile("edit.md", skill("tea", "Brew tea.", "Mine.")),
  );
  await rename(away, skills);
  await write("Theirs.");
  const reopened = await launch(app);
  await reopened.click("Compare");
  await reopened.see("Theirs.", ".line.removed");
  await reopened.see("Mine.", ".line.added");
  await reopened.click("Keep the folder's");
  await reopened.see("Theirs.", EDITOR);
});

for (const dark of [false, true]) {
  const theme = dark ? "dark" : "light";
  windowTest(
    `a linked pack's private files are named, and can be added (${theme})`,
    {},
    async (app) => {
      const put = (path: string, text: string) => app.writeFile(`skills/tea/${path}`, text);
      await put("SKILL.md", skill("tea", "Brew tea.", "Boil."));
      await put(".gitignore", "out/\n*.local\n");
      for (const path of [".env", "shop.local", "out/log.txt"]) await put(path, "KEY=hidden");
      await app.cli("link", join(app.desktop.home, "skills"));
      const page = await launch(app, { dark });
      await page.click("Files 1");
      await page.see("git ignores it", "[aria-label='Files that are left out']");
      await page.assertAccessible();
      await app.screenshot(`left-out-${theme}`);
      await page.click("Add .env");
      await save(page);
      const files = (await show(app, "tea")).files.map(({ path }) => path);
      assert.deepEqual(files, [".env", ".gitignore"]);

      await put("SKILL.md", "<<<<<<< HEAD\nBoil.\n=======\nSimmer.\n>>>>>>> other\n");
      await page.see("starts a merge conflict", "[aria-label=Playbook]");
      await page.click("Settings");
      await page.click("Folders and backup");
      await page.see('Left out "shop.local"');
      await app.screenshot(`link-notes-${theme}`);
      await page.click("Chat");
      app.model.script({ text: "Boiling." });
      await send(page, "/tea green");
      await seeAnswer(page, "may be out of date");
      await app.screenshot(`link-stale-${theme}`);
    },
  );
}

windowTest("a backup brings back the library as it was", {}, async (app) => {
  const backup = join(app.desktop.home, "backup.db");
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const page = await launch(app);

  await page.click("Settings");
  await choose(app, "Back up…", backup);
  await page.see("Backed up to");
  await app.addPlaybook("coffee", "Brew coffee.", "Grind.");
  await seeList(page, ["coffee", "tea"]);

  await choose(app, "Restore a backup…", backup);
  await page.click("Restore");
  await page.see("Restored.");
  await seeList(page, ["tea"]);
});

windowTest("a zip is fetched by its URL, and all its conflicts are kept both", {}, async (app) => {
  for (const name of ["jam", "tea"]) {
    await app.addPlaybook(name, "Mine.", "Old.");
    await app.writeFile(`packs/${name}/SKILL.md`, skill(name, "Theirs.", "New."));
  }
  await zipfile(app, "--create", "packs.zip", "packs");
  const zip = await readFile(join(app.desktop.home, "packs.zip"));
  const server = createServer((_, response) => response.end(zip)).unref();
  const page = await launch(app);

  await page.click("Import and export");
  await page.click("Import from a URL…");
  await page.fill("URL", `http://127.0.0.1:${await listen(server)}/packs.zip`);
  await page.click("Preview");
  await page.control("Keep both");
  await page.press(await page.find("[aria-label='For all conflicts'] button:last-of-type"));
  await page.click("Import 2 playbooks");
  await seeList(page, ["jam", "jam-2", "tea", "tea-2"]);
  assert.equal((await show(app, "tea")).body, "Old.\n");
  server.close();
});
