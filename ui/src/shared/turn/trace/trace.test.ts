import { expect, test } from "vitest";
import { argumentsOf, commandOf } from "./arguments";
import { describeUsage, formatDuration, totalOf } from "./usage";

test("arguments are shown as the tool will get them", () => {
  expect(argumentsOf('{"command":"echo \\"a\\"\\nls","n":[1]}')).toEqual([
    { name: "command", text: 'echo "a"\nls' },
    { name: "n", text: "[\n  1\n]" },
  ]);
});

test("nothing in an argument can hide or be reordered", () => {
  const [shown] = argumentsOf(JSON.stringify({ command: "ls\u202e txt.\u200b\rrm" }));
  expect(shown?.text).toBe("ls\\u{202e} txt.\\u{200b}\\u{d}rm");
});

test("what cannot be taken apart exactly is shown whole", () => {
  for (const text of ['{"id":12345678901234567891}', '{"cut', "[1]", "null"])
    expect(argumentsOf(text)).toEqual([{ name: null, text }]);
});

test("a total has a cost only if some turn has a price, and stays an estimate", () => {
  const free = {
    inputTokens: 900,
    cachedTokens: 0,
    outputTokens: 100,
    estimated: true,
    microDollars: null,
    millis: 5,
  };
  const paid = { ...free, estimated: false, microDollars: 4200 };
  expect(describeUsage(totalOf([free]))).toBe("~1K tokens");
  expect(describeUsage(totalOf([free, paid]))).toBe("~2K tokens · $0.0042");
  expect(describeUsage(totalOf([]))).toBe("");
  expect([40, 1240, 119_700].map(formatDuration)).toEqual(["40 ms", "1.2 s", "2 min 0 s"]);
});

test("a command's values are named as its line names them, and none is left out", () => {
  const call = { command: "ls $VALUE_1", values: ["a\u202eb"], shell: "sh", folder: "/srv" };
  expect(commandOf(JSON.stringify(call))).toEqual({
    shown: [
      { name: "command", text: "ls $VALUE_1" },
      { name: "VALUE_1 =", text: "a\\u{202e}b" },
      { name: "folder", text: "/srv" },
    ],
    settings: [{ name: "shell", text: "sh" }],
  });
  expect(commandOf('{"values":7}').shown).toEqual([{ name: "values", text: "7" }]);
});
