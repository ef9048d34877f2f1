import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { composerText, send } from "./harness/chat.ts";
import { choose } from "./harness/files.ts";
import { until, windowTest } from "./harness/index.ts";
import { addPlan, RUN, seeSteps, type, waitForFocus } from "./harness/runs.ts";

const WAITS = "Waiting for you";

windowTest(
  "with no model, a checklist is ticked off by keys, and the starter draws its chart",
  { starters: true, firstLaunch: true },
  async (app) => {
    const list = "1. Freeze `main`.\n2. Tag the **release**.\n3. Tell support.\n4. Thaw `main`.";
    await app.addPlaybook("release", "Cuts a release.", `Before lunch:\n\n${list}`);
    await app.launch();
    const { page } = app;
    await page.click("Continue without a model");
    await page.click("Runs");
    await page.see("No runs yet");
    await page.assertAccessible();
    await app.screenshot("runs-empty");

    await page.browser.keys(["Control", "n"]);
    await page.fill("Playbook to run", "release");
    await type(page, "Enter");
    await page.see("Tell support.", "[aria-label=Plan]");
    await page.see("Uses no model");
    await waitForFocus(page, ".primary");
    await type(page, "Enter");

    await seeSteps(page, WAITS, "Not run", "Not run", "Not run");
    await page.find("nav [aria-label^='1 waiting']");
    await type(page, "d");
    await seeSteps(page, "Done", WAITS, "Not run", "Not run");
    await type(page, "n", "Tagged v2, <b>signed</b>", "Enter");
    await seeSteps(page, "Done", "Done", WAITS, "Not run");
    await page.assertAccessible();
    await app.screenshot("runs-checklist");
    // A step that is not optional is not skipped without a reason.
    await type(page, "s", "Enter");
    await page.field("Why skip it?");
    await seeSteps(page, "Done", "Done", WAITS, "Not run");
    await type(page, "They know", "Enter");
    await seeSteps(page, "Done", "Done", "Skipped", WAITS);
    await type(page, "d");
    await page.see("3 done, 1 skipped", ".outcome");
    await page.see("Finished", ".outcome");
    await page.see("Tagged v2, <b>signed</b>", RUN);

    const file = join(app.desktop.home, "run.md");
    await page.click("Run actions");
    await choose(app, "Export as Markdown…", file);
    await page.see("Exported to");
    assert.match(await readFile(file, "utf8"), /Tell support[^]*They know/);

    const repository = join(app.desktop.home, "repository");
    await app.writeFile("repository/README.md", "Hello.\n");
    const git = ["-C", repository, "-c", "user.name=ops", "-c", "user.email=ops@example.invalid"];
    for (const command of ["init", "add .", "commit -m Start"])
      await app.desktop.run("git", ...git, ...command.split(" "));
    await page.click("Chat");
    await send(page, `/repo-health ${repository}`);
    await page.click("Always allow for repo-health");
    // With no model, the agent's step falls to the user.
    await page.see("Name the three things", ".run");
    await page.click("Skip");
    await page.see("Each of those has someone", ".run");
    await page.click("Skip");
    await page.see("Solved", ".run");
    await page.find(".run canvas");
    await page.assertAccessible();
    await app.screenshot("runs-in-chat");
    await page.click("Open the run");
    await page.find(`${RUN} canvas`);
    await app.screenshot("runs-starter");
    assert.deepEqual(app.model.prompts, []);

    await page.click("Run actions");
    await page.click("Delete");
    await page.seeNo("Solved", "[aria-label=Runs]");
    await page.click("Undo");
    await page.see("Solved", "[aria-label=Runs]");
  },
);

const DRAIN = `playbook: 1
title: Drain a node
inputs:
  - {name: node, description: Host to drain, required: true}
  - {name: grace, description: Seconds that a pod gets, default: "30"}
editable: [on_failure]
steps:
  - confirm: No deploy is running on $node.
  - {tool: cordon, id: cordon, with: {node: $node}}
  - do: "Say which pods are safe to evict, given: \${steps.cordon.output}"
  - {confirm: Support was told., optional: true}
success:
  - contains: cordoned
  - matches: ^Evict
tools:
  - name: cordon
    description: Mark a node unschedulable.
    input: {type: object, properties: {node: {type: string}}, required: [node]}
    run: [scripts/cordon.sh]
`;
const CORDON = `if grep -q gone; then echo "No such node" >&2; exit 1; fi; echo "**cordoned**"`;

