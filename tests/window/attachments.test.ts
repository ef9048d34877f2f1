import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { seeAnswer, send } from "./harness/chat.ts";
import { choose, dropAt } from "./harness/files.ts";
import { windowTest } from "./harness/index.ts";

const IMAGE = join(import.meta.dirname, "../../icons/32x32.png");

windowTest(
  "files are attached by picker, drop and paste, and travel in a bundle",
  {},
  async (app) => {
    await app.launch();
    const { page, model } = app;
    await choose(app, "Attach files", await app.writeFile("picked.txt", "PICKED-TEXT"));
    await page.see("picked.txt", ".attached");

    await dropAt(app, [600, 200], await app.writeFile("dropped.md", "DROPPED-TEXT"));
    await page.see("dropped.md", ".attached");
    await page.seeNo("Import", "[role=dialog]");

    await dropAt(app, [600, 200], await app.writeFile("tea/SKILL.md", "Boil the water."));
    await page.see("Import", "[role=dialog]");
    await page.browser.keys("Escape");
    await page.seeNo("SKILL.md", ".attached");

    await app.desktop.start("xclip", [
      "-quiet",
      "-selection",
      "clipboard",
      "-t",
      "image/png",
      IMAGE,
    ]);
    await (await page.field("Message")).click();
    await app.desktop.run(
      "xdotool",
      "windowactivate",
      "--sync",
      await app.windowId(),
      "key",
      "ctrl+v",
    );
    await page.see(".png", ".attached");
    await app.screenshot("attachments");

    model.script({ text: "I see three." });
    await send(page, "what is in these?");
    await seeAnswer(page, "I see three.");
    for (const part of [/PICKED-TEXT/, /DROPPED-TEXT/, /data:image\/png;base64/])
      assert.match(model.prompts[0] ?? "", part);

    const [markdown, bundle] = [
      join(app.desktop.home, "out.md"),
      join(app.desktop.home, "out.zip"),
    ];
    await page.click("Conversation actions");
    await choose(app, "Export as text (Markdown)…", markdown);
    await page.see("out.md");
    assert.match(await readFile(markdown, "utf8"), /I see three\./);
    await page.click("Conversation actions");
    await choose(app, "Export with attachments…", bundle);
    await page.see("out.zip");

    await page.click("New conversation");
    await page.seeNo("I see three.", "article");
    await choose(app, "Import a conversation", bundle);
    await seeAnswer(page, "I see three.");
    await page.click("dropped.md");
    await page.seeValue("dropped.md", "DROPPED-TEXT");
  },
);
