import { expect, test } from "vitest";
import { soundsLikeCorrection } from "./correction";

test.each([
  ["No, the date goes first.", true],
  ["That’s wrong, we close at five", true],
  ["you forgot the order number", true],
  ["Use bullets instead of a table", true],
  ["Too long.", true],
  ["No thanks", false],
  ["Now do the same for March", false],
  ["Note the other order too", false],
  [`Never mind, here is the log: ${"x ".repeat(300)}`, false],
])("%s", (message, expected) => {
  expect(soundsLikeCorrection(message)).toBe(expected);
});
