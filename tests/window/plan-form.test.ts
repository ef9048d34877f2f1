import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { copyToClipboard } from "./harness/files.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { append, clear, launch, save, show } from "./harness/library.ts";
import { addPlan, type, waitForFocus } from "./harness/runs.ts";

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
  await page.seeValue("Details for the tool", "path: [a");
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

/** Chooses from the menu with this label, inside `scope`. */
async function pick(app: App, scope: string, label: string, option: string): Promise<void> {
  const { page } = app;
  const name = await page.find(scope).then((group) => group.$(`label=${label}`));
  await page.press(await page.find(`[id='${await name.getAttribute("for")}']`));
  await page.click(option);
}

windowTest("kinds of input, conditions and a rollback are made from menus", {}, async (app) => {
  await addPlan(app, "drain", PLAN);
  let page = await launch(app);
  const [first, second] = ["[aria-label='input 1']", "[aria-label='input 2']"];
  await page.click("Steps");

  await page.click("Input");
  await type(page, "env");
  await pick(app, first, "Kind of input", "Choice");
  await (await page.field("Choices")).click();
  await type(page, "staging", "Enter", "production");
  await pick(app, first, "Kind of input", "Number");
  await pick(app, first, "Kind of input", "Choice");
  await pick(app, first, "Default", "Default: staging");
  await page.click("Input");
  await type(page, "token", "Tab", "Tab", "Tab", "Tab", "hunter2");
  await pick(app, second, "Kind of input", "Secret");
  await page.see("it has no default", second);
  await app.screenshot("form-inputs");

  await page.press(await page.find("[aria-label='step 1'] [data-when]"));
  await waitForFocus(page, "[aria-label='Only if'] button");
  await type(page, "Tab", "Tab", "Enter");
  await page.control("production");
  await page.browser.keys("ArrowDown");
  await type(page, "Enter");
  await page.see("production", "[aria-label='step 1']");

  const undoing = "[aria-label='rollback step 1']";
  await page.click("Rollback step");
  await type(page, "Bring the pods back.");
  await page.press(await page.find(`${undoing} [data-when]`));
  await pick(app, undoing, "What it depends on", "Step 2: Evict the pods.");
  await pick(app, undoing, "Comparison", "has a result that contains");
  await page.see("1 problem", ".footer");
  // A new step is not at fault until it is left.
  await page.press(await page.find("[aria-label='step 2'] textarea"));
  await page.see("`contains` is empty", undoing);
  await page.fill("Value", "evicted: 3");
  await page.seeNo("Line ", "fieldset");
  await page.assertAccessible();
  await app.screenshot("form-when");
  await save(page);
  assert.equal(
    await savedPlan(app, "drain"),
    `# Reviewed by ops.
playbook: 2
inputs:
  - name: env
    choices: [staging, production]
    required: true
    default: staging
  - name: token
    type: secret
    required: true
on_failure: abort  # or continue
steps:
  # Always first.
  - confirm: No deploy is running.
    when:
      input: env
      is: production
  - do: Evict the pods.  # slowly
    id: step2
rollback:
  - do: Bring the pods back.
    when:
      step: step2
      contains: "evicted: 3"
`,
  );

  await app.restart({ dark: true, size: [800, 600] });
  page = app.page;
  await page.click("Playbooks");
  await page.click("drain");
  await page.click("Steps");
  await page.see("production", "[aria-label='Only if']");
  await app.screenshot("form-when-dark");
  await page.press(await page.find("[aria-label='step 1'] [aria-label='Remove the condition']"));
  await waitForFocus(page, "[data-when]");
  await (await page.field("Value")).click();
  await page.assertAccessible();
  await app.screenshot("form-rollback-dark");
  await save(page);
  assert.doesNotMatch(await savedPlan(app, "drain"), /is: production/);
});

windowTest("steps that fell behind the instructions are updated or accepted", {}, async (app) => {
  const ROLLBACK = "## Rollback\n\n1. Untag.\n2. Thaw.\n\n## Steps\n\n";
  const STALE = "no longer match";
  await app.addPlaybook("release", "Cuts a release.", `${ROLLBACK}1. Freeze.\n2. Tag the release.`);
  let page = await launch(app);
  await page.click("Steps");
  await page.click("Make steps from the numbered list");
  await page.press(await page.find("[aria-label='step 2'] [data-when]"));
  await save(page);
  await page.click("Confirm step");
  await type(page, "The tag is signed.");
  await save(page);
  const before = await savedPlan(app, "release");

  await page.click("Back to the text");
  await (await page.field("Instructions")).click();
  await page.browser.keys(["Control", "a"]);
  await copyToClipboard(
    app,
    `${ROLLBACK}1. Freeze.\n2. Tag the release as $ARGUMENTS.\n3. Announce it.`,
  );
  await page.browser.keys(["Control", "v"]);
  await page.see(STALE, ".stale");
  await page.assertAccessible();
  await app.screenshot("stale");
  await page.click("Update the steps");
  await page.see("Announce it.", "[role=dialog] ins");
  await page.see("Tag the release.", "[role=dialog] del");
  await page.assertAccessible();
  await app.screenshot("stale-update");
  await page.click("Update");
  await page.seeNo(STALE);
  await page.click("Undo");
  await page.see(STALE, ".stale");
  await save(page);
  assert.equal(await savedPlan(app, "release"), before);

  await app.restart({ dark: true, size: [800, 600] });
  page = app.page;
  await page.click("Playbooks");
  await page.click("release");
  await page.click("Steps");
  await page.see(STALE, ".stale");
  await app.screenshot("stale-dark");
  await page.click("Update the steps");
  await page.see("New inputs: ARGUMENTS");
  await app.screenshot("stale-update-dark");
  await page.click("Update");
  await page.find("[aria-label='step 4']");
  await page.browser.keys(["Control", "s"]);
  await page.see("Saved", ".footer");
  assert.equal(
    await savedPlan(app, "release"),
    `playbook: 2
inputs:
  - name: ARGUMENTS
steps:
  - do: Freeze.
    id: step1
  - do: Tag the release as $ARGUMENTS.
    when:
      step: step1
      is: done
  - confirm: The tag is signed.
  - do: Announce it.
rollback:
  - do: Untag.
  - do: Thaw.
`,
  );
  await page.seeNo(STALE);

  await page.click("Back to the text");
  await append(page, " Loudly.");
  await page.see("1 problem", ".footer");
  await page.click("The steps are right");
  await page.seeNo(STALE);
  await page.seeNo("problem", ".footer");
  await append(page, " Twice.");
  await page.see(STALE, ".stale");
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
