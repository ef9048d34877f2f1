import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { until, windowTest, type App } from "./harness/index.ts";
import { append, EDITOR, launch, seeOpen, skill } from "./harness/library.ts";
import type { Daemon } from "./harness/process.ts";
import { holdShortcut, Tray } from "./harness/services.ts";
import { closeMain, HOTKEY, isShown, MAIN, openQuick, press, QUICK } from "./harness/windows.ts";
import { seeFocused, seeHidden, seeHighlighted, seeWindow } from "./harness/windows.ts";

const menu = (...playbooks: string[]) => [
  "Quick window",
  "Inbox",
  ...playbooks,
  ...["New chat", "Open Playbooks", "Settings", "Quit"],
];

async function seeEnd({ child }: Daemon): Promise<void> {
  await until("the app to end", () => child.exitCode !== null || child.signalCode !== null);
  assert.equal(child.exitCode, 0);
}

async function record(app: App, keys: string): Promise<void> {
  await app.page.click("Change");
  await app.page.control("Press the new shortcut");
  await press(app, keys);
}

windowTest("the tray's menu follows the library, and each item leads there", {}, async (app) => {
  const tray = await Tray.start(app.desktop);
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  await app.addPlaybook("toast", "Make toast.", "Slice.");
  const page = await launch(app);
  await tray.see(menu());

  await page.click("toast");
  await page.click("Pin");
  await tray.see(menu("Pinned", "toast"));
  app.model.script({ text: "Boiled." });
  await app.cli("ask", "/tea");
  await tray.see(menu("Pinned", "toast", "Recent", "tea"));

  await tray.click("Quick window");
  await seeWindow(app, QUICK);
  await seeHighlighted(page, "toast");
  await tray.click("tea");
  await page.see("tea", "h1");
  await page.field("Details");

  await tray.click("Settings");
  await seeWindow(app, MAIN);
  await page.see("keeps Playbooks running in the tray");
  await tray.click("New chat");
  await page.see("What needs doing?");

  await app.cli("delete", "toast");
  await tray.see(menu("Recent", "tea"));
});

windowTest("with a tray, closing hides the window, and Quit keeps a draft", {}, async (app) => {
  const tray = await Tray.start(app.desktop);
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  const page = await launch(app);
  await closeMain(app);
  await seeHidden(app, MAIN);
  await tray.click("Open Playbooks");
  await seeFocused(app, MAIN);

  await page.click("tea");
  await append(page, "Pour.");
  await tray.click("Quit");
  await tray.see([]);
  await app.kill();
  await (await launch(app)).click("tea");
  await seeOpen(app.page, "tea");
  await app.page.see("Pour.", EDITOR);
});

windowTest("with no tray, closing quits, and the window comes back as it was", {}, async (app) => {
  const geometry = async () => {
    const lines = await app.desktop.run("xdotool", "getwindowgeometry", await app.windowId());
    return lines.split("\n").slice(1).join();
  };
  const first = await app.start();
  await seeFocused(app, MAIN);
  await app.desktop.run("wmctrl", "-F", "-r", MAIN, "-e", "0,140,90,900,610");
  await until("the new size", async () => (await geometry()).includes("900x610"));
  const left = await geometry();
  await closeMain(app);
  await seeEnd(first);

  await app.start();
  await until(`the window at ${left}`, async () => (await geometry()) === left);
});

windowTest("--hidden starts in the tray, where the hotkey works", {}, async (app) => {
  const tray = await Tray.start(app.desktop);
  const running = await app.start("--hidden");
  await tray.see(menu());
  // The tray comes first, and without a driver nothing tells when the shortcut has been taken.
  await until("the hotkey to be heard", async () => {
    await press(app, HOTKEY);
    return until("the window", () => isShown(app, QUICK), 3000);
  });
  await seeFocused(app, QUICK);
  assert.equal(await isShown(app, MAIN), false);
  await tray.click("Quit");
  await seeEnd(running);
});

windowTest("a second launch passes on its .skill file and --quick, and ends", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Boil.");
  await app.writeFile("coffee/SKILL.md", skill("coffee", "Brew coffee.", "Grind."));
  await app.desktop.run("python3", "-m", "zipfile", "--create", "coffee.skill", "coffee");
  await app.launch();
  const { page } = app;

  await seeEnd(await app.start("coffee.skill"));
  await page.click("Import 1 playbook");
  await page.see("Imported 1 playbook");

  await seeEnd(await app.start("--quick", "coffee"));
  await seeWindow(app, QUICK);
  await page.see("coffee", "h1");
  await page.field("Details");

  await seeEnd(await app.start("--quick", "tee"));
  await page.see("Did you mean tea?", "[role=alert]");
  await page.field("Find a playbook");
});

windowTest("a clash is reported, and a changed shortcut outlasts a restart", {}, async (app) => {
  await holdShortcut(app.desktop, "space");
  await holdShortcut(app.desktop, "j");
  await app.launch();
  const { page } = app;
  await page.click("Settings");
  await page.see("already uses that shortcut");
  await page.see("closing this window quits Playbooks");

  await record(app, "shift+a");
  await page.see("it needs Ctrl, Alt or Cmd", "[role=alert]");
  await record(app, "ctrl+alt+p");
  await page.seeNo("shortcut", ".notice");
  await page.see("Alt", "[aria-label='Quick window'] kbd");

  // Real keys go to the program that holds them; the driver's reach the page, and are refused.
  await record(app, "ctrl+shift+j");
  await page.see("already in use", "[role=alert]");
  await page.click("Change");
  await page.browser.keys(["Control", "Shift", "j"]);
  await page.see("already uses that shortcut", "[role=alert]");
  await page.assertAccessible();
  await openQuick(app, "ctrl+alt+p");

  await app.restart();
  await openQuick(app, "ctrl+alt+p");
});

windowTest("start at login adds and removes an autostart entry", {}, async (app) => {
  const folder = join(app.desktop.home, ".config/autostart");
  await app.launch();
  await app.page.click("Settings");
  await app.page.click("Start at login");
  const entry = await until("the entry", async () => {
    const [name = ""] = await readdir(folder);
    return readFile(join(folder, name), "utf8");
  });
  assert.match(entry, /^Exec=.*playbook-desktop"? --hidden$/m);

  await app.page.click("Start at login");
  await until("the entry to go", async () => (await readdir(folder)).length === 0);
});

windowTest("a page may ask about notifications, and may not send one", {}, async (app) => {
  const { browser } = await launch(app);
  const permission = () => browser.execute(() => Notification.permission);
  await until("the plugin's script to be answered", async () => (await permission()) === "granted");
  const send = `return window.__TAURI_INTERNALS__
    .invoke("plugin:notification|notify", { options: { title: "Hello" } })
    .then(() => "sent", String);`;
  assert.match(String(await browser.executeScript(send, [])), /not allowed/);
});
