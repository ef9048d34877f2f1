import { beforeEach, expect, test, vi } from "vitest";
import { commands, type Turn, type TurnEvent } from "../../api";
import { Thread } from "./thread.svelte";

vi.hoisted(() => {
  vi.stubGlobal("__TAURI_INTERNALS__", { transformCallback: () => 0 });
});

beforeEach(() => {
  localStorage.clear();
  vi.useFakeTimers();
  vi.spyOn(commands, "conversationModel").mockResolvedValue(null);
});

function turn(id: string, fields: Partial<Turn> = {}): Turn {
  const blank = { input: "hi", answer: "", model: "m", error: null, playbooks: [], createdAt: 0 };
  const usage = {
    inputTokens: 0,
    cachedTokens: 0,
    outputTokens: 0,
    estimated: false,
    microDollars: null,
    millis: 0,
  };
  const work = { attachments: [], trace: [], sources: [], usage, approval: null, versions: [] };
  return { id, conversation: "c", status: "running", ...blank, ...work, ...fields };
}

/** Plays the back end's side of the next turn, in whatever order a test wants. */
function backEnd() {
  let emit: (event: TurnEvent) => void;
  let settle: (outcome: Turn | Promise<Turn>) => void;
  vi.spyOn(commands, "runTurn").mockImplementation((_request, _job, events) => {
    emit = events.onmessage;
    return new Promise((resolve) => (settle = resolve));
  });
  return {
    emit: (event: TurnEvent) => emit(event),
    async end(outcome: Turn | Promise<Turn>) {
      settle(outcome);
      await vi.runAllTimersAsync();
    },
  };
}

test("a refused message stays in the composer, also for the next window", async () => {
  vi.spyOn(commands, "runTurn").mockRejectedValue({ code: "unknown-playbook", message: "No" });
  const thread = new Thread(null);
  thread.unsent = "/tae two cups";
  await expect(thread.send()).rejects.toMatchObject({ code: "unknown-playbook" });
  expect([thread.unsent, thread.turns, thread.running]).toEqual(["/tae two cups", [], false]);
  expect(new Thread(null).unsent).toBe("/tae two cups");
});

test("what is typed while a turn starts stays, and belongs to the new conversation", async () => {
  const server = backEnd();
  const thread = new Thread(null);
  thread.unsent = "hi";
  const sent = thread.send();
  thread.unsent += "and more";
  server.emit({ kind: "started", turn: turn("1") });
  await sent;
  expect([new Thread("c").unsent, new Thread(null).unsent]).toEqual(["and more", ""]);
});

test("text streams in, and events that trail the reply are not added twice", async () => {
  const server = backEnd();
  const thread = new Thread(null);
  void thread.send();
  server.emit({ kind: "started", turn: turn("1") });
  server.emit({ kind: "text", text: "One " });
  vi.runAllTimers();
  expect(thread.turns[0]?.answer).toBe("One ");

  server.emit({ kind: "text", text: "two " });
  await server.end(turn("1", { answer: "One two three", status: "done" }));
  server.emit({ kind: "text", text: "three" });
  vi.runAllTimers();
  expect(thread.turns.map(({ answer }) => answer)).toEqual(["One two three"]);
});

test("an edit replaces its turn and drops the later ones, once it has started", () => {
  const server = backEnd();
  const thread = new Thread("c");
  thread.turns = ["1", "2", "3"].map((id) => turn(id, { status: "done" }));
  void thread.run({ kind: "edit", turn: "2", text: "again" });
  expect(thread.turns).toHaveLength(3);
  server.emit({ kind: "started", turn: turn("4") });
  expect(thread.turns.map(({ id }) => id)).toEqual(["1", "4"]);
});

test("a fault after the start keeps the text so far, and marks the turn", async () => {
  const server = backEnd();
  const thread = new Thread(null);
  void thread.send();
  server.emit({ kind: "started", turn: turn("1") });
  server.emit({ kind: "text", text: "Half" });
  await server.end(Promise.reject(new Error("The disk is full")));
  expect(thread.turns).toMatchObject([
    { answer: "Half", status: "failed", error: { message: "The disk is full" } },
  ]);
});

test("a slow load does not undo a turn that started after it", async () => {
  const server = backEnd();
  vi.spyOn(commands, "listTurns").mockResolvedValue([]);
  const thread = new Thread("c");
  const loading = thread.load();
  void thread.send();
  server.emit({ kind: "started", turn: turn("1") });
  await loading;
  expect(thread.turns).toHaveLength(1);
});

test("a load that a later one overtakes ends only when the turns are there", async () => {
  const slow = new Promise<Turn[]>((resolve) => setTimeout(() => resolve([turn("1")]), 100));
  vi.spyOn(commands, "listTurns").mockResolvedValueOnce([]).mockReturnValueOnce(slow);
  const thread = new Thread("c");
  const seen = thread.load().then(() => thread.turns.length);
  void thread.load("latest");
  await vi.runAllTimersAsync();
  expect(await seen).toBe(1);
});

test("a long conversation is read again from near its end, or whole if that turn is gone", async () => {
  const turns = (count: number) => Array.from({ length: count }, (_, index) => turn(`t${index}`));
  vi.spyOn(commands, "listCards").mockResolvedValue([]);
  const list = vi.spyOn(commands, "listTurns").mockResolvedValue(turns(30));
  const thread = new Thread("c");
  await thread.load();
  const unchanged = thread.turns[25];

  list.mockResolvedValue(turns(31).slice(20));
  await thread.load("latest");
  expect(list).toHaveBeenLastCalledWith("c", "t20");
  expect(thread.turns).toEqual(turns(31));
  expect(thread.turns[25]).toBe(unchanged);

  list.mockResolvedValue([...turns(2), turn("other")]);
  await thread.load("latest");
  expect(thread.turns.map(({ id }) => id)).toEqual(["t0", "t1", "other"]);
});
