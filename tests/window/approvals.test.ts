import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { seeAnswer, send } from "./harness/chat.ts";
import { choose } from "./harness/files.ts";
import { until, windowTest, type App } from "./harness/index.ts";

/** Scripts a turn that runs `command` and then says `text`. */
function run(app: App, command: string, text: string): void {
  app.model.script({ call: "run_command", arguments: { command } }, { text });
}

/** Whether a good part of the chart's canvas is filled, which its axes alone would not do. */
function hasBars(): boolean {
  const canvas = document.querySelector("canvas");
  const pixels = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
  const solid = pixels?.filter((value, at) => at % 4 === 3 && value === 255) ?? [];
  return solid.length > 5000;
}

windowTest(
  "a command runs only when allowed, a chart needs no approval, and a grant can be revoked",
  {},
  async (app) => {
    await app.addPlaybook("tally", "Counts.", "Run the command.");
    await app.launch();
    const { page } = app;
    const file = join(app.desktop.home, "tally.txt");
    const command = `echo one >> ${file}; echo counted`;

    run(app, command, "I did not run it.");
    await send(page, "/tally now");
    await page.see(command, ".asked");
    await page.see("Waiting for you", "[aria-label=Conversations]");
    await page.assertAccessible();
    await app.screenshot("approval");
    await page.click("Deny");
    await seeAnswer(page, "1 denied");
    assert.equal(existsSync(file), false);

    for (const [button, text] of [
      ["Allow once", "First."],
      ["Always allow for tally", "Second."],
      [null, "Third."],
    ] as const) {
      run(app, command, text);
      await send(page, "/tally now");
      if (button) {
        await page.press(await page.field("No sandbox"));
        await page.see("it can do anything that you can");
        await page.click(button);
      }
      await seeAnswer(page, text);
    }
    assert.equal(await readFile(file, "utf8"), "one\none\none\n");
    await page.press(await page.find(".trace button"));
    await page.press(await page.find(".trace .inside button"));
    await page.see("counted", ".trace pre");
    await app.screenshot("trace");

    const rows = "day,cups,pots\n<b>Monday</b>,1200,\nTuesday,7,2";
    const chart = { call: "show_chart", arguments: { type: "bar", title: "Tea", rows } };
    app.model.script(chart, { text: "Drawn, and nobody was asked." });
    await send(page, "draw it");
    await seeAnswer(page, "Drawn");
    await until("the bars", () => page.browser.execute(hasBars));
    await page.assertAccessible();
    await page.click("Table");
    await page.see("<b>Monday</b>", "figure tbody th");
    await page.see("1,200", "figure td");

    await page.click("Settings");
    await page.see("tally may run a command, with no sandbox");
    await page.click("Ask me again");
    await page.seeNo("tally may run a command");
    await page.click("Chat");
    run(app, command, "Unused.");
    await send(page, "/tally now");
    await page.control("Allow once");
  },
);

windowTest(
  "a kill in mid-turn keeps what happened, and repeats nothing unasked",
  {},
  async (app) => {
    await app.addPlaybook("slow", "Takes long.", "Run the command.");
    await app.launch();
    const file = join(app.desktop.home, "out", "started.txt");
    const command = `echo x >> ${file}; sleep 20`;
    const call = { call: "run_command", arguments: { command, folders: [dirname(file)] } };
    app.model.script(call);
    await send(app.page, "/slow now");
    await app.page.click("Always allow for slow");
    await until("the command to start", () => Promise.resolve(existsSync(file)));

    await app.restart({ dark: true });
    await app.page.click("/slow now");
    await seeAnswer(app.page, "Interrupted.");
    await seeAnswer(app.page, "The outcome of run_command is unknown");
    app.model.script(call);
    await app.page.click("Continue");
    await app.page.see("may already have taken effect", ".asked");
    await app.screenshot("interrupted-dark");
    assert.equal(await readFile(file, "utf8"), "x\n");
  },
);

windowTest(
  "a granted folder is read unasked, up to the cap, and named as a source",
  {},
  async (app) => {
    const path = await app.writeFile("notes/held.txt", "Three jobs are held.");
    await app.launch();
    const { page, model } = app;
    await page.click("Settings");
    await choose(app, "Allow a folder…", dirname(path));
    await page.see(dirname(path), "li");
    await page.fill("Tool calls per reply", "1");
    await page.click("Save limits");
    await page.see("Limits saved");

    await page.click("Chat");
    const read = { call: "read_file", arguments: { path } };
    model.script(read, read, { text: "Three are held." });
    await send(page, "how many jobs are held?");
    await seeAnswer(page, "Limit reached.");
    await page.see(path, ".sources");
    await page.click("Continue");
    await seeAnswer(page, "Three are held.");
    await page.see("tokens", ".total");
    await app.screenshot("capped");
  },
);

windowTest(
  "a pasted MCP server is off until switched on, and says why it fails",
  {},
  async (app) => {
    await app.launch();
    const { page } = app;
    await page.click("Settings");
    await page.click("Add a server…");
    await app.screenshot("mcp-dialog");
    await page.click("Paste JSON");
    await page.fill("Configuration", '{"mcpServers": {"notes": {"command": "no-such-program"}}}');
    await page.click("Add");
    await page.see("Off", "li");
    await page.click("Use notes");
    await page.see("Failed", "li");
    await page.assertAccessible();
    await app.screenshot("settings-agent");
  },
);

windowTest(
  "the sandbox stops a command, says so, and takes a folder that is allowed",
  {},
  async (app) => {
    await app.launch();
    const { page } = app;
    const folder = join(app.desktop.home, "reports");
    await mkdir(folder);
    const command = `echo written > ${folder}/today.txt`;

    run(app, command, "It was stopped.");
    await send(page, "write the report");
    await page.see("It runs in a sandbox, with no network");
    await page.click("Allow once");
    await seeAnswer(page, "It was stopped.");
    await page.see("The sandbox kept a command from");
    assert.equal(existsSync(join(folder, "today.txt")), false);

    const asking = { command, network: true, folders: [folder] };
    app.model.script({ call: "run_command", arguments: asking }, { text: "It is written." });
    await send(page, "try again");
    await page.see(`Read and write ${folder}`);
    await page.see("It runs in a sandbox, with the network. It can");
    await page.assertAccessible();
    await app.screenshot("approval-sandbox");
    await page.press(await page.field("Use the network"));
    await page.see("with no network");
    await page.click("Allow once");
    await seeAnswer(page, "It is written.");
    assert.equal(await readFile(join(folder, "today.txt"), "utf8"), "written\n");
  },
);
