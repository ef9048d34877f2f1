import { expect, test } from "vitest";
import { placesIn } from "./places";

const paths = (folder: string) => placesIn(folder).map(({ value }) => value);

test("a project is offered the folders that agents read in it", () => {
  expect(paths("/src/shop/")).toEqual([
    "/src/shop/.agents/skills",
    "/src/shop/.claude/skills",
    "/src/shop/",
  ]);
  expect(paths("C:\\src\\shop")[1]).toBe("C:\\src\\shop\\.claude\\skills");
});

test("a folder of packs is taken as it is", () => {
  expect(paths("/src/shop/.claude/skills")).toEqual(["/src/shop/.claude/skills"]);
});
