import type { Page } from "./page.ts";
import { until } from "./process.ts";

export async function composerText(page: Page): Promise<string> {
  return (await page.field("Message")).getValue();
}

/** Types a message and presses Enter, once the turn before it has ended. */
export async function send(page: Page, text: string): Promise<void> {
  await page.fill("Message", text);
  await page.control("Send");
  await page.browser.keys("Enter");
}

/** Waits until the last turn has ended and shows `text`. */
export async function seeAnswer(page: Page, text: string): Promise<void> {
  await page.see(text, "article:last-child .answer[aria-busy=false]");
}

/** The names on each turn's chips. */
export function chips(page: Page): Promise<string[][]> {
  return page.browser.execute(() =>
    [...document.querySelectorAll("article")].map((turn) =>
      [...turn.querySelectorAll<HTMLElement>(".chip")].map((chip) => chip.innerText.trim()),
    ),
  );
}

export async function waitForComposer(page: Page, text: string): Promise<void> {
  await until(`"${text}" in the composer`, async () => (await composerText(page)) === text);
}
