import { chmod } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { App } from "./app.ts";
import { skill } from "./library.ts";
import type { Page } from "./page.ts";
import { until } from "./process.ts";

export const RUN = "[aria-label=Run]";

/** Imports a playbook with `plan` as its playbook.yaml, and each script under scripts/. */
export async function addPlan(
  app: App,
  name: string,
  plan: string,
  scripts: Record<string, string> = {},
): Promise<void> {
  await app.writeFile(`packs/${name}/SKILL.md`, skill(name, "Has steps.", "Follow the steps."));
  for (const [file, text] of Object.entries(scripts))
    await chmod(
      await app.writeFile(`packs/${name}/scripts/${file}`, `#!/bin/sh\n${text}\n`),
      0o755,
    );
  await app.cli("import", dirname(await app.writeFile(`packs/${name}/playbook.yaml`, plan)));
}

/** Opens a playbook's plan from the Runs view. */
export async function startRun(page: Page, name: string): Promise<void> {
  await page.click("Runs");
  await page.click("New run");
  await page.fill("Playbook to run", name);
  await page.see(name, "[role=dialog] [role=option]");
  await type(page, "Enter");
  await page.field("Name this run (optional)");
}

/** Waits until the steps of the open run are marked so. */
export async function seeSteps(page: Page, ...states: string[]): Promise<void> {
  const marks = (css: string) =>
    [...document.querySelectorAll(css)].map((mark) => mark.getAttribute("aria-label"));
  await until(`the steps to be [${states.join(", ")}]`, async () =>
    isDeepStrictEqual(await page.browser.execute(marks, `${RUN} li > .mark > svg`), states),
  );
}

/** Types into whatever has the focus, as a user does who never reaches for the mouse. */
export async function type(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys.flatMap((key) => (/^(Enter|Escape|Tab)$/.test(key) ? [key] : [...key])))
    await page.browser.keys(key);
}

export async function waitForFocus(page: Page, selector: string): Promise<void> {
  await until(`the focus on ${selector}`, () =>
    page.browser.execute((css) => document.activeElement?.matches(css), selector),
  );
}
