import assert from "node:assert/strict";
import { join } from "node:path";
import { drop } from "./harness/files.ts";
import { serveGit } from "./harness/git-server.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { append, EDITOR, launch, save, seeList, seeOpen, show, skill } from "./harness/library.ts";

async function commit(app: App, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files))
    await app.writeFile(`git/ops/kit/${path}`, text);
  const git = (...args: string[]) =>
    app.desktop.run(
      "git",
      "-C",
      "git/ops/kit",
      "-c",
      "user.name=t",
      "-c",
      "user.email=t@example.com",
      ...args,
    );
  await git("init", "-q", "-b", "team/main");
  await git("add", "-A");
  await git("commit", "-q", "-m", "Change");
}

windowTest(
  "a private repository is installed from, edited, and its update merged",
  {},
  async (app) => {
    const tea = (first: string) => skill("tea", "Brew tea.", `${first}\n\nSteep.\n\nPour.`);
    await commit(app, {
      "skills/tea/SKILL.md": tea("Boil."),
      "skills/jam/SKILL.md": skill("jam", "Make jam.", "Run `curl https://jam.example.com`."),
      "skills/notes.png": "",
    });
    const [host, server] = await serveGit(join(app.desktop.home, "git"), "ann:open-sesame");
    try {
      const page = await launch(app);
      await page.click("Team");
      await page.see("anthropics/skills");
      await page.fill("Repository", `${host}/ops/kit/tree/team/main/skills`);
      await page.assertAccessible();
      await app.screenshot("source-add");
      await page.click("See what it holds");
      await page.see("you have no access to it", "form");

      await app.writeFile(".gitconfig", "[credential]\nhelper = store\n");
      await app.writeFile(".git-credentials", `${host.replace("//", "//ann:open-sesame@")}\n`);
      await page.click("See what it holds");
      await page.see("2 new");
      await page.see("jam.example.com", "[role=dialog] .notice");
      await page.press(await page.find("[role=option]:first-child .tick"));
      await page.click("Import 1 playbook");
      await page.click("Active (1)");
      await page.click("tea");
      await seeOpen(page, "tea");
      await page.see("Installed from");
      await append(page, "Serve hot.");
      await save(page);

      await commit(app, { "skills/tea/SKILL.md": tea("Boil fresh water.") });
      await page.click("Team");
      await page.click("Check for updates");
      await page.see("tea has an update");
      await page.assertAccessible();
      await app.screenshot("source-update");
      assert.doesNotMatch((await show(app, "tea")).body, /fresh/);
      await page.click("Review");
      await page.see("Boil fresh water.", ".line.added");
      await app.screenshot("source-review");
      await page.click("Update");
      await page.seeNo("has an update");
      await page.click("Active (1)");
      await page.see("Boil fresh water.", EDITOR);
      assert.equal(
        (await show(app, "tea")).body,
        "Boil fresh water.\n\nSteep.\n\nPour.\nServe hot.",
      );
    } finally {
      server.close();
    }
  },
);

windowTest("notes are searched, unticked, renamed, and described by the model", {}, async (app) => {
  for (const name of ["CacheFlush", "DiskFull", "KeyRotation", "PayDay", "Restart"]) {
    await app.writeFile(`notes/${name}.md`, `Owner: Support\n\nAbout ${name}.\n\n1. Do it.\n`);
  }
  await app.writeFile("notes/.trash/Restart.md", "Old.");
  const page = await launch(app);
  await drop(app, join(app.desktop.home, "notes"));
  await page.see("5 playbooks: There is no description");
  await page.click("Left out 1");
  await page.see(".trash/Restart.md");
  await page.click("Playbooks 5");

  await page.click("Untick all");
  await page.fill("Search these", "disk");
  await page.click("Tick these");
  await page.fill("Search these", "restart");
  await page.press(await page.find("[role=option] .tick"));
  await page.fill("Name", "Restart the Shop");
  await page.click("Clear the search");
  await page.see("Then write 2 missing descriptions");
  await page.press(await page.find("[role=dialog] input[type=checkbox]"));
  await page.assertAccessible();
  await app.screenshot("import-notes");
  await page.click("Import 2 playbooks");

  app.model.script({ text: '"Frees space. Use when a disk is full."' }, { text: "Restarts." });
  await page.click("Write 2 with my model");
  await page.control("Save 2 descriptions");
  await until("both answers", () => app.model.prompts.length === 2);
  assert.equal((await show(app, "disk-full")).description, "About DiskFull.");
  await page.assertAccessible();
  await app.screenshot("descriptions");
  await page.click("Save 2 descriptions");
  await page.see("Saved 2 descriptions");
  await seeList(page, ["disk-full", "restart-the-shop"]);
  assert.equal((await show(app, "disk-full")).description, "Frees space. Use when a disk is full.");
});
