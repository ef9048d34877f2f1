import { createRawSnippet, mount, tick, unmount } from "svelte";
import { expect, onTestFinished, test, vi } from "vitest";
import { commands, type Playbook } from "../api";
import Composer from "./Composer.svelte";

vi.hoisted(() => {
  Element.prototype.scrollIntoView = vi.fn();
});

const settle = () => new Promise((resolve) => setTimeout(resolve));

async function composer() {
  vi.spyOn(commands, "completeName").mockImplementation(async (prefix) =>
    ["tea", "toast"]
      .filter((name) => name.startsWith(prefix))
      .map((name) => ({ id: name, name, callName: name }) as Playbook),
  );
  const onsubmit = vi.fn(() => Promise.resolve());
  const nothing = createRawSnippet(() => ({ render: () => "<i></i>" }));
  const props = { label: "Message", value: "", busy: false, onsubmit, onescape: vi.fn() };
  const component = mount(Composer, {
    target: document.body,
    props: { ...props, note: nothing, actions: nothing },
  });
  onTestFinished(() => unmount(component));
  await tick();
  const area = document.getElementsByTagName("textarea")[0] as HTMLTextAreaElement;
  area.focus();
  return {
    area,
    onsubmit,
    async type(text: string) {
      area.value = text;
      area.dispatchEvent(new Event("input", { bubbles: true }));
      await settle();
    },
    async press(key: string, init: KeyboardEventInit = {}) {
      area.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, ...init }));
      await settle();
    },
  };
}

test("Enter sends, but not with Shift or while an input method is composing", async () => {
  const { type, press, onsubmit } = await composer();
  await type("お茶");
  await press("Enter", { isComposing: true });
  await press("Enter", { keyCode: 229 });
  await press("Enter", { shiftKey: true });
  expect(onsubmit).not.toHaveBeenCalled();
  await press("Enter");
  expect(onsubmit).toHaveBeenCalledOnce();
});

test("the arrows move through the menu, and Enter completes instead of sending", async () => {
  const { area, type, press, onsubmit } = await composer();
  await type("/t");
  await press("ArrowDown");
  const active = document.getElementById(area.getAttribute("aria-activedescendant") ?? "");
  expect(active?.textContent).toContain("/toast");
  await press("Enter");
  expect([area.value, area.ariaExpanded]).toEqual(["/toast ", "false"]);
  expect(onsubmit).not.toHaveBeenCalled();
});

test("Escape closes the menu, and Enter then sends what was typed", async () => {
  const { area, type, press, onsubmit } = await composer();
  await type("/t");
  await press("Escape");
  await press("Enter");
  expect(area.value).toBe("/t");
  expect(onsubmit).toHaveBeenCalledOnce();
});
