/** Every view of a crowded library with awkward text in it. Look at the pictures after a change. */
import assert from "node:assert/strict";
import { seeAnswer, send } from "./harness/chat.ts";
import { copyToClipboard } from "./harness/files.ts";
import { windowTest, type App } from "./harness/index.ts";
import { skill } from "./harness/library.ts";
import { inEveryLook } from "./harness/looks.ts";
import { addPlan } from "./harness/runs.ts";
import { TeamServer } from "./harness/team-server.ts";
import { enter, openQuick } from "./harness/windows.ts";

const LONG = "a-very-long-name-that-goes-on-and-on-until-the-limit-of-64-chars";
const CHINESE = "每天下班前整理工作日报，列出已完成的事项、遇到的问题和明天的计划。";
const ARABIC = "لخّص تذكرة الدعم في ثلاث نقاط، وحدّد الأولوية والفريق المسؤول عنها.";
const STEPS = `1. ${CHINESE}\n2. ${ARABIC}\n3. Open https://example.invalid/${"x".repeat(120)}`;
const PLAN = `playbook: 1
title: ${ARABIC}
inputs: [{name: an_input_with_a_rather_long_name, description: ${CHINESE}}]
editable: [title, inputs]
steps:
  - {tool: show_chart, with: {type: line, title: 工作日报, rows: "日,完成\\n一,3\\n二,5\\n三,4"}}
  - confirm: ${CHINESE}
  - do: ${ARABIC}
success: [{contains: 完成}]
`;

function styles(app: App, selector: string, property: string): Promise<string[]> {
  return app.page.browser.execute(
    (css, name) =>
      [...document.querySelectorAll(css)].map((node) =>
        getComputedStyle(node).getPropertyValue(name),
      ),
    selector,
    property,
  );
}

async function fill(app: App): Promise<void> {
  const chore = (_, number) => ({ name: `chore-${number}`, description: "Tidies.", body: "Go." });
  const playbooks = [
    { name: LONG, description: `${ARABIC} ${CHINESE} `.repeat(4), body: STEPS },
    { name: "a-日报", description: CHINESE, body: STEPS },
    { name: "a-تذكرة", description: ARABIC, body: STEPS },
    ...Array.from({ length: 1996 }, chore),
  ];
  await app.cli("import", await app.writeFile("all.json", JSON.stringify(playbooks)));
  await addPlan(app, "a-plan", PLAN);
  await app.writeFile(".claude/settings.json", "{}");
}

windowTest("no view overflows the window, and axe finds nothing serious", {}, async (app) => {
  await fill(app);
  await inEveryLook(app, "tour", async (look) => {
    const { page, model } = app;
    await page.see("What needs doing?");
    await look("chat-new");
    model.script({ text: `## ${CHINESE}\n\n${ARABIC}\n\n${STEPS}` });
    await send(page, `/${LONG} ${ARABIC}`);
    await seeAnswer(page, "example.invalid");
    await look("chat");
    await page.browser.keys(["Control", "k"]);
    await page.find("[role=dialog] [role=option]");
    await look("finder");
    const arabic = "[role=dialog] .detail";
    assert.equal((await styles(app, arabic, "direction"))[0], "rtl");
    assert.equal((await styles(app, arabic, "text-overflow"))[0], "ellipsis");
    await page.browser.keys("Escape");

    await page.click("Playbooks");
    await page.see("2,000 playbooks");
    await look("library");
    await page.click(LONG);
    for (const tab of ["Write", "Options", "Files", "Test", "History", "Usage"]) {
      await page.click(tab);
      await look(tab.toLowerCase());
    }
    await page.browser.keys(["Control", "f"]);
    await page.fill("Search playbooks", "a-plan");
    await page.see("/a-plan", "[role=option] p");
    const titled = "[role=option]:has(bdi) :is(.title, p)";
    assert.deepEqual(await styles(app, titled, "direction"), ["rtl", "ltr"]);
    await page.press(await page.find("[role=option]:has(bdi)"));
    await page.click("Write");
    await page.click("Steps");
    await look("steps");
    await page.click("Options");
    await page.click("Your own settings for this playbook");
    await look("own-settings");

    await page.click("Run");
    await page.find("[aria-label=Plan]");
    await look("run-start");
    await page.click("Start");
    await page.find("[aria-label=Run] canvas");
    await look("run");

    await page.click("Settings");
    for (const part of [
      "Model",
      "Tools and limits",
      "Other agents",
      "Folders and backup",
      "Appearance",
    ]) {
      await page.click(part);
      await look(`settings-${part.split(" ")[0]?.toLowerCase()}`);
    }
  });
});

