import assert from "node:assert/strict";
import type { App } from "./app.ts";

/** The first two have between them both sizes and both themes, so axe runs on those. */
const LOOKS = [
  { name: "small-light", dark: false, size: [800, 600] },
  { name: "large-dark", dark: true, size: [1440, 900] },
  { name: "small-dark", dark: true, size: [800, 600] },
  { name: "large-light", dark: false, size: [1440, 900] },
] as const;

/** Checks what the window shows now, and keeps a picture of it. */
export type Look = (view: string) => Promise<void>;

/** The same for the dialog that shows `text`, which it then closes. */
export type LookAtDialog = (view: string, text: string) => Promise<void>;

/** Opens the window in each size and theme. The pictures are named `ALBUM-SIZE-THEME-VIEW.png`. */
export async function inEveryLook(
  app: App,
  album: string,
  visit: (look: Look, lookAtDialog: LookAtDialog) => Promise<void>,
): Promise<void> {
  for (const [round, { name, dark, size }] of LOOKS.entries()) {
    await app.restart({ dark, size: [...size] });
    const look: Look = async (view) => {
      if (round < 2) await app.page.assertAccessible();
      await app.screenshot(`${album}-${name}-${view}`);
      const overflows = () => document.documentElement.scrollWidth > innerWidth;
      assert.equal(await app.page.browser.execute(overflows), false, view);
    };
    await visit(look, async (view, text) => {
      await app.page.see(text, "[role=dialog]");
      await look(view);
      await app.page.browser.keys("Escape");
      await app.page.seeNo(text, "[role=dialog]");
    });
  }
}
