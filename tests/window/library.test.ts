import assert from "node:assert/strict";
import { choose } from "./harness/files.ts";
import { until, windowTest } from "./harness/index.ts";
import { append, EDITOR, launch, save, seeList, seeOpen, show } from "./harness/library.ts";

windowTest("a playbook is written, refused a taken name, saved and renamed", {}, async (app) => {
  await app.addPlaybook("coffee", "Brew coffee.", "Grind.");
  const page = await launch(app);

  await page.click("New playbook");
  await seeOpen(page, "");
  await page.fill("Name", "coffee");
  await page.fill("Description", "Brew green tea: use when asked for tea.");
  await append(page, "Steep **two** minutes. <img src=x onerror=alert(1)>");
  await page.click("Save");
  await page.find("[aria-label=Name][aria-invalid=true]");
  await page.see("Steep", EDITOR);

  await page.fill("Name", "tea");
  await save(page);
  await seeList(page, ["coffee", "tea"]);
  assert.equal((await show(app, "tea")).description, "Brew green tea: use when asked for tea.");

  await page.click("Preview");
  await page.see("two", "[aria-label=Preview] strong");
  assert.deepEqual(await page.texts("[aria-label=Preview] img"), []);

  await page.fill("Name", "green-tea");
  await page.browser.keys(["Control", "s"]);
  await seeList(page, ["coffee", "green-tea"]);
  assert.match((await show(app, "green-tea")).body, /^Steep \*\*two\*\* minutes/);
});

windowTest("a pack's files are added, edited, renamed and removed", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const picked = await app.writeFile("pot.bin", new Uint8Array([0, 159, 146, 150]));
  const page = await launch(app);

  await page.click("Files");
  await page.click("New file");
  await page.fill("Path", "../brew.sh");
  await page.click("Add");
  await page.find("[aria-label='Has a problem']");
  await page.click("Rename the file");
  await page.fill("Path", "scripts/brew.sh");
  await page.click("Rename");
  await page.fill("Text of the file", "echo steep");
  await page.click("Executable");
  await choose(app, "Add from disk", picked);
  await page.see("pot.bin", "[role=option]");
  await save(page);
  await page.see("This file is not text");
  assert.deepEqual((await show(app, "tea")).files, [
    { path: "pot.bin", executable: false },
    { path: "scripts/brew.sh", executable: true },
  ]);

  await page.click("Remove the file");
  await page.see("echo steep", EDITOR);
  await save(page);
  assert.equal((await show(app, "tea")).files.length, 1);
});

windowTest("a problem is marked on its line, and the list leads to it", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.\n\nThe time is in ../clock.md.\n\nPour.");
  const page = await launch(app);

  await page.see("The time is", ".cm-lintRange-warning");
  await page.click("Options");
  await page.click("1 problem");
  await page.see("Instructions, line 3", "[aria-label=Problems]");
  await (await page.find("[aria-label=Problems] button")).click();
  await page.find(".cm-focused");
});

windowTest("playbooks are searched, tagged, pinned, copied and switched off", {}, async (app) => {
  await app.addPlaybook("coffee", "Brew coffee.", "Grind the beans.");
  await app.addPlaybook("tea", "Brew tea.", "Fill the kettle.");
  const page = await launch(app);

  await page.fill("Search playbooks", "kettl");
  await seeList(page, ["tea"]);
  await seeOpen(page, "tea");
  await page.fill("Search playbooks", '"zebra (');
  await page.click("Show all");
  await page.click("tea");
  await seeOpen(page, "tea");

  await page.fill("Add a tag", "drinks,");
  await page.click("Tagged drinks");
  await seeList(page, ["tea"]);
  await page.click("All");
  await page.click("Pin");
  await seeList(page, ["tea", "coffee"]);

  await page.click("Enabled");
  await page.see("Off", "[role=option]");
  await assert.rejects(app.cli("render", "tea"));

  await page.click("coffee");
  await seeOpen(page, "coffee");
  await page.browser.keys(["Control", "d"]);
  await seeList(page, ["tea", "coffee", "coffee-2"]);
  await seeOpen(page, "coffee-2");
});