windowTest("nor do the dialogs, the catalog, the trash and the quick window", {}, async (app) => {
  const description = `${ARABIC} ${CHINESE}`;
  const server = await TeamServer.start(app);
  const theirs = server.device("laptop", await server.addUser("platform-reliability-team"));
  server.useToken(await server.addUser("support"));
  for (const name of [LONG, "a-日报"]) await theirs.release(name, description, STEPS);
  await app.cli("add", "platform-reliability-team/a-日报");
  await theirs.release(
    "a-日报",
    CHINESE,
    `${STEPS}\n\n\`\`\`sh\ncurl https://example.invalid\n\`\`\``,
  );
  await app.cli("sync");
  for (const name of [LONG, "a-تذكرة"]) await app.addPlaybook(name, description, STEPS);
  await app.cli("delete", "a-تذكرة");
  const form = "---\narguments: [an_argument_with_a_rather_long_name, order, reason]\n---\nGo.";
  await app.cli("new", "Refund 日报", "--file", await app.writeFile("form.md", form));
  await copyToClipboard(app, skill(LONG, CHINESE, ARABIC));

  await inEveryLook(app, "tour", async (look, lookAtDialog) => {
    const { page, model } = app;
    await page.fill("Message", "/");
    await page.find("[aria-label=Playbooks] [role=option]");
    await look("slash");
    await page.fill("Message", "/refund-日报 ");
    await page.field("Reason");
    await look("form");
    const command = `echo ${CHINESE} ${"x".repeat(120)}`;
    model.script({ call: "run_command", arguments: { command } }, { text: "Not run." });
    await send(page, ARABIC);
    await page.control("Deny");
    await look("approval");
    await page.click("Deny");
    await seeAnswer(page, "Not run.");

    await page.click("Playbooks");
    await page.press(await page.field("Select all"));
    await page.see("3 playbooks selected");
    await look("selection");
    await page.click("Clear selection");
    await page.click("Needs attention");
    await page.see("Updates waiting");
    await look("attention");
    await page.click("Back to all playbooks");
    await page.click("New playbook");
    await page.field("Title");
    await look("new");
    await page.browser.keys(["Control", "f"]);
    await page.click("Import and export");
    await page.click("Paste a playbook's text…");
    await page.field("Text of the playbook");
    await page.browser.keys(["Control", "v"]);
    await page.click("Preview");
    await lookAtDialog("import", "1 conflicting");
    await page.click("Import and export");
    await page.click("Export all…");
    await lookAtDialog("export", "Adjust for other apps");
    await page.click(LONG);
    await page.click("Share with your team…");
    await lookAtDialog("publish", CHINESE);
    await page.browser.keys(["Control", "f"]);
    await page.click("a-日报");
    await look("added");
    await page.click("Review update");
    await lookAtDialog("update", "curl");

    await page.browser.keys(["Control", "f"]);
    await page.click("Team (1)");
    await page.see("no users yet");
    await look("catalog");
    await page.click(LONG);
    await page.see(CHINESE, "[aria-label=Preview]");
    await look("public");
    await page.browser.keys(["Control", "f"]);
    await page.click("Trash");
    await page.control("a-تذكرة");
    await look("trash");

    await openQuick(app);
    await page.find("[role=option]");
    await look("quick");
    await enter(app, "very");
    await page.field("Details");
    await look("quick-arguments");
    model.script({ text: STEPS });
    await enter(app, "now");
    await page.see("example.invalid", "[aria-label=Answer][aria-busy=false]");
    await look("quick-answer");
  });
});

windowTest("nor does the welcome", { starters: true, firstLaunch: true }, async (app) => {
  await inEveryLook(app, "tour", async (look) => {
    await app.page.see("LM Studio is running");
    await look("welcome");
  });
});
