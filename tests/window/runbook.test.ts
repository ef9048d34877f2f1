import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { composerText } from "./harness/chat.ts";
import { choose, drop } from "./harness/files.ts";
import { until, windowTest, withApp, type App } from "./harness/index.ts";
import { skill } from "./harness/library.ts";
import { addPlan, RUN, seeSteps, startRun, type, waitForFocus } from "./harness/runs.ts";
import { notifications, Tray } from "./harness/services.ts";
import { closeMain, MAIN, seeHidden } from "./harness/windows.ts";

const WAITS = "Waiting for you";
const PICTURE = join(import.meta.dirname, "../../icons/128x128.png");

const FAILOVER = `# Fail the shop's database over

Use this when the primary has been unreachable for five minutes. It costs $5 to $20 a minute.

## Who to call

1. Dana Okafor, database lead: +1 555 0100
2. The payments desk: +1 555 0101

## Steps

1. Stop the writers:

\`\`\`sh
echo "stopping $ARGUMENTS"; until [ -e ~/go ]; do sleep 0.1; done; echo "all $((1 + 2)) stopped"
\`\`\`

**Do not go on until the lag is 0.**

2. Promote the replica.

   | Region | Replica |
   |---|---|
   | Europe | db-2 |

   ![The two regions](regions.png) ![Load](https://example.invalid/load.png)

   \`\`\`sh
   echo "promoting"; sleep 60
   \`\`\`

3. Point the shop at it.

## Rollback

1. Start the writers on the old primary.

## Afterwards

Write the post-mortem within two days.`;

async function addFailover(app: App): Promise<void> {
  await app.writeFile("packs/failover/regions.png", await readFile(PICTURE));
  const text = skill("failover", "Fails the database over.", FAILOVER);
  await app.cli("import", dirname(await app.writeFile("packs/failover/SKILL.md", text)));
}

function seePicture({ page }: App, alt: string): Promise<unknown> {
  const isDrawn = (css: string) => document.querySelector<HTMLImageElement>(css)?.naturalWidth;
  return until(alt, () => page.browser.execute(isDrawn, `${RUN} img[alt$="${alt}"]`));
}

windowTest("a runbook is in sight, runs its commands, and is rolled back", {}, async (app) => {
  await addFailover(app);
  await app.launch();
  const { page, model } = app;
  const hostile = `shop"; touch ~/a; $(touch ~/b) \`touch ~/c\``;
  await startRun(page, "failover");
  await page.see("Do not go on until the lag is 0.", "[aria-label=Plan]");
  await page.fill("Details", hostile);
  await page.fill("Name this run (optional)", "INC-2041");
  await page.assertAccessible();
  await app.screenshot("runbook-plan");
  await type(page, "Enter");

  await seeSteps(page, WAITS, "Not run", "Not run");
  for (const text of ["INC-2041", "$5 to $20", "Dana Okafor", "db-2", "old primary", "post-mortem"])
    await page.see(text, RUN);
  await seePicture(app, "The two regions");
  assert.equal((await page.texts(`${RUN} img`)).length, 1);
  await app.screenshot("runbook-run");

  await type(page, "1");
  await page.see("VALUE_1 =", ".command");
  await page.seeNo("VALUE_1=", ".command");
  await page.assertAccessible();
  await app.screenshot("runbook-approval");
  await type(page, "Tab", "Enter");
  await page.see(`stopping ${hostile}`, ".command pre");
  await page.seeNo("all 3 stopped", ".command pre");
  await app.writeFile("go", "");
  await page.see("all 3 stopped", ".command pre");
  await page.see("Succeeded", ".command");
  for (const name of "abc") assert.equal(existsSync(join(app.desktop.home, name)), false);

  await type(page, "d");
  await seeSteps(page, "Done", WAITS, "Not run");
  await page.browser.keys(["Control", "z"]);
  await seeSteps(page, WAITS, "Not run", "Not run");
  await page.see("Undone", RUN);
  model.script({ text: "Yes, **all three** have stopped." });
  await type(page, "q", "Is it safe?", "Enter");
  await page.see("Yes, all three have stopped.", RUN);
  assert.match(model.prompts[0] ?? "", /all 3 stopped/);
  await page.assertAccessible();
  await app.screenshot("runbook-history");
  await type(page, "d");

  await page.press(await page.find("[title='Run command 1 of step 2']"));
  await page.click("Allow once");
  await page.see("promoting", ".command pre");
  await page.control("Stop the command");
  await page.browser.keys(["Control", "."]);
  await page.seeNo("Stop the command", RUN);
  await type(page, "f", "It hangs", "Enter");
  await seeSteps(page, "Done", "Failed", "Not run");
  await page.control("Hand it to the agent");
  await app.screenshot("runbook-failed");
  await page.browser.keys(["Shift", "B"]);
  await seeSteps(page, "Done", "Failed", "Not run", WAITS);
  await type(page, "d");
  await page.see("Rolled back", ".outcome");
  await page.see("all 3 stopped", ".command pre");

  await page.fill("Search runs", "nowhere");
  await page.see("Nothing found");
  await page.fill("Search runs", "hangs");
  await page.see("INC-2041", "[aria-label=Runs]");
  await page.click("Filter by state");
  await page.click("Under way");
  await page.see("Nothing found");
});

