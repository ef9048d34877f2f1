import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { commands, type Hit, type Playbook } from "../../api";
import { askRows, pieces, playbookRows } from "./rows";
import { Search } from "./search.svelte";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.clearAllTimers());

const named = (name: string) => ({ id: name, name, callName: name, description: "" }) as Playbook;

function searchOver(names: string[]): Search {
  vi.spyOn(commands, "find").mockImplementation(async (text) =>
    names
      .filter((name) => name.startsWith(text))
      .map((name): Hit => ({ kind: "playbook", playbook: named(name), marks: [], recent: false })),
  );
  vi.spyOn(commands, "prepareRouting").mockResolvedValue(null);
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

test("a request is ranked after a pause or a paste, unless the user has begun to choose", async () => {
  const [a, b] = ["one two three four five a", "one two three four five b"];
  const search = searchOver([a, b]);
  const rank = vi.spyOn(commands, "findForRequest").mockResolvedValue([named("tea"), named(b)]);
  const titlesAfter = async (millis: number) => {
    await vi.advanceTimersByTimeAsync(millis);
    return search.rows.flatMap(({ playbook }) => playbook?.name ?? []);
  };

  search.text = "one two";
  expect(await titlesAfter(1000)).toEqual([a, b]);
  search.text = "one two three four f";
  expect(await titlesAfter(200)).toEqual([a, b]);
  search.text = "one two three four fi";
  expect(await titlesAfter(1000)).toEqual(["tea", b, a]);
  expect(rank.mock.calls).toEqual([["one two three four fi"]]);

  search.text = "one two three four fiv";
  expect(await titlesAfter(0)).toEqual([a, b]);
  search.highlight(1);
  expect(await titlesAfter(1000)).toEqual([a, b]);

  search.text = search.pasted = "one two three four five";
  expect(await titlesAfter(1)).toEqual(["tea", b, a]);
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
  const marked = (title: string, marks: number[]) =>
    pieces(title, marks).map(({ plain, matched }) => `${plain}[${matched}]`);
  expect(marked("𠀋茶-tea", [1, 3, 4])).toEqual(["𠀋[茶]", "-[te]", "a[]"]);
  expect(marked("tea", [0, 2])).toEqual(["[t]", "e[a]"]);
});
