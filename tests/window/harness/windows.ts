/** The windows as the X server knows them, and keys that go through it as a keyboard's do. */
import type { App } from "./app.ts";
import type { Page } from "./page.ts";
import { until } from "./process.ts";

export const MAIN = "Playbooks";
export const QUICK = "Quick window";
export const HOTKEY = "ctrl+shift+space";

type Title = typeof MAIN | typeof QUICK;

export async function press(app: App, ...keys: string[]): Promise<void> {
  await app.desktop.run("xdotool", "key", ...keys);
}

export async function type(app: App, text: string): Promise<void> {
  await app.desktop.run("xdotool", "type", "--", text);
}

/** Types and presses Enter without a pause, as someone does who knows what comes. */
export async function enter(app: App, text: string): Promise<void> {
  await app.desktop.run("xdotool", "key", ...text, "Return");
}

export async function isShown(app: App, title: Title): Promise<boolean> {
  const windows = (await app.desktop.run("wmctrl", "-l")).split("\n");
  return windows.some((line) => line.endsWith(` ${title}`));
}

export async function seeHidden(app: App, title: Title): Promise<void> {
  await until(`"${title}" to hide`, async () => !(await isShown(app, title)));
}

/** Waits until the window shows and has the keyboard. */
export async function seeFocused(app: App, title: Title): Promise<void> {
  // Not the active window, which openbox goes on naming after it has hidden.
  const focused = () => app.desktop.run("xdotool", "getwindowfocus", "getwindowname");
  await until(`"${title}" to have the focus`, async () => (await focused()).trim() === title);
}

/** The same, and then drives that window. */
export async function seeWindow(app: App, title: Title): Promise<Page> {
  await seeFocused(app, title);
  await app.page.turnTo(title);
  return app.page;
}

/** Presses the global shortcut. The app takes that after its first paint, and then makes the window. */
export async function openQuick(app: App, hotkey = HOTKEY): Promise<Page> {
  const { browser } = app.page;
  await until(
    "the shortcut to be taken",
    async () => (await browser.getWindowHandles()).length > 1,
  );
  await press(app, hotkey);
  return seeWindow(app, QUICK);
}

/** Asks as the close button does. */
export async function closeMain(app: App): Promise<void> {
  await app.desktop.run("wmctrl", "-F", "-c", MAIN);
}

/** Copies text in another program. */
export async function copy(app: App, text: string): Promise<void> {
  const xclip = await app.desktop.start("xclip", ["-quiet", "-selection", "clipboard"]);
  xclip.child.stdin?.end(text);
  await seeClipboard(app, text);
}

export async function seeClipboard(app: App, text: string): Promise<void> {
  await until(`"${text}" on the clipboard`, async () => (await app.desktop.clipboard()) === text);
}

/** Waits until the finder has caught up, with `title` as the option that Enter would choose. */
export async function seeHighlighted(page: Page, title: string): Promise<void> {
  await until(`"${title}" to be highlighted`, () =>
    page.browser.execute((wanted) => {
      const id = document.activeElement?.getAttribute("aria-activedescendant") ?? "";
      const option = document.getElementById(id);
      const shown = option?.closest("[aria-busy=false]") && option.querySelector(".title");
      return option?.ariaSelected === "true" && shown?.textContent.trim() === wanted;
    }, title),
  );
}