windowTest("a mixed run is solved, and a failure ends or goes on as told", {}, async (app) => {
  await addPlan(app, "drain", DRAIN, { "cordon.sh": CORDON });
  await app.launch();
  const { page, model } = app;

  // Without its input, the message opens the form.
  await send(page, "/drain grace=5");
  await page.see("Can delete or overwrite", "[aria-label=Plan]");
  await page.seeValue("grace (optional)", "5");
  await page.click("Start");
  await page.see("This input is required.");
  await type(page, "web-1");
  await page.see("No deploy is running on web-1.", "[aria-label=Plan]");
  await page.assertAccessible();
  await app.screenshot("runs-start");
  await page.click("Include step 4");
  await page.click("Start");

  await page.click("Done");
  await page.control("Allow once");
  await page.see(WAITS, "[aria-label=Runs]");
  await page.assertAccessible();
  await app.screenshot("runs-approval");
  assert.equal(model.prompts.length, 0);
  model.script({ text: "Evict `cache-1` ", end: "hold" });
  await page.click("Allow once");
  await seeSteps(page, "Done", "Done", "Running", "Skipped");
  await page.see("Evict cache-1", RUN);
  model.release("first.");
  await page.see("Solved", ".outcome");
  // A tool's output is text, and the next step was given it.
  await page.see("**cordoned**", `${RUN} pre`);
  assert.match(model.prompts[0] ?? "", /\*\*cordoned\*\*/);
  await app.screenshot("runs-solved");

  await page.click("Run again");
  await page.fill("node", "gone");
  await page.click("Start");
  await page.click("Done");
  await page.click("Allow once");
  await seeSteps(page, "Done", "Failed", "Not run", "Not run");
  await page.click("Stop");
  await page.see("Not solved", ".outcome");
  await page.see("No such node", RUN);
  assert.equal(model.prompts.length, 1);

  model.script({ text: "Evict nothing." });
  await page.click("Run again");
  await page.click("Go on");
  await page.click("Start");
  await page.click("Done");
  await page.click("Allow once");
  await seeSteps(page, "Done", "Failed", "Done", WAITS);
  await page.click("Skip");
  await page.see("Partial", ".outcome");
  await page.seeAll(["Failed", "Passed"], ".outcome li > .muted");
  await page.assertAccessible();
  await app.screenshot("runs-partial");

  // With its input, the message starts the run, which is answered where it was asked for.
  await page.click("Chat");
  assert.equal(await composerText(page), "");
  await send(page, "/drain web-2");
  await page.see("No deploy is running on web-2.", ".run");
  await app.screenshot("runs-chat-waiting");
  await page.click("No");
  await type(page, "One is", "Enter");
  await page.see("Not solved", ".run");
  // Nothing gets past a no, except asking again.
  await page.seeAll(["Ask again"], ".run .remedies button");
  await page.click("Ask again");
  await page.see(WAITS, ".run");
  await page.control("Done");
  await page.seeAll(["Done", "No"], ".run .question button");
});

const MIGRATE = `playbook: 1
title: Migrate the database
steps:
  - tool: migrate
  - confirm: The site answers.
tools:
  - {name: migrate, description: Migrates., run: [scripts/migrate.sh]}
`;

windowTest("a step that a kill cut off is repeated only when asked for", {}, async (app) => {
  const [log, gate] = [join(app.desktop.home, "started"), join(app.desktop.home, "gate")];
  const script = `echo x >> ${log}; [ -e ${gate} ] || sleep 20; echo migrated`;
  await addPlan(app, "migrate", MIGRATE, { "migrate.sh": script });
  await app.launch();
  await app.page.click("Playbooks");
  await app.page.click("Migrate the database");
  await app.page.click("Run");
  await app.page.click("Start");
  await app.page.press(await app.page.field("No sandbox"));
  await app.page.click("Always allow for migrate");
  await until("the step to start", () => existsSync(log));

  await app.restart({ dark: true, size: [800, 600] });
  const { page } = app;
  await page.find("nav [aria-label^='1 waiting']");
  await page.browser.keys(["Control", "3"]);
  await waitForFocus(page, "[aria-label=Runs]");
  await type(page, "Enter");
  await seeSteps(page, "Cut off", "Not run");
  await page.assertAccessible();
  await app.screenshot("runs-cut-off-dark");
  assert.equal(await readFile(log, "utf8"), "x\n");

  // A pause cuts a step off in the same way.
  await type(page, "r");
  await until("the second start", async () => (await readFile(log, "utf8")) === "x\nx\n");
  await page.click("Pause");
  await seeSteps(page, "Cut off", "Not run");
  await app.writeFile("gate", "");
  await page.click("Repeat it");
  await seeSteps(page, "Done", WAITS);
  await page.see("migrated", `${RUN} pre`);
  await app.screenshot("runs-resumed-dark");
  await page.click("Run actions");
  await page.click("Cancel the run");
  await page.see("Cancelled", ".outcome");
});
