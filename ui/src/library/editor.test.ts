/** The orders of events that a real window cannot be made to produce on demand. */
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { commands, type Draft, type Opened, type Playbook } from "../api";
import { Editor } from "./editor.svelte";

function stored(revision: string, body: string): Opened & { playbook: Playbook } {
  const shared = { id: "tea", name: "tea", description: "Brew.", invocation: "both" } as const;
  const saved: Draft = {
    ...shared,
    base: revision,
    title: "",
    argumentHint: "",
    frontmatter: "",
    body,
    files: [],
  };
  const playbook: Playbook = {
    ...shared,
    title: null,
    surfaces: ["desktop"],
    offBy: null,
    revision,
    argumentHint: null,
    visibility: "private",
    tags: [],
    pinned: false,
    enabled: true,
    updatedAt: 0,
    trashedAt: null,
    hasDraft: false,
    owner: null,
    withdrawn: false,
    callName: "tea",
  };
  return { playbook, saved, draft: null };
}

let editor: Editor;

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(commands, "checkDraft").mockResolvedValue([]);
  vi.spyOn(commands, "keepDraft").mockResolvedValue(null);
  vi.spyOn(commands, "discardDraft").mockResolvedValue(null);
  editor = new Editor(stored("r1", "Boil.\r\n"));
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("typing that never pauses is still kept", async () => {
  for (const body of ["a", "ab", "abc", "abcd", "abcde"]) {
    editor.change({ body });
    await vi.advanceTimersByTimeAsync(100);
  }
  expect(commands.keepDraft).toHaveBeenCalledExactlyOnceWith(
    expect.objectContaining({ body: "abcd" }),
  );
});

test("typing back to the saved text drops the draft, whatever the line endings", async () => {
  editor.change({ body: "Boil!\n" });
  await editor.flush();
  editor.change({ body: "Boil.\n" });
  await editor.flush();

  expect(editor.dirty).toBe(false);
  expect(commands.discardDraft).toHaveBeenCalledExactlyOnceWith("tea");
});

test("a draft that could not be kept says so, and is tried again", async () => {
  vi.mocked(commands.keepDraft).mockRejectedValueOnce({ code: "io", message: "The disk is full." });
  editor.change({ body: "Mine" });

  expect(await editor.flush()).toBe(false);
  expect(editor.failure?.message).toBe("The disk is full.");
  expect(await editor.flush()).toBe(true);
  expect(commands.keepDraft).toHaveBeenCalledTimes(2);
});

test.each([
  { merged: false, base: "r2" },
  { merged: true, base: "r1" },
])("typing during a save survives it (merged: $merged)", async ({ merged, base }) => {
  const after = stored("r2", "Sent");
  vi.spyOn(commands, "openPlaybook").mockResolvedValue(after);
  vi.spyOn(commands, "saveDraft").mockImplementation(async () => {
    editor.change({ body: "Sent, and more" });
    return { kind: "saved", playbook: after.playbook, merged };
  });

  editor.change({ body: "Sent" });
  await editor.save();

  expect(editor.draft).toMatchObject({ body: "Sent, and more", base });
  expect(commands.keepDraft).toHaveBeenLastCalledWith(editor.draft);
});

test("a save waits for the name that was typed just before it", async () => {
  const after = stored("r2", "Boil.");
  vi.spyOn(commands, "nameForTitle").mockResolvedValue("green-tea");
  vi.spyOn(commands, "openPlaybook").mockResolvedValue(after);
  vi.spyOn(commands, "saveDraft").mockResolvedValue({ kind: "saved", ...after, merged: false });

  void editor.rename("Green Tea");
  await editor.save();

  expect(commands.saveDraft).toHaveBeenCalledWith(expect.objectContaining({ name: "green-tea" }));
});

test("a title that is typed on during the first save does not rename the playbook", async () => {
  const after = stored("r1", "Boil.");
  const draft = { ...editor.draft, base: null, name: "", title: "Tea" };
  vi.spyOn(commands, "nameForTitle").mockResolvedValue("tea-time");
  vi.spyOn(commands, "openPlaybook").mockResolvedValue(after);
  vi.spyOn(commands, "saveDraft").mockImplementation(async () => {
    editor.change({ title: "Tea time" });
    return { kind: "saved", playbook: after.playbook, merged: false };
  });
  editor = new Editor({ playbook: null, saved: null, draft });

  await editor.save();

  expect(editor.draft).toMatchObject({ title: "Tea time", name: "tea" });
});

test("a draft that was kept without a title leaves the saved title unchanged", () => {
  const opened = stored("r1", "Boil.");
  const saved = { ...editor.draft, title: "Tea" };

  expect(new Editor({ ...opened, saved, draft: { ...saved, title: null } }).dirty).toBe(false);
  expect(new Editor({ ...opened, saved, draft: { ...saved, title: "" } }).dirty).toBe(true);
});

test("typing that begins while an outside write loads is not replaced by it", async () => {
  vi.spyOn(commands, "openPlaybook").mockImplementation(async () => {
    editor.change({ body: "Mine" });
    return stored("r2", "Theirs");
  });

  await editor.refresh();

  expect(editor.draft).toMatchObject({ body: "Mine", base: "r1" });
  expect(editor.outdated).toBe(true);
});

test("typing outlives a purge of its playbook, as a new draft", async () => {
  vi.spyOn(commands, "openPlaybook").mockRejectedValue({ code: "not-found", message: "Gone." });
  editor.change({ body: "Mine" });

  await editor.refresh();
  await editor.flush();

  expect(commands.keepDraft).toHaveBeenCalledWith(
    expect.objectContaining({ body: "Mine", base: null }),
  );
});
