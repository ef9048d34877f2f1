import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { until, windowTest, type App } from "./harness/index.ts";
import { clear, launch, save, show } from "./harness/library.ts";
import { addPlan, type } from "./harness/runs.ts";

const PLAN = `# Reviewed by ops.
playbook: 1
on_failure: abort  # or continue
steps:
  # Always first.
  - confirm: No deploy is running.
  - do: Evict the pods.  # slowly
`;

async function savedPlan(app: App, name: string): Promise<string> {
  const folder = join(app.desktop.home, "saved");
  const zip = `${folder}-${name}.zip`;
  await app.cli("export", name, "--output", zip);
  await app.desktop.run("python3", "-m", "zipfile", "--extract", zip, folder);
  return readFile(join(folder, name, "playbook.yaml"), "utf8");
}

windowTest("the form splices playbook.yaml, and a half-filled one survives", {}, async (app) => {
  await addPlan(app, "drain", PLAN);
  await app.addPlaybook("release", "Cuts a release.", "1. Freeze.\n2. Tag $ARGUMENTS.");
  let page = await launch(app);

  await page.click("release");
  await page.click("Steps");
  await page.see("Runs as a checklist of 2 steps");
  await app.screenshot("form-empty");
  await page.click("Make steps from the numbered list");
  await save(page);
  assert.equal(
    await savedPlan(app, "release"),
    "playbook: 1\ninputs:\n  - name: ARGUMENTS\nsteps:\n  - do: Freeze.\n  - do: Tag $ARGUMENTS.\n",
  );

  await page.click("drain");
  await page.click("Steps");
  await page.click("Move step 1 down");
  await page.see("Unsaved changes");
  await page.click("Move step 2 up");
  await page.see("Saved", ".footer");
  await page.click("Move step 1 down");
  await page.click("Remove step 2");
  await page.click("Undo");
  await page.click("Tool step");
  await type(page, "read_file", "Tab", "path: [a");
  await page.fill("Programs", "git");
  await page.see("Line 11", "[aria-label='step 3']");
  await page.assertAccessible();
  await app.screenshot("form");

  await app.restart({ dark: true, size: [800, 600] });
  page = app.page;
  await page.click("Playbooks");
  await page.click("drain");
  await page.click("Steps");
  assert.equal(await (await page.field("Details for the tool")).getValue(), "path: [a");
  await page.fill("Details for the tool", "path: /etc/hostname");
  await page.seeNo("Line ", "fieldset");
  await page.assertAccessible();
  await app.screenshot("form-dark");
  await save(page);
  assert.equal(
    await savedPlan(app, "drain"),
    `# Reviewed by ops.
playbook: 1
requires:
  programs: [git]
on_failure: abort  # or continue
steps:
  - do: Evict the pods.  # slowly
  # Always first.
  - confirm: No deploy is running.
  - tool: read_file
    with:
      path: /etc/hostname
`,
  );

  // A key that the form has no place for sends the user to the text.
  await page.click("Edit as YAML");
  await (await page.field("Text of the file")).click();
  await page.browser.keys(["Control", "End"]);
  await type(page, "colour: red");
  await page.click("Write");
  await page.click("Steps");
  await page.see("line 13");
  await page.control("Edit as YAML");
});

windowTest("a title in playbook.yaml is shown, with the way to change it", {}, async (app) => {
  await addPlan(app, "drain", `${PLAN}title: Drain a node\n`);
  const page = await launch(app);
  const seeTitle = (text: string) =>
    until(
      `the title "${text}"`,
      async () => (await (await page.field("Title")).getValue()) === text,
    );

  await seeTitle("Drain a node");
  await (await page.field("Title")).click();
  await page.click("Change it under Steps");
  await page.find("fieldset input:focus");
  await page.fill("Title in the steps", "Empty a node");
  await seeTitle("Empty a node");
  await app.screenshot("form-title");

  await clear(page, "Title in the steps");
  await seeTitle("");
  await page.fill("Title", "Free a node");
  await save(page);
  assert.equal((await show(app, "drain")).title, "Free a node");
});
