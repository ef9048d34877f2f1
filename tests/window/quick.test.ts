import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { seeAnswer, waitForComposer } from "./harness/chat.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { freePort } from "./harness/process.ts";
import { notifications, Tray } from "./harness/services.ts";
import { closeMain, copy, enter, MAIN, openQuick, press, QUICK, type } from "./harness/windows.ts";
import { seeClipboard, seeHidden, seeHighlighted, seeWindow } from "./harness/windows.ts";

const ANSWER = "[aria-label=Answer]";
const ENDED = `${ANSWER}[aria-busy=false]`;

async function addPlaybooks(app: App): Promise<void> {
  await app.addPlaybook("brew-tea", "Make a pot of oolong.", "Steep $ARGUMENTS.");
  await app.addPlaybook("summarize-ticket", "Condense a support ticket.", "Sum up: $ARGUMENTS");
}

/** Opens the quick window and chooses brew-tea, with keys alone. */
async function chooseTea(app: App) {
  const page = await openQuick(app);
  await page.field("Find a playbook");
  await enter(app, "tea");
  await page.field("Details");
  return page;
}

/** Tabs to a button and presses it. A driver's click would wait for ever on a window that hides. */
async function tabTo(app: App, name: string): Promise<void> {
  await until(`the focus on "${name}"`, async () => {
    if ((await app.page.texts("button:focus")).includes(name)) return true;
    const before = await app.page.browser.getActiveElement();
    await press(app, "Tab");
    await until(
      "the focus to move",
      async () => !isDeepStrictEqual(await app.page.browser.getActiveElement(), before),
    );
    return false;
  });
  await press(app, "Return");
}

windowTest("the hotkey runs a playbook on the clipboard's text, with no mouse", {}, async (app) => {
  const ticket = "Login loops <b>forever</b>\nsince Tuesday";
  await addPlaybooks(app);
  await app.launch();
  await app.page.fill("Message", "half a thought");
  await copy(app, ticket);

  const page = await openQuick(app);
  await seeHighlighted(page, "brew-tea");
  await type(app, "smtk");
  await seeHighlighted(page, "summarize-ticket");
  await until("the matched letters", async () => (await page.texts("mark")).join("") === "smtk");
  await press(app, "Return");
  const field = await page.field("Details");
  assert.equal(await field.getValue(), "");
  await press(app, "ctrl+v");
  await until("the clipboard's text", async () => (await field.getValue()) === ticket);
  assert.equal(app.model.requests.length, 0);

  app.model.script({ text: "The login ", end: "hold" });
  await press(app, "Return");
  await page.see("The login", `${ANSWER}[aria-busy=true]`);
  assert.ok(app.model.prompts[0]?.includes(JSON.stringify(`Sum up: ${ticket}`).slice(1, -1)));
  app.model.release("is **broken**.");
  await page.see("The login is broken.", ENDED);

  await press(app, "ctrl+c");
  await seeClipboard(app, "The login is **broken**.");
  await press(app, "ctrl+shift+c");
  await seeClipboard(app, `Sum up: ${ticket}\n`);

  await press(app, "ctrl+o");
  await seeWindow(app, MAIN);
  await seeHidden(app, QUICK);
  await seeAnswer(page, "The login is broken.");
  await press(app, "ctrl+n");
  await waitForComposer(page, "half a thought");
});

windowTest("the finder forgives a typo, takes a request, and ends in Ask", {}, async (app) => {
  const request = "Please condense this support ticket:\nthe printer is on fire";
  await addPlaybooks(app);
  await app.addPlaybook("evening", "Wind down.", "Pour the chamomile.");
  await app.launch();
  await copy(app, request);
  const page = await openQuick(app);

  // Only the ranking of a whole request reads bodies.
  await type(app, "could you pour me some chamomile");
  await seeHighlighted(page, "evening");
  await press(app, "ctrl+a");
  await type(app, "oolnog");
  await seeHighlighted(page, "brew-tea");
  await press(app, "ctrl+a", "ctrl+v");
  await seeHighlighted(page, "summarize-ticket");
  await press(app, "Return");
  await page.seeValue("Details", request);
  await press(app, "BackSpace", "BackSpace");
  await page.field("Find a playbook");

  await type(app, "oolong");
  await seeHighlighted(page, "brew-tea");
  await press(app, "Up");
  await seeHighlighted(page, "Ask: oolong");
  assert.equal(app.model.requests.length, 0);
  app.model.script({ text: "A half-oxidised tea." });
  await press(app, "Return");
  await page.see("A half-oxidised tea.", ENDED);

  await press(app, "ctrl+n");
  await type(app, "brew");
  await seeHighlighted(page, "brew-tea");
  await page.seeValue("Find a playbook", "brew");
});

windowTest("the keys reach every row of a long list", {}, async (app) => {
  for (const letter of "abcdefghijklmn") await app.addPlaybook(`tea-${letter}`, "Brew.", "Boil.");
  await app.launch();
  const page = await openQuick(app);
  await seeHighlighted(page, "tea-a");
  await press(app, "Up");
  await seeHighlighted(page, "tea-n");
  await press(app, "Down", "Next", "Down", "Down");
  await seeHighlighted(page, "tea-k");
});

