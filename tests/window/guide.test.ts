/** Follows docs/guide.md on an empty library. With UPDATE_PICTURES=1 it renews the guide's pictures. */
import assert from "node:assert/strict";
import { copyFile, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { binary } from "./harness/app.ts";
import { chips, seeAnswer, waitForComposer } from "./harness/chat.ts";
import { answerChooser, copyToClipboard, drop } from "./harness/files.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { EDITOR, seeList, seeOpen, show } from "./harness/library.ts";
import { Notepad } from "./harness/notepad.ts";
import { MAIN, openQuick, press, seeFocused, seeHighlighted, type } from "./harness/windows.ts";

const DOCS = join(import.meta.dirname, "../../docs");
const GUIDE = await readFile(join(DOCS, "guide.md"), "utf8");
const blocks = (language: string) =>
  [...GUIDE.matchAll(/^```(\w+)\n([^]*?)^```$/gm)].flatMap(([, tag, text = ""]) =>
    tag === language ? [text] : [],
  );

const TITLE = "Refund reply";
const [TEXT = "", BY_NAME = "", OWN_WORDS = ""] = blocks("text").map((text) => text.trim());
const [CHECKLIST = ""] = blocks("markdown");
const MAIL = "The blue kettle from order 2210 leaks. I would like my money back.";
const reply = (cause: string) =>
  `Hello,\n\nThank you for telling us, and we are sorry that ${cause}. ` +
  "Your refund is on its way, and will reach you within **five working days**." +
  "\n\nKind regards,\n\nThe support team";
const DIALOG = "[role=dialog]";
const FIRST_LAUNCH = { firstLaunch: true };

async function picture(app: App, name: string): Promise<void> {
  assert.ok(GUIDE.includes(`(images/${name}.png)`), `The guide does not show ${name}.png`);
  const taken = await app.screenshot(`guide-${name}`);
  if (process.env.UPDATE_PICTURES) await copyFile(taken, join(DOCS, `images/${name}.png`));
}

/** Types with Enter for each line break, where xdotool would press Linefeed. */
function write(app: App, text: string): Promise<void> {
  return type(app, text.replaceAll("\n", "\r"));
}

async function seeFocus(app: App, name: string): Promise<void> {
  await until(`the focus on "${name}"`, async () => (await focused(app)) === name);
}

function focused({ page }: App): Promise<string | undefined> {
  return page.browser.execute(() => {
    const node = document.activeElement;
    return node?.getAttribute("aria-label") ?? node?.textContent.trim();
  });
}

/** Reaches a button with Tab, and presses it with Enter. */
async function tabTo(app: App, name: string, key = "Tab"): Promise<void> {
  await app.page.control(name);
  for (let stops = 0; (await focused(app)) !== name; stops++) {
    assert.ok(stops < 30, `Tab does not reach "${name}"`);
    await press(app, key);
    await app.page.settle();
  }
  await press(app, "Return");
}

/** The request in the user's own words must make the model load the playbook. */
function scriptAnswers({ model }: App): void {
  model.script(
    { text: reply("you were charged twice for order 1042") },
    { call: "load_playbook", arguments: { name: "refund-reply" } },
    { text: reply("your lamp arrived broken") },
    { text: reply("the kettle from order 2210 leaks") },
  );
}

async function stepsDone(app: App): Promise<number> {
  return [...(await app.cli("runs", "show")).matchAll(/Status: done/g)].length;
}

/** What either way through the guide must have saved, and have shown to the model. */
async function assertFollowed(app: App): Promise<void> {
  const { title, body } = await show(app, "refund-reply");
  assert.deepEqual([title, body.trim()], [TITLE, TEXT]);
  const [byName = "", offered = "", loaded = "", quick = ""] = app.model.prompts;
  assert.match(byName, /five working days.*charged twice/s);
  assert.match(offered, /refund-reply/);
  assert.doesNotMatch(offered, /under 100 words/);
  assert.match(loaded, /under 100 words/);
  assert.match(quick, /five working days.*blue kettle/s);
  await until("the run to end", async () => (await stepsDone(app)) === 3);
}

/** Waits until `done` steps have been ticked off, and the next one waits. */
async function seeStep(app: App, done: number): Promise<void> {
  await until(`step ${done + 1}`, async () => {
    const marks = await app.page.browser.$$("[aria-label=Run] [aria-label=Done]").length;
    return marks === done && app.page.control("Done");
  });
}

windowTest("the guide is followed by mouse", FIRST_LAUNCH, async (app) => {
  await app.launch({ size: [1100, 680] });
  const { page } = app;
  await page.control("Use LM Studio");
  await picture(app, "welcome");
  // The scripted hub has no search model, and its failed download would show in the pictures.
  await page.press(await page.find("[role=switch]"));
  await page.click("Use LM Studio");
  await page.see("What needs doing?");

  await page.click("Playbooks");
  await page.see("No playbooks yet");
  await page.click("New playbook");
  await page.fill("Title", TITLE);
  await (await page.field("Instructions")).click();
  await write(app, TEXT);
  await page.see("The support team", EDITOR);
  await seeOpen(page, "refund-reply");
  await page.click("Save");
  await page.see("Saved", ".footer");
  await picture(app, "editor");

  scriptAnswers(app);
  await page.click("Use in chat");
  await waitForComposer(page, "/refund-reply ");
  await (await page.field("Message")).addValue(BY_NAME.replace("/refund-reply ", ""));
  await page.click("Send");
  await seeAnswer(page, "charged twice");
  await page.click("New conversation");
  await page.see(TITLE, ".opening");
  await page.fill("Message", OWN_WORDS);
  await page.click("Send");
  await seeAnswer(page, "arrived broken");
  await page.control("Why this playbook?");
  await picture(app, "chat");

  await copyToClipboard(app, MAIL);
  await openQuick(app);
  await page.press(await page.find("[role=option]"));
  await page.field("Details");
  await page.press(await page.find(".actions button:nth-last-child(2)"));
  await until("the mail", async () => (await (await page.field("Details")).getValue()) === MAIL);
  await page.press(await page.find(".actions button:last-child"));
  await page.see("2210 leaks", "[aria-label=Answer][aria-busy=false]");
  await picture(app, "quick");
  await press(app, "Escape");
  await page.turnTo(MAIN);

  await page.click("Playbooks");
  await drop(app, await app.writeFile("Close the day.md", CHECKLIST));
  await page.control("Import 1 playbook");
  await picture(app, "import");
  await page.click("Import 1 playbook");
  await seeList(page, ["close-the-day", "refund-reply"]);
  await seeOpen(page, "close-the-day");
  await page.see("These words come from the text");
  assert.doesNotMatch((await page.texts("[aria-label=Playbook]")).join(), /SKILL\.md|problem/);

  await page.click("Run");
  await page.click("Start");
  for (const done of [0, 1, 2]) {
    await seeStep(app, done);
    await page.click("Done");
  }
  await assertFollowed(app);
});

windowTest("the guide is followed by keyboard alone", FIRST_LAUNCH, async (app) => {
  await app.launch();
  const { page } = app;
  await seeFocused(app, MAIN);
  await tabTo(app, "Use LM Studio");
  await page.see("What needs doing?");

  await press(app, "ctrl+2");
  await page.see("No playbooks yet");
  await press(app, "ctrl+n");
  await seeFocus(app, "Title");
  await write(app, `${TITLE}\n`);
  await seeFocus(app, "Instructions");
  await write(app, TEXT);
  await press(app, "ctrl+s");
  await page.see("Saved", ".footer");

  scriptAnswers(app);
  await press(app, "ctrl+1");
  await seeFocus(app, "Message");
  await write(app, `${BY_NAME}\n`);
  await seeAnswer(page, "charged twice");
  await press(app, "ctrl+n");
  await page.see("What needs doing?");
  await seeFocus(app, "Message");
  await write(app, `${OWN_WORDS}\n`);
  await seeAnswer(page, "arrived broken");
  assert.match((await chips(page)).join(), /refund.reply/i);

  const mail = await Notepad.start(app.desktop, "Mail");
  await copyToClipboard(app, MAIL);
  await openQuick(app);
  await type(app, "refund");
  await seeHighlighted(page, "refund-reply");
  await press(app, "Return");
  await seeFocus(app, "Details");
  await press(app, "ctrl+v");
  await until("the mail", async () => (await (await page.field("Details")).getValue()) === MAIL);
  await press(app, "Return");
  await page.see("Answered by", "[role=status]");
  await press(app, "ctrl+Return");
  await until("the pasted answer", () => mail.text.includes("2210 leaks"));
  await mail.daemon.stop();
  await seeFocused(app, MAIN);
  await page.turnTo(MAIN);

  await copyToClipboard(app, await app.writeFile("Close the day.md", CHECKLIST));
  await press(app, "ctrl+2", "ctrl+o");
  await answerChooser(app, await app.windowId());
  await tabTo(app, "Import 1 playbook");
  await page.seeNo("Import", DIALOG);
  await seeOpen(page, "close-the-day");

  await tabTo(app, "Run");
  await tabTo(app, "Start");
  for (const done of [0, 1, 2]) {
    await seeStep(app, done);
    await press(app, "d");
  }
  await assertFollowed(app);
});

windowTest("the guide's commands do what it says", {}, async (app) => {
  await symlink(binary("playbook"), join(app.desktop.home, "bin/playbook"));
  app.model.script(
    { text: "By name." },
    { call: "load_playbook", arguments: { name: "weekly-report" } },
    { text: "In my own words." },
  );
  await app.writeFile("guide.sh", blocks("sh").join(""));
  // On a terminal, since a checklist asks there, and with a "y" for each of its steps.
  const session = "while sleep 0.2; do echo y; done | script -qec 'bash -e guide.sh' /dev/null";
  const printed = await app.desktop.run("sh", "-c", session);

  assert.match(printed, /By name\.[^]*In my own words\./);
  const [byName = "", , loaded = ""] = app.model.prompts;
  assert.match(byName, /Done and Next week.*40 tickets/s);
  assert.match(loaded, /Done and Next week/);
  assert.equal(await stepsDone(app), 2);
});