const ROTATE = `playbook: 2
title: Rotate the signing key
inputs:
  - {name: env, choices: [staging, production], required: true}
  - {name: days, type: number, default: "90"}
  - {name: token, type: secret, required: true, description: Your vault token.}
steps:
  - {confirm: The change was approved., when: {input: env, is: production}}
  - {tool: rotate, with: {token: $token}}
  - confirm: Logins work.
  - {tool: rotate, with: {token: $token}}
tools:
  - name: rotate
    description: Rotates the key.
    input: {type: object, properties: {token: {type: string}}}
    run: [scripts/rotate.sh]
`;
const TOKEN = "hvs.Zq81-night-owl";

windowTest(
  "a step fails, is tried again, and its record outlasts a kill while its secret does not",
  {},
  async (app) => {
    const { home } = app.desktop;
    const script = `[ -e ${home}/open ] || { echo "The vault is sealed" >&2; exit 1; }
echo "rotated with $(tee -a ${home}/given)"`;
    await addPlan(app, "rotate", ROTATE, { "rotate.sh": script });
    await app.launch();
    let { page } = app;
    await startRun(page, "rotate");
    await page.click("env");
    await page.click("staging");
    await page.fill("days (optional)", "soon");
    await page.see("must be a number");
    await page.fill("token", TOKEN);
    assert.equal(await (await page.field("token")).getAttribute("type"), "password");
    await app.screenshot("runbook-inputs");
    await page.fill("days (optional)", "30");
    await page.see("Will be skipped", "[aria-label=Plan]");
    await page.click("Start");
    await page.press(await page.field("No sandbox"));
    await page.click("Allow once");
    await seeSteps(page, "Skipped", "Failed", "Not run", "Not run");
    await page.see("The vault is sealed", RUN);
    await page.assertAccessible();

    await drop(app, await app.writeFile("vault.log", "sealed since 02:58\n"));
    await page.click("View vault.log");
    assert.match(await (await page.find("[role=dialog] textarea")).getValue(), /since 02:58/);
    await page.click("Close");
    await app.writeFile("open", "");
    await page.click("Try again");
    await page.press(await page.field("No sandbox"));
    await page.click("Allow once");
    await seeSteps(page, "Skipped", "Done", WAITS, "Not run");
    await page.click("Add to step 2");
    await page.click("Add a note");
    await waitForFocus(page, ".writer textarea");
    await type(page, "Dana unsealed it", "Enter");
    await page.see("Dana unsealed it", ".moment");
    await app.desktop.start("xclip", ["-quiet", "-sel", "clipboard", "-t", "image/png", PICTURE]);
    await until("the picture to be copied", () => app.desktop.clipboard("image/png"));
    await page.browser.keys(["Control", "v"]);
    await seePicture(app, "Screenshot.png");

    await app.restart({ dark: true, size: [800, 700] });
    ({ page } = app);
    await page.browser.keys(["Control", "3"]);
    await waitForFocus(page, "[aria-label=Runs]");
    await type(page, "Enter");
    await seeSteps(page, "Skipped", "Done", WAITS, "Not run");
    await app.screenshot("runbook-resumed-dark");
    await type(page, "d");
    await waitForFocus(page, "[role=dialog] [type=password]");
    await page.assertAccessible();
    await type(page, TOKEN, "Enter");
    await page.press(await page.field("No sandbox"));
    await page.click("Allow once");
    await page.see("Finished", ".outcome");
    assert.equal((await readFile(join(home, "given"), "utf8")).split(TOKEN).length, 3);
    await page.click("Add to step 2");
    await page.click("Add a note");
    await waitForFocus(page, ".writer textarea");
    await type(page, `Revoked ${TOKEN}`, "Enter");
    await waitForFocus(page, "[role=dialog] [type=password]");
    await type(page, TOKEN, "Enter");
    await page.see("Revoked [secret: token]", ".moment");
    await page.seeNo(TOKEN);

    await page.browser.keys("F2");
    await page.fill("Name", "CHG-77");
    await type(page, "Enter");
    await page.see("CHG-77", `${RUN} h2`);
    const file = join(home, "timeline.md");
    await page.click("Run actions");
    await choose(app, "Export as Markdown…", file);
    await page.see("Exported to");
    const timeline = await readFile(file, "utf8");
    assert.match(
      timeline,
      /CHG-77[^]*vault is sealed[^]*vault\.log[^]*rotated with[^]*Dana unsealed/,
    );
    assert.match(timeline, /Screenshot\.png[^]*rotated with/);
    assert.match(timeline, /allowed/i);
    await page.browser.keys(["Control", "Shift", "c"]);
    await until("the timeline", async () =>
      /CHG-77[^]*vault\.log/.test(await app.desktop.clipboard()),
    );

    await page.click("Run again");
    await page.seeValue("days (optional)", "30");
    await page.seeValue("token", "");

    await app.kill();
    const all = await readdir(home, { recursive: true, withFileTypes: true });
    const holders = [];
    for (const entry of all.filter((it) => it.isFile()))
      if ((await readFile(join(entry.parentPath, entry.name))).includes(TOKEN))
        holders.push(entry.name);
    // Only the script's own note of what it was given.
    assert.deepEqual(holders, ["given"]);
  },
);