windowTest("Escape hides a turn, which goes on and sends a notification", {}, async (app) => {
  await addPlaybooks(app);
  await Tray.start(app.desktop);
  const titles = await notifications(app.desktop);
  await app.launch();
  await closeMain(app);
  await seeHidden(app, MAIN);

  app.model.script({ text: "Steeping ", end: "hold" });
  const page = await chooseTea(app);
  await press(app, "Return");
  await page.see("Steeping", ANSWER);
  await press(app, "Escape");
  await seeHidden(app, QUICK);
  app.model.release("is over.");
  await until("a notification", () => titles.length > 0);
  assert.deepEqual(titles, ["brew-tea is done"]);

  await openQuick(app);
  await page.see("Steeping is over.", ENDED);
  await press(app, "Escape");
  await seeHidden(app, QUICK);
  await openQuick(app);
  await page.see("Recent");
  await seeHighlighted(page, "brew-tea");
});

windowTest("a hidden turn says that it waits, and the main window stops it", {}, async (app) => {
  await addPlaybooks(app);
  const notes = await app.writeFile("notes.txt", "Water at 90 degrees.");
  const tray = await Tray.start(app.desktop);
  const titles = await notifications(app.desktop);
  await app.launch();
  await closeMain(app);
  await seeHidden(app, MAIN);

  app.model.script({ text: "Looking ", end: "hold" }, { text: "Steeping ", end: "hold" });
  const page = await chooseTea(app);
  await press(app, "Return");
  await page.see("Looking", ANSWER);
  await press(app, "Escape");
  await seeHidden(app, QUICK);
  app.model.release({ call: "read_file", arguments: { path: notes } });
  await until("a notification", () => titles.length > 0);

  await tray.click("Quick window");
  await seeWindow(app, QUICK);
  await page.see(notes, ".approval");
  await tabTo(app, "Allow once");
  await page.see("Steeping", ANSWER);
  await press(app, "ctrl+o");
  await seeWindow(app, MAIN);
  await page.click("Stop");
  await page.see("Stopped", ".answer[aria-busy=false]");
  assert.deepEqual(titles, ["The agent needs your approval"]);
});

windowTest(
  "an approval is answered in the quick window, and a card is pointed to",
  {},
  async (app) => {
    await addPlaybooks(app);
    const notes = await app.writeFile("notes.txt", "Water at 90 degrees.");
    await app.launch();
    app.model.script(
      { call: "read_file", arguments: { path: notes } },
      { call: "save_playbook", arguments: { name: "boil", description: "Boil.", body: "Heat." } },
      { text: "I drafted one." },
    );
    const page = await chooseTea(app);
    await press(app, "Return");
    await page.see(notes, ".approval");
    await page.assertAccessible();
    assert.equal(app.model.prompts.length, 1);

    await tabTo(app, "Allow once");
    await page.see("proposes 1 change", ENDED);
    assert.match(app.model.prompts[1] ?? "", /Water at 90 degrees/);
    await tabTo(app, "Review");
    await seeWindow(app, MAIN);
    await page.see("Heat.");
  },
);

windowTest("with no model, the playbook itself opens", { firstLaunch: true }, async (app) => {
  await addPlaybooks(app);
  await app.launch();
  const page = await chooseTea(app);
  await enter(app, "sencha");
  await page.see("Steep sencha.", ENDED);
  await tabTo(app, "Set up a model");
  await seeWindow(app, MAIN);
  await page.see("Settings", "h1");
});

windowTest("with no network, the playbook itself opens under the cause", {}, async (app) => {
  await addPlaybooks(app);
  app.desktop.env.PLAYBOOK_BASE_URL = `http://127.0.0.1:${await freePort()}/v1`;
  await app.launch();
  const page = await chooseTea(app);
  await enter(app, "sencha");
  await page.see("Steep sencha.", ENDED);
  await page.see("127.0.0.1", "[role=alert]");
});

for (const dark of [false, true]) {
  const name = `axe finds nothing serious in the finders (${dark ? "dark" : "light"})`;
  windowTest(name, { starters: true }, async (app) => {
    await app.launch({ dark });
    const { page } = app;
    await press(app, "ctrl+k");
    await page.see("New playbook", "[role=option]");
    await page.assertAccessible();
    await press(app, "ctrl+slash");
    await page.see("Open it from any app");
    await page.assertAccessible();

    await openQuick(app);
    await type(app, "review");
    await seeHighlighted(page, "review-change");
    await page.assertAccessible();
    await press(app, "Return");
    await page.field("Details");
    await page.assertAccessible();
    app.model.script({ text: "## Verdict\n\nShip it.", end: "cut" });
    await press(app, "Return");
    await page.see("Ship it.", ENDED);
    await page.assertAccessible();
  });
}
