import assert from "node:assert/strict";
import { choose } from "./harness/files.ts";
import { until, windowTest } from "./harness/index.ts";
import {
  append,
  clear,
  describe,
  EDITOR,
  launch,
  save,
  seeList,
  seeOpen,
  show,
} from "./harness/library.ts";
import { type } from "./harness/runs.ts";

windowTest("a playbook is written, refused a taken name, saved and renamed", {}, async (app) => {
  await app.addPlaybook("coffee", "Brew coffee.", "Grind.");
  const page = await launch(app);

  await page.click("New playbook");
  await seeOpen(page, "");
  await page.fill("Name", "coffee");
  await describe(page, "Brew green tea: use when asked for tea.");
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

  await page.fill("Name", "Green Tea");
  await page.browser.keys(["Control", "s"]);
  await seeList(page, ["coffee", "green-tea"]);
  await seeOpen(page, "green-tea");
  assert.match((await show(app, "green-tea")).body, /^Steep \*\*two\*\* minutes/);
});

windowTest("a first playbook takes a title and its text, by keyboard alone", {}, async (app) => {
  const page = await launch(app, { size: [800, 600] });
  const { browser } = page;
  const seeNoAlarm = async () => {
    assert.deepEqual(await page.texts(".detail :is([role=alert], .warning, .notice)"), []);
    await page.seeNo("problem", ".footer");
  };

  await page.see("No playbooks yet");
  await browser.keys(["Control", "n"]);
  await page.find("[aria-label=Title]:focus");
  await page.see("For example", ".cm-placeholder");
  await page.seeAll(["Write", "Files", "Test", "History"], ".detail [role=tab]");
  await page.assertAccessible();
  await seeNoAlarm();
  await app.screenshot("editor-new");

  await type(page, "Mum's Weekly Report: Café", "Enter");
  await seeOpen(page, "mums-weekly-report-café");
  await page.find(".cm-focused");
  await type(page, "Sum up my notes in three lines.");
  await browser.keys(["Control", "s"]);
  await page.see("Saved", ".footer");
  await page.find("[aria-label=Description][placeholder='Sum up my notes in three lines.']");
  await page.see("These words come from the text");
  await seeNoAlarm();
  await app.screenshot("editor-first");

  await page.fill("Title", "Monthly Report");
  await save(page);
  assert.equal((await show(app, "mums-weekly-report-café")).title, "Monthly Report");

  await browser.keys("F2");
  await type(page, "Month End");
  await page.see("becomes /month-end");
  await browser.keys("Enter");
  await seeOpen(page, "month-end");
  await save(page);
  assert.equal((await show(app, "month-end")).title, "Monthly Report");
});

windowTest("a save that lacks something says what, and goes there", {}, async (app) => {
  await app.addPlaybook("green-tea", "Brew tea.", "Boil.");
  const page = await launch(app, { dark: true });
  await page.find("[aria-label=Title][placeholder=green-tea]");
  await page.click("New playbook");
  await seeOpen(page, "");
  await append(page, "Steep.");
  await page.click("Save");
  await page.see("Give the playbook a title", ".heading [role=alert]");
  await page.find("[aria-label=Title]:focus");

  await page.fill("Title", "?!");
  await page.see("no letter or digit", ".heading [role=alert]");
  await page.fill("Title", "Green Tea");
  await page.see("green-tea", ".heading [role=alert]");
  await page.assertAccessible();
  await app.screenshot("editor-taken");

  await page.click("Change the name");
  await type(page, "sencha");
  await page.fill("Title", "Green Tea, hot");
  await clear(page, "Instructions");
  await page.click("Save");
  await page.see("The playbook is empty", "[role=alert]");
  await page.find(".cm-focused");
  await type(page, "Steep.");
  await save(page);
  assert.equal((await show(app, "sencha")).title, "Green Tea, hot");
});

windowTest("options are set from Write, and a problem among them leads there", {}, async (app) => {
  const text = "---\nname: tea\ndescription: Brew: with care\n---\n\nBoil.\n";
  await app.cli("new", "tea", "--file", await app.writeFile("tea.md", text));
  const page = await launch(app, { size: [880, 700] });

  await page.click("History");
  await page.click("1 problem");
  await (await page.find("[aria-label=Problems] button")).click();
  await page.see("not valid YAML", "[data-part=frontmatter]");
  await page.find("[data-part=frontmatter] :focus");
  await page.assertAccessible();
  await app.screenshot("editor-options");
  await page.click("Edit as YAML");
  await clear(page, "Settings as YAML");
  await type(page, "---", "Enter", "title: Tea time", "Enter", "name: tea", "Enter", "---");
  await page.click("Apply");
  await page.seeNo("problem", ".footer");
  await page.seeValue("Title", "Tea time");

  await page.click("Who can start it");
  await page.click("Only the agent");
  await page.see("Its name is");
  // An open list of choices would take the key.
  await page.seeNo("Only the agent", ".popup");
  await page.browser.keys("Escape");
  await page.find(".cm-focused");
  await save(page);
  assert.equal((await show(app, "tea")).title, "Tea time");

  await page.click("Options");
  await page.click("Write");
  await page.field("Instructions");
});

windowTest("a pack's files are added, edited, renamed and removed", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const picked = await app.writeFile("pot.bin", new Uint8Array([0, 159, 146, 150]));
  const page = await launch(app);

  await page.click("Files");
  await page.click("New file");
  await page.fill("File name", "../brew.sh");
  await page.click("Add");
  await page.find("[aria-label='Has a problem']");
  await page.click("Rename the file");
  await page.fill("File name", "scripts/brew.sh");
  await page.click("Rename");
  await page.fill("Text of the file", "echo steep");
  await page.click("Can run as a program");
  await choose(app, "Add a file…", picked);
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
  await page.see("Text, line 3", "[aria-label=Problems]");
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
  await page.click("Tagged drinks: 1");
  await seeList(page, ["tea"]);
  await page.click("Any tag");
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

windowTest("the history shows a diff, and restores a version", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const page = await launch(app);
  await append(page, "Add milk.");
  await save(page);

  await page.click("History");
  await page.see("Add milk.", ".line.added");
  await (await page.find("[aria-label=Versions] [role=option]:last-child")).click();
  await page.click("Restore this version");
  await page.see("Add milk.", ".line.removed");

  assert.equal((await show(app, "tea")).body, "Boil.\n");
  await page.click("Write");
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
    for (const tab of ["Preview", "Steps", "Options", "Files", "History", "Usage"]) {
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
