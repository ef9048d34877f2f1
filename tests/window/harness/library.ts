import { isDeepStrictEqual } from "node:util";
import type { App } from "./app.ts";
import type { Page } from "./page.ts";
import { until } from "./process.ts";

export const EDITOR = ".cm-content";

export interface Shown {
  title: string | null;
  description: string;
  body: string;
  files: { path: string; executable: boolean }[];
}

export function skill(name: string, description: string, body: string): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;
}

/** A playbook as the command line sees it, which is what was really saved. */
export async function show(app: App, name: string): Promise<Shown> {
  return JSON.parse(await app.cli("show", name, "--json")) as Shown;
}

/** Opens the window on the library. */
export async function launch(app: App, options?: Parameters<App["launch"]>[0]): Promise<Page> {
  await app.launch(options);
  await app.page.click("Playbooks");
  return app.page;
}

/** Waits until the list shows exactly these names, in this order. */
export async function seeList(page: Page, names: string[]): Promise<void> {
  await until(`the list to be [${names.join(", ")}]`, async () =>
    isDeepStrictEqual(await page.texts("[aria-label=Playbooks] [role=option] .name"), names),
  );
}

export async function seeOpen(page: Page, name: string): Promise<void> {
  await until(
    `${name} to open`,
    async () => (await (await page.field("Name")).getValue()) === name,
  );
}

/** Types at the end of the instructions. */
export async function append(page: Page, text: string): Promise<void> {
  const editor = await page.field("Instructions");
  await editor.click();
  await page.browser.keys(["Control", "End"]);
  await editor.addValue(text);
}

/** Types a description, for which a new playbook has no field until it is asked for. */
export async function describe(page: Page, text: string): Promise<void> {
  if ((await page.texts(".heading button")).includes("Add a description")) {
    await page.click("Add a description");
  }
  await page.fill("Description", text);
}

export async function clear(page: Page, label: string): Promise<void> {
  await (await page.field(label)).click();
  await page.browser.keys(["Control", "a"]);
  await page.browser.keys("Backspace");
}

export async function save(page: Page): Promise<void> {
  await page.click("Save");
  await page.see("Saved", ".footer");
}
