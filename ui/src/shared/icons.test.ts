import PanelLeft from "@lucide/svelte/icons/panel-left";
import { flushSync, mount } from "svelte";
import { expect, test } from "vitest";

function drawn(props) {
  const target = document.createElement("div");
  mount(PanelLeft, { target, props });
  flushSync();
  return target.querySelector("svg");
}

test("an icon has its shapes in our own frame, and is hidden from screen readers", () => {
  const svg = drawn({ size: 14, color: "red" });
  expect([...svg.children].map((shape) => shape.tagName)).toEqual(["rect", "path"]);
  expect(svg.lastElementChild.getAttribute("d")).toMatch(/^M/);
  const read = ["class", "width", "stroke", "aria-hidden"].map((name) => svg.getAttribute(name));
  expect(read).toEqual(["lucide lucide-panel-left", "14", "red", "true"]);
  // Lucide's frame would set it.
  expect(svg.hasAttribute("xmlns")).toBe(false);
});

test("an icon with a label is announced", () => {
  const svg = drawn({ role: "img", "aria-label": "Pinned" });
  const read = ["role", "aria-label", "aria-hidden"].map((name) => svg.getAttribute(name));
  expect(read).toEqual(["img", "Pinned", null]);
});
