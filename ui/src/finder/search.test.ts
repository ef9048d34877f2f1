import { expect, test, vi } from "vitest";
import { commands, type Hit, type Playbook } from "../api";
import { askRows, pieces, playbookRows } from "./rows";
import { Search } from "./search.svelte";

vi.hoisted(() => vi.stubGlobal("matchMedia", () => new EventTarget()));

function searchOver(names: string[]): Search {
  vi.spyOn(commands, "find").mockImplementation(async (text) =>
    names
      .filter((name) => name.startsWith(text))
      .map((name): Hit => {
        const playbook = { id: name, name, description: "" } as Playbook;
        return { kind: "playbook", playbook, marks: [], recent: false };
      }),
  );
  return new Search(false, (hits, text) => [
    ...playbookRows(hits, text, "Choose", vi.fn()),
    ...askRows(text, vi.fn()),
  ]);
}

test("Enter straight after typing chooses from the results of all that was typed", async () => {
  const search = searchOver(["tea", "toast"]);
  search.text = "t";
  await search.settledRow();
  search.text = "to";
  expect(search.row?.title).toBe("tea");
  expect((await search.settledRow())?.title).toBe("toast");
});

test("the highlight stays on its playbook when the library changes", async () => {
  const names = ["tea", "toast"];
  const search = searchOver(names);
  search.text = "t";
  await search.settledRow();
  search.highlight(1);
  names.unshift("tacos");
  search.refresh();
  await vi.waitUntil(() => search.rows.length === 4);
  expect(search.row?.title).toBe("toast");
});

test("a failed search says why, and still offers to ask", async () => {
  const search = searchOver([]);
  vi.spyOn(commands, "find").mockRejectedValue({ code: "busy", message: "The library is busy." });
  search.text = "tea";
  expect((await search.settledRow())?.title).toBe("Ask: tea");
  expect(search.error?.code).toBe("busy");
});

test.each([
  ["brew tea", ""],
  ["/brew-tea  two cups", "two cups"],
  ["please brew me some tea", "please brew me some tea"],
])("choosing after %j starts with the arguments %j", (text, expected) => {
  const search = searchOver([]);
  search.text = text;
  expect(search.arguments).toBe(expected);
});

test("marks count characters, not UTF-16 units", () => {
  expect(pieces("𠀋茶-tea", [1, 3, 4])).toEqual(["𠀋", "茶", "-", "te", "a"]);
  expect(pieces("tea", [0])).toEqual(["", "t", "ea"]);
});
