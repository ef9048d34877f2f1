import { expect, test } from "vitest";
import { commandOf, withCommand } from "./command";

test.each([
  ["/", ""],
  ["  /tea green", "tea"],
  ["/お茶\n濃い", "お茶"],
  ["/ops/tea green", "ops/tea"],
  ["/ops/", "ops/"],
  ["/var/log/syslog is full", undefined],
  ["/tmp/notes.txt is empty", undefined],
  ["and/or", undefined],
])("%j names %j", (text, name) => {
  expect(commandOf(text)?.name).toBe(name);
});

test.each([
  ["", "/tea "],
  ["/t", "/tea "],
  ["/tae two cups", "/tea two cups"],
  ["/tae\ntwo cups", "/tea\ntwo cups"],
  ["/ops/t two cups", "/tea two cups"],
  ["two cups", "/tea two cups"],
])("naming a playbook in %j gives %j", (text, named) => {
  expect(withCommand(text, "tea")).toEqual({ text: named, caret: 5 });
});
