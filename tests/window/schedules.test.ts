import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { seeAnswer, send } from "./harness/chat.ts";
import { until, windowTest, type App } from "./harness/index.ts";

const COUNT = "nav .count";

/** Adds a schedule that is due once, in a few seconds. */
async function soon(app: App, name: string, ...more: string[]): Promise<void> {
  await app.cli(
    "schedule",
    "add",
    name,
    "--at",
    new Date(Date.now() + 3000).toISOString(),
    ...more,
  );
}

windowTest(
  "a schedule fires, waits for an approval across a restart, and finishes",
  {},
  async (app) => {
    await app.addPlaybook("end-of-day", "Reports on the day.", "Count the tickets, and report.");
    const result = join(app.desktop.home, "report.md");
    app.model.script(
      { call: "run_command", arguments: { command: "echo 42 tickets" } },
      { text: "We closed **42** tickets." },
      { text: "Forty-two." },
    );
    await app.launch();
    await soon(app, "end-of-day", "--output", result);
    await app.page.find(`${COUNT}[data-count="1"]`);
    await app.page.click("Inbox");
    await app.page.see("echo 42 tickets", ".asked");

    await app.restart({ dark: true });
    const { page } = app;
    await page.find(`${COUNT}[data-count="1"]`);
    await page.click("Inbox");
    await page.see("echo 42 tickets", ".asked");
    await page.assertAccessible();
    await app.screenshot("inbox-waiting");
    await page.click("Always allow for end-of-day");
    await page.see("We closed 42 tickets.", "[data-page]");
    await page.see("Done", "header [role=status]");
    await app.screenshot("inbox-result");
    assert.equal(await readFile(result, "utf8"), "We closed **42** tickets.\n");
    assert.equal(app.model.prompts.length, 2);
    assert.match(app.model.prompts[1] ?? "", /tool_output[^]*42 tickets/);
    await until("the count to go", async () => (await page.texts(COUNT)).length === 0);

    await page.click("Open as a conversation");
    await page.see("end-of-day:", "[aria-label=Conversations]");
    await send(page, "In words?");
    await seeAnswer(page, "Forty-two.");
  },
);

windowTest(
  "a schedule is made from a playbook's page, tried, changed, paused and removed",
  {},
  async (app) => {
    await app.addPlaybook("end-of-day", "Reports on the day.", "Report on $ARGUMENTS.");
    await app.launch();
    const { page } = app;
    await page.click("Playbooks");
    await page.click("end-of-day");
    await page.click("Schedule…");
    await page.see("Every weekday at 17:00", "[role=dialog]");
    assert.equal((await page.texts("[role=dialog] time")).length, 3);
    await page.fill("Time", "25");
    await page.see("Type it as 17:00 or 5pm.");
    await page.fill("Time", "5:30pm");
    await page.fill("Time zone", "Berlin");
    await page.see("There is no time zone");
    await page.fill("Time zone", "Europe/Berlin");
    await page.fill("Details (optional)", "the support queue");
    await page.see("Every weekday at 17:30 (Europe/Berlin)");
    await page.assertAccessible();
    await app.screenshot("schedule-dialog");
    await page.click("Schedule");

    await page.see("It has not run yet.");
    app.model.script(
      { call: "run_command", arguments: { command: "echo queue" } },
      { text: "All quiet." },
    );
    await page.click("Run now");
    await page.click("Always allow for end-of-day");
    await page.see("All quiet.", "[data-page]");
    assert.match(app.model.prompts[0] ?? "", /Report on the support queue/);
    await page.click("Clear from the inbox");
    await page.see("Nothing is waiting");

    await page.click("Schedules");
    await page.see("It may run a command: echo queue");
    await page.see("Started by you");
    await page.assertAccessible();
    await app.screenshot("schedule");
    await page.click("Change…");
    await page.click("When");
    await page.click("Every hour");
    await page.click("Save");
    await page.see("Every hour", "[data-page]");
    await page.click("Pause");
    await page.click("Resume");
    await page.see("Next:", "header");
    await page.click("More actions");
    await page.click("Remove the schedule");
    await page.see("No schedules yet");
    await page.browser.keys(["Control", "z"]);
    await page.see("Every hour", "[aria-label=Schedules]");
  },
);

windowTest(
  "a schedule that is asked for in chat is a proposal, which also waits in the inbox",
  {},
  async (app) => {
    await app.addPlaybook("end-of-day", "Reports on the day.", "Report.");
    await app.launch({ size: [800, 700] });
    const { page } = app;
    const proposal = { name: "end-of-day", repeat: "friday", time: "16:00" };
    app.model.script({ call: "schedule_playbook", arguments: proposal }, { text: "Have a look." });
    await send(page, "Run my end-of-day report on Fridays at four");
    await page.see("Every Friday at 16:00", ".asked");
    await app.screenshot("schedule-proposal");
    await page.click("Inbox");
    await page.click("end-of-day");
    await page.see("The agent proposes to schedule it.", "[data-page]");
    assert.equal((await app.cli("schedule", "list", "--json")).trim(), "[]");
    await page.click("Schedule");
    await page.see("Nothing is waiting");
    assert.match(await app.cli("schedule", "list"), /Every Friday at 16:00/);
  },
);

windowTest("with no window open, a file that arrives starts its playbook", {}, async (app) => {
  await app.addPlaybook("invoice", "Checks an invoice.", "Check the invoice.");
  await app.writeFile("in/old.txt", "Paid.");
  await app.cli("schedule", "add", "invoice", "--folder", join(app.desktop.home, "in"));
  app.model.script({ text: "It is due on Monday." });
  const hidden = await app.start("--hidden");
  await app.writeFile("in/new.txt", "Amount: 120");
  await until("the result", async () =>
    (await app.cli("inbox", "--json")).includes("due on Monday"),
  );
  assert.match(app.model.prompts[0] ?? "", /Amount: 120/);
  await hidden.stop();
});

windowTest("a run that the sandbox stops has failed, and can be allowed more", {}, async (app) => {
  await app.addPlaybook("fetch", "Fetches the news.", "Fetch it.");
  await app.cli("schedule", "add", "fetch", "--cron", "0 3 29 2 *");
  const command = `git ls-remote ${app.model.url}/none | head`;
  const run = { call: "run_command", arguments: { command } };
  app.model.script(run, { text: "Nothing new." }, run, { text: "Fetched." });
  await app.launch();
  const { page } = app;
  await page.click("Inbox");
  await page.click("Schedules");
  await page.click("Run now");
  await page.click("Always allow for fetch");
  await page.see("The sandbox kept a command from using the network", "[data-page]");
  await page.see("Failed", "header [role=status]");
  await app.screenshot("inbox-sandbox");

  await page.click("Schedules");
  await page.click("Ask me again");
  await page.see("You have not allowed it anything yet");
  await page.click("Run now");
  await page.press(await page.field("Use the network"));
  await page.click("Always allow for fetch");
  await page.see("Done", "header [role=status]");
  await page.click("Schedules");
  await page.see("It may run a command, with the network");
  await page.assertAccessible();
  await app.screenshot("schedule-permission");
});