windowTest("a delete is undone, restored from the trash, or erased", {}, async (app) => {
  await app.addPlaybook("coffee", "Brew coffee.", "Grind.");
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const page = await launch(app);

  await page.click("Delete");
  await seeList(page, ["tea"]);
  await page.click("Undo");
  await seeList(page, ["coffee", "tea"]);

  await page.click("coffee");
  await page.browser.keys(["Shift", "ArrowDown"]);
  await page.see("2 playbooks selected");
  await page.browser.keys("Delete");
  await page.see("No playbooks yet");

  await page.click("Trash");
  await page.click("tea");
  await seeOpen(page, "tea");
  await page.click("Restore");
  await page.see("Playbooks", "h1");
  await seeList(page, ["tea"]);

  await page.click("Trash");
  await seeList(page, ["coffee"]);
  await page.click("Empty trash");
  await page.click("Erase");
  await page.see("The trash is empty");
  await assert.rejects(app.cli("restore", "coffee"));
});

windowTest("the history shows a diff, and restores a revision", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const page = await launch(app);
  await append(page, "Add milk.");
  await save(page);

  await page.click("History");
  await page.see("Add milk.", ".line.added");
  await (await page.find("[aria-label=Revisions] [role=option]:last-child")).click();
  await page.click("Restore this revision");
  await page.see("Add milk.", ".line.removed");

  assert.equal((await show(app, "tea")).body, "Boil.\n");
  await page.click("Instructions");
  await page.seeNo("Add milk.", EDITOR);
});

windowTest("drafts survive a crash, and closing in the middle of typing", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  let page = await launch(app);
  await append(page, "Not saved yet");
  await page.click("New playbook");
  await seeOpen(page, "");
  await page.fill("Name", "half-an-idea");
  await page.click("tea");
  await seeOpen(page, "tea");

  await app.kill();
  page = await launch(app);
  await seeList(page, ["half-an-idea", "tea"]);
  await page.click("tea");
  await page.see("Not saved yet", EDITOR);
  assert.equal((await show(app, "tea")).body, "Boil.\n");

  await append(page, ", last words");
  await app.desktop.run("xdotool", "key", "alt+F4");
  await until("the window to close", () =>
    app.desktop.run("xdotool", "search", "--onlyvisible", "--name", "^Playbooks$").then(
      () => false,
      () => true,
    ),
  );
  await app.kill();
  page = await launch(app);
  await page.click("tea");
  await page.see("Not saved yet, last words", EDITOR);
});

for (const dark of [false, true]) {
  const name = `a small window shows one pane, accessibly (${dark ? "dark" : "light"})`;
  windowTest(name, { starters: true }, async (app) => {
    const page = await launch(app, { dark, size: [800, 600] });
    await page.control("summarize-ticket");
    await page.assertAccessible();

    await page.click("summarize-ticket");
    await page.field("Instructions");
    assert.equal(await page.browser.$("[role=listbox][aria-label=Playbooks]").isDisplayed(), false);
    for (const tab of ["Instructions", "Preview", "Files", "Options", "History"]) {
      await page.click(tab);
      await page.assertAccessible();
    }

    await page.browser.keys("Escape");
    await page.find("[role=listbox]:focus");
  });
}

windowTest("a NUL is refused with its line, and the text is kept", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const page = await launch(app);
  await append(page, "Pour");
  // No keyboard types one: it comes with pasted text.
  await page.browser.execute((editor) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "\0 slowly.");
    document.querySelector(editor)?.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, EDITOR);

  await page.click("Save");
  await page.see("NUL", "[role=alert]");
  await page.see("Pour", ".cm-lintRange-error");
  await page.see("slowly.", EDITOR);
  assert.equal((await show(app, "tea")).body, "Boil.\n");
});
