import assert from "node:assert/strict";
import axe from "axe-core";
import type { Browser, Element } from "webdriverio";
import { until } from "./process.ts";

const CONTROLS = "button, a, summary, [role=option], [role=menuitem], [role=tab], [role=radio]";

/** The window's page, found the way that a user finds things: by what they say. */
export class Page {
  constructor(readonly browser: Browser) {}

  /** Drives the window with this title from now on. The driver lists hidden ones too, in any order. */
  async turnTo(title: "Playbooks" | "Quick window"): Promise<void> {
    await until(`the window "${title}"`, async () => {
      for (const handle of await this.browser.getWindowHandles()) {
        await this.browser.switchToWindow(handle);
        if ((await this.browser.getTitle()) === title) return true;
      }
      return false;
    });
  }

  /** Waits for a visible element. */
  find(selector: string): Promise<Element> {
    return this.findNamed(selector, null);
  }

  /** Waits for an enabled button, link or option whose label, text or first line is `name`. */
  control(name: string): Promise<Element> {
    return this.findNamed(CONTROLS, name);
  }

  /** Waits for the field with this label. */
  field(label: string): Promise<Element> {
    return this.findNamed("input, textarea, [contenteditable=true]", label);
  }

  async click(name: string): Promise<void> {
    await until(`a click on "${name}"`, async () => {
      await this.press(await this.control(name));
      return true;
    });
  }

  /** Clicks once the page has been drawn: a transcript that has grown scrolls on its next frame. */
  async press(element: Element): Promise<void> {
    await this.drawn();
    await element.click();
  }

  /** Replaces a field's text by typing. */
  async fill(label: string, text: string): Promise<void> {
    const field = await until(`the focus on "${label}"`, async () => {
      const found = await this.field(label);
      await this.press(found);
      return (await found.isFocused()) && found;
    });
    await this.browser.keys(["Control", "a"]);
    await this.browser.keys("Backspace");
    await field.addValue(text);
  }

  /** The visible text of every element that matches. */
  texts(selector: string): Promise<string[]> {
    return this.browser.execute(
      (css) =>
        [...document.querySelectorAll<HTMLElement>(css)].map((node) => node.innerText.trim()),
      selector,
    );
  }

  /** Waits until an element that matches shows `text`. */
  async see(text: string, selector = "body"): Promise<void> {
    await until(`"${text}" in ${selector}`, () => this.shows(text, selector));
  }

  /** Waits until the elements that match show just these texts. Parts of a page load one by one. */
  async seeAll(texts: string[], selector: string): Promise<void> {
    await until(`the texts of ${selector}`, async () => {
      assert.deepEqual(await this.texts(selector), texts);
      return true;
    });
  }

  /** Waits until the field with this label holds `value`. */
  async seeValue(label: string, value: string): Promise<void> {
    await until(`the value of "${label}"`, async () => {
      assert.equal(await (await this.field(label)).getValue(), value);
      return true;
    });
  }

  /** Waits until no element that matches shows `text`. */
  async seeNo(text: string, selector = "body"): Promise<void> {
    await until(`"${text}" to leave ${selector}`, async () => !(await this.shows(text, selector)));
  }

  /** Waits for fonts and for transitions, whose half-way colours would mislead a check. */
  async settle(): Promise<void> {
    await this.drawn();
    await until("the page to settle", () =>
      this.browser.execute(
        () =>
          document.fonts.status === "loaded" &&
          document
            .getAnimations()
            .filter((animation) => animation.effect?.getTiming().iterations !== Infinity)
            .every((animation) => animation.playState !== "running"),
      ),
    );
    // An animation counts as over before the frame that shows its end.
    await this.drawn();
  }

  /** Fails on whatever axe rates as serious or critical. */
  async assertAccessible(): Promise<void> {
    // A fade that starts while axe is reading colours is no fault, and is over by the second look.
    if ((await this.violations()).length > 0) assert.deepEqual(await this.violations(), []);
  }

  private async violations(): Promise<string[]> {
    await this.settle();
    await this.browser.executeScript(axe.source, []);
    const run =
      "return axe.run({ resultTypes: ['violations'], preload: false }).then((r) => r.violations)";
    const violations = (await this.browser.executeScript(run, [])) as axe.Result[];
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`),
      );
  }

  /** Waits for two frames, or for a second in a hidden window, which draws none. */
  private async drawn(): Promise<void> {
    const script =
      "return new Promise((done) => { requestAnimationFrame(() => requestAnimationFrame(done)); setTimeout(done, 1000, 0); })";
    await this.browser.executeScript(script, []);
  }

  private async shows(text: string, selector: string): Promise<boolean> {
    return (await this.texts(selector)).some((shown) => shown.includes(text));
  }

  private async findNamed(selector: string, name: string | null): Promise<Element> {
    const found = await until(name === null ? selector : `"${name}"`, () =>
      this.browser.execute(
        (css, wanted) =>
          // The last match, since dialogs and menus come after what they cover.
          [...document.querySelectorAll<HTMLInputElement>(css)].findLast((node) => {
            if (node.getClientRects().length === 0) return false;
            if (wanted === null) return true;
            const labels = [...(node.labels ?? []), node].map((label) => label.innerText.trim());
            const names = [
              node.getAttribute("aria-label"),
              ...labels.flatMap((l) => [l, l.split("\n")[0]]),
            ];
            return !node.disabled && names.includes(wanted);
          }),
        selector,
        name,
      ),
    );
    return this.browser.$(found).getElement();
  }
}