windowTest("a reading is corrected once, and the run is handed over", {}, async (app) => {
  const body = "## Contacts\n\n1. Page the on-call engineer.\n2. Ring the duty manager.";
  await app.addPlaybook("escalate", "Escalates an outage.", body);
  await app.launch();
  const { page } = app;
  await startRun(page, "escalate");
  await page.see("None of its lists was read as steps");
  await page.press(await page.find("[role=dialog] .list [role=radio]:first-child"));
  await page.see("changed by you");
  await page.click("Cancel");
  await startRun(page, "escalate");
  await page.click("Start");
  await seeSteps(page, WAITS, "Not run");
  await type(page, "n", "No answer", "Enter");
  await seeSteps(page, "Done", WAITS);

  const file = join(app.desktop.home, "night.playbookrun");
  await page.browser.keys(["Control", "Shift", "h"]);
  await page.see("approvals and secrets do not");
  await choose(app, "Save the file…", file);
  await page.see("Send it to your colleague");

  await withApp({}, async (colleague) => {
    await colleague.launch();
    // On the chat, where any other file would be attached.
    await drop(colleague, file);
    await colleague.page.see("1 of 2 steps", "[role=dialog]");
    await colleague.page.see("added to your library as escalate", "[role=dialog]");
    await colleague.page.assertAccessible();
    await colleague.screenshot("runbook-receive");
    await colleague.page.click("Take over the run");
    await seeSteps(colleague.page, "Done", WAITS);
    await colleague.page.see("No answer", RUN);
    await colleague.page.click("Done");
    await colleague.page.see("Finished", ".outcome");

    await colleague.start(await colleague.writeFile("cut.playbookrun", "not a run"));
    await colleague.page.see("is damaged", "[role=dialog]");
  });
});

windowTest("a run from the command line notifies, and shows in the tray", {}, async (app) => {
  const plan =
    "playbook: 1\nsteps: [{tool: probe}]\ntools: [{name: probe, description: Probes., run: [scripts/probe.sh]}]\n";
  await addPlan(app, "probe", plan, { "probe.sh": "echo 'No route to host' >&2; exit 1" });
  const tray = await Tray.start(app.desktop);
  const titles = await notifications(app.desktop);
  await app.launch();
  await closeMain(app);
  await seeHidden(app, MAIN);

  await assert.rejects(app.cli("run", "probe", "--allow", "probe", "--name", "INC-9"));
  await until("a notification", () => titles.some((title) => /run of probe .*failed/.test(title)));
  await tray.click("INC-9: failed");
  await app.page.see("No route to host", RUN);
  await app.page.control("Try again");
});

const RESTORE = `playbook: 2
title: Restore a backup
inputs:
  - {name: env, choices: [staging, production], required: true}
  - {name: verify, type: yes-no}
steps:
  - {tool: restore}
  - {tool: restore}
  - {tool: restore, when: verify}
tools:
  - {name: restore, description: Restores., run: [scripts/restore.sh]}
`;

windowTest("in chat, failed steps are done by hand, by the agent, or skipped", {}, async (app) => {
  await addPlan(app, "restore", RESTORE, { "restore.sh": "echo 'The disk is full' >&2; exit 1" });
  await app.launch();
  const { page, model } = app;
  await type(page, "/restore ");
  await page.click("Env");
  await page.click("production");
  await page.click("Verify");
  await until("the message", async () =>
    /env=production verify=yes/.test(await composerText(page)),
  );
  await app.screenshot("runbook-fields");
  await page.click("Send");

  await page.click("Always allow for restore");
  await page.click("Do it myself");
  await page.click("Done");
  await page.see("Step 2 of 3", ".run");
  model.script({ text: "I made room, and restored it." });
  await page.click("Hand it to the agent");
  await page.see("I made room", ".run");
  await page.click("Stop");
  await page.see("1 step failed", ".run");
  await page.assertAccessible();
  await app.screenshot("runbook-chat");
  await page.click("Skip");
  await waitForFocus(page, ".remedies input");
  await type(page, "Checked by eye", "Enter");
  await page.see("Finished · 2 done, 1 skipped", ".run");
});
