import { expect, test } from "vitest";
import { isShortcut } from "./keys";

test.each<[KeyboardEventInit, boolean]>([
  [{ key: "s", ctrlKey: true }, true],
  [{ key: "S", ctrlKey: true }, true],
  [{ key: "ы", code: "KeyS", ctrlKey: true }, true],
  [{ key: "o", code: "KeyS", ctrlKey: true }, false],
  [{ key: "s" }, false],
  [{ key: "s", ctrlKey: true, altKey: true }, false],
])("%o is Mod+S: %s", (init, matches) => {
  expect(isShortcut(new KeyboardEvent("keydown", init), "Mod+S")).toBe(matches);
});
