import { assert, beforeEach, expect, test, vi } from "vitest";
import { commands, type Playbook } from "../api";
import { Launcher } from "./launcher.svelte";

vi.mock("@tauri-apps/api/core", async (original) => ({ ...(await original()), Channel: vi.fn() }));

const tea = { id: "tea", name: "tea", callName: "tea", description: "" } as Playbook;
let launcher: Launcher;

beforeEach(async () => {
  vi.useFakeTimers();
  vi.spyOn(commands, "find").mockResolvedValue([]);
  vi.spyOn(commands, "takeQuick").mockResolvedValue({ playbook: tea });
  launcher = new Launcher();
  launcher.search.text = "te";
  await launcher.open();
});

function afterAbsence(seconds: number) {
  launcher.leave();
  vi.advanceTimersByTime(seconds * 1000);
  launcher.stay();
  return [launcher.stage.kind, launcher.search.text];
}

test("the window starts over after 90 seconds away, counted from the last time it was left", () => {
  expect(afterAbsence(89)).toEqual(["arguments", "te"]);
  expect(afterAbsence(89)).toEqual(["arguments", "te"]);
  expect(afterAbsence(90)).toEqual(["find", ""]);
});

test("typed arguments and a running turn wait for as long as it takes", () => {
  launcher.arguments = "sencha";
  expect(afterAbsence(3600)[0]).toBe("arguments");
  vi.spyOn(commands, "runTurn").mockReturnValue(new Promise(vi.fn()));
  launcher.send(tea);
  expect(afterAbsence(3600)[0]).toBe("answer");
});

test("a follow-up that was refused stays typed, and waits for as long as it takes", async () => {
  vi.spyOn(commands, "runTurn").mockRejectedValue({ code: "busy", message: "Busy." });
  launcher.send(tea);
  await vi.advanceTimersByTimeAsync(0);
  const { stage } = launcher;
  assert(stage.kind === "answer");
  stage.request.followUp = "shorter";
  await expect(stage.request.sendFollowUp()).rejects.toMatchObject({ code: "busy" });
  expect(afterAbsence(3600)[0]).toBe("answer");
  expect(stage.request.followUp).toBe("shorter");
});
