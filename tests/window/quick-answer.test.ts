import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { until, windowTest, type App } from "./harness/index.ts";
import { Notepad } from "./harness/notepad.ts";
import { enter, isShown, openQuick, press, QUICK, type } from "./harness/windows.ts";
import { seeClipboard, seeFocused, seeHidden } from "./harness/windows.ts";

const ENDED = "[aria-label=Answer][aria-busy=false]";
const BY_HAND = "The answer is copied. Go to where you want it, and press Ctrl+V.";

async function ask(app: App, answer: string) {
  app.model.script({ text: answer });
  const page = await openQuick(app);
  await page.field("Find a playbook");
  await enter(app, "hello");
  await page.see("Answered by", "[role=status]");
  return page;
}

windowTest("a follow-up goes on in the same conversation", {}, async (app) => {
  await app.launch();
  const page = await ask(app, `Dear Ann,\n\n${"Thank you.\n\n".repeat(30)}`);
  const scrolled = () =>
    page.browser.execute(() => document.querySelector("section")?.scrollTop ?? 0);
  await press(app, "Next");
  await until("the answer to scroll", scrolled);

  app.model.script({ text: "Thanks, ", end: "hold" }, { status: 400, message: "No French." });
  await enter(app, "shorter");
  await page.see("Thanks,", ".latest");
  assert.match(app.model.prompts[1] ?? "", /hello.*Dear Ann.*shorter/s);

  // What is typed ahead waits, and an unfinished answer is not pasted.
  await enter(app, "French");
  await press(app, "ctrl+Return");
  await type(app, "!");
  const field = await page.field("Follow-up");
  await until("the typed text", async () => (await field.getValue()) === "French!");
  app.model.release("Ann.");
  await page.see("Thanks, Ann.", ENDED);
  await press(app, "ctrl+Return");
  await page.assertAccessible();
  await page.seeNo(BY_HAND);

  await press(app, "Return");
  await page.see("No French", "[role=alert]");
  app.model.script({ text: "**Merci**, Ann." });
  await press(app, "ctrl+r");
  await page.see("Merci, Ann.", ENDED);
  await page.seeAll(["shorter", "French!"], ".asked");

  await press(app, "ctrl+c");
  await seeClipboard(app, "**Merci**, Ann.");
  assert.match(await app.desktop.clipboard("text/html"), /<strong>Merci<\/strong>/);
  await press(app, "ctrl+o");
  await page.turnTo("Playbooks");
  await until("all three messages", async () => (await page.texts("article")).length === 3);
});

windowTest("the answer is pasted into the app that the user came from", {}, async (app) => {
  await app.launch();
  const mail = await Notepad.start(app.desktop, "Mail");
  const notes = await Notepad.start(app.desktop, "Notes");
  await mail.focus();
  const page = await ask(app, "Grüße,\nAnn");

  // Enter alone pastes nothing, and keys that are held never reach the other app.
  await press(app, "Return");
  await app.desktop.run("xdotool", "keydown", "ctrl", "keydown", "Return", "keyup", "ctrl");
  await sleep(1500);
  assert.ok(await isShown(app, QUICK));
  assert.equal(mail.text, "");
  mail.keys.length = 0;
  await app.desktop.run("xdotool", "keyup", "Return");
  await mail.see("Grüße,\nAnn");
  assert.deepEqual(mail.keys, ["Control_L", "v"]);
  await seeHidden(app, QUICK);

  // By mouse, and from another app.
  await notes.focus();
  await ask(app, "Second.");
  const { x, y } = await (await page.find(".actions button:last-child")).getLocation();
  const window = (await app.desktop.run("xdotool", "getwindowfocus")).trim();
  const point = [x + 20, y + 10].map((pixels) => `${Math.round(pixels)}`);
  await app.desktop.run("xdotool", "mousemove", "--window", window, ...point, "click", "1");
  await notes.see("Second.");
  assert.equal(mail.text, "Grüße,\nAnn");
});

windowTest("with no other app to return to, the answer is only copied", {}, async (app) => {
  await app.launch();
  const bystander = await Notepad.start(app.desktop, "Notes");
  const mail = await Notepad.start(app.desktop, "Mail");
  const page = await ask(app, "One.");
  await mail.daemon.stop();
  await press(app, "ctrl+Return");
  await page.see(`${BY_HAND} Playbooks found no other app`);
  await seeClipboard(app, "One.");
  await press(app, "Escape");
  await seeHidden(app, QUICK);

  await app.desktop.run("wmctrl", "-F", "-a", "Playbooks");
  await seeFocused(app, "Playbooks");
  await ask(app, "Two.");
  await press(app, "ctrl+Return");
  await page.see(BY_HAND);
  await seeClipboard(app, "Two.");
  await seeFocused(app, QUICK);
  await page.turnTo("Playbooks");
  await page.seeValue("Message", "");
  assert.equal(bystander.text, "");
});

windowTest("on Wayland the answer is copied, and the user is told to paste", {}, async (app) => {
  // The session says Wayland, and the window is drawn through X as under XWayland.
  Object.assign(app.desktop.env, { WAYLAND_DISPLAY: "absent", GDK_BACKEND: "x11" });
  await app.launch();
  const mail = await Notepad.start(app.desktop, "Mail");
  const page = await ask(app, "One.");
  await press(app, "ctrl+Return");
  await page.see(`${BY_HAND} This desktop does not let Playbooks paste for you.`);
  await page.assertAccessible();
  assert.equal(mail.text, "");
  await press(app, "Escape");
  await mail.focus();
  await press(app, "ctrl+v");
  await mail.see("One.");
});

windowTest("the window opens in the middle of the screen every time", {}, async (app) => {
  await app.launch();
  for (const dragged of [false, true, false]) {
    const page = await openQuick(app);
    await page.field("Find a playbook");
    const place = await app.desktop.run("xdotool", "getwindowfocus", "getwindowgeometry");
    assert.match(place, /Position: 940,580 /);
    if (dragged)
      await app.desktop.run("xdotool", "getwindowfocus", "windowmove", "--sync", "9", "9");
    await press(app, "Escape");
    await seeHidden(app, QUICK);
  }
});
