import { expect, test } from "vitest";
import type { StepForm } from "../../api";
import { applied, compare } from "./update";

type Given = string | Partial<StepForm>;
const entries = (steps: Given[], isSaved: boolean) =>
  steps.map((step, at) => {
    const own = typeof step === "string" ? { text: step } : step;
    const fields: StepForm = {
      kind: "do",
      text: "",
      id: "",
      with: "",
      optional: false,
      when: null,
      ...own,
    };
    return { origin: isSaved ? at : null, fields };
  });
const rows = (steps: Given[], listed: string[]) =>
  compare(entries(steps, true), entries(listed, false), entries(steps, true));
const texts = (steps: Given[], listed: string[]) =>
  applied(rows(steps, listed)).map(({ fields }) => fields.text);

test("a reworded step keeps its settings and its comments", () => {
  const when = { subject: "input", name: "env", test: "is", value: "prod" } as const;
  const own = { kind: "confirm", id: "web", optional: true, when } as const;
  const [, step] = applied(
    rows(
      [{ ...own, text: "Restart the web server." }, "Restart the database."],
      ["Restart the database.", "Restart both web servers."],
    ),
  );
  expect(step).toEqual({
    origin: 0,
    fields: { ...own, with: "", text: "Restart both web servers." },
  });
});

test("a confirmation stays ahead of what it guards", () => {
  const steps: Given[] = [
    { kind: "tool", text: "cordon" },
    "Freeze.",
    { kind: "confirm", text: "Sure?" },
    "Wipe the disk.",
  ];
  expect(texts(steps, ["Look.", "Freeze.", "Unmount.", "Wipe the disk."])).toEqual([
    "cordon",
    "Look.",
    "Freeze.",
    "Sure?",
    "Unmount.",
    "Wipe the disk.",
  ]);
  expect(texts(steps, ["Wipe the disk.", "Freeze."])).toEqual([
    "cordon",
    "Sure?",
    "Wipe the disk.",
    "Freeze.",
  ]);
  expect(texts(steps, ["Other."])).toEqual(["cordon", "Sure?", "Other."]);
});

test("a step that left the list is removed, unless its result is used", () => {
  const steps = ["Freeze.", { text: "Count.", id: "n" }, "Report ${steps.n.output}."];
  expect(texts(steps, ["Report ${steps.n.output}."])).toEqual([
    "Count.",
    "Report ${steps.n.output}.",
  ]);
});

test("text without spaces is matched, and so are repeated steps", () => {
  const changes = rows(
    ["Wait.", "重启数据库服务器", "Wait."],
    ["Wait.", "重启主数据库服务器", "Wait."],
  );
  expect(changes.map(({ change, moved }) => moved || change)).toEqual([null, "reworded", null]);
});
