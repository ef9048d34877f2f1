import { expect, test, vi } from "vitest";
import { commands, type Catalog as Page, type Listed } from "../../../api";
import { Catalog } from "./catalog.svelte";

function page(next: string | null, ...ids: string[]): Page {
  return { entries: ids.map((id) => ({ id }) as Listed), total: 4, next, offline: null };
}

const ids = (catalog: Catalog) => catalog.entries.map(({ id }) => id).join("");

test("pages follow each other without repeats, and a failed one is asked for again", async () => {
  const asked = vi
    .spyOn(commands, "catalog")
    .mockResolvedValueOnce(page("2", "a", "b"))
    .mockRejectedValueOnce({ code: "offline", message: "No answer." })
    .mockResolvedValueOnce(page(null, "b", "c", "d"));
  const catalog = new Catalog();
  await catalog.reload();
  await catalog.more();
  await catalog.more();
  expect([ids(catalog), catalog.failure]).toEqual(["ab", "No answer."]);

  await catalog.retry();
  await catalog.more();
  expect([ids(catalog), catalog.failure]).toEqual(["abcd", null]);
  expect(asked.mock.calls.map(([{ after }]) => after)).toEqual([null, "2", "2"]);
});

test("a slow page does not join the results of a later search", async () => {
  let arrive: (page: Page) => void = vi.fn();
  vi.spyOn(commands, "catalog")
    .mockResolvedValueOnce(page("1", "a"))
    .mockReturnValueOnce(new Promise((resolve) => (arrive = resolve)))
    .mockResolvedValueOnce(page(null, "z"));
  const catalog = new Catalog();
  await catalog.reload();
  const slow = catalog.more();
  catalog.search("z");
  await vi.waitFor(() => expect(catalog.listed).toBe("z"));
  arrive(page(null, "b"));
  await slow;
  expect(ids(catalog)).toBe("z");
});
