import { flushSync, mount, unmount } from "svelte";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Turn } from "../api";
import { toBlocks } from "../shared/markdown/render";
import { Thread } from "../shared/turn/thread.svelte";
import Transcript from "./Transcript.svelte";

vi.mock("../shared/markdown/render", { spy: true });

function turn(id: string, answer: string) {
  const lists = { playbooks: [], attachments: [], trace: [], sources: [], versions: [] };
  return { id, input: "Hi", answer, status: "stopped", model: null, ...lists } as unknown as Turn;
}

test("text that arrives for one turn does not have the others parsed again", () => {
  const thread = new Thread("c");
  thread.turns = [turn("a", "First."), turn("b", "Sec")];
  const props = { thread, onrerun: vi.fn() };
  const transcript = mount(Transcript, { target: document.body, props });
  onTestFinished(() => unmount(transcript));
  flushSync();
  vi.mocked(toBlocks).mockClear();

  flushSync(() => (thread.turns = thread.turns.with(1, turn("b", "Second."))));
  expect(document.body.textContent).toMatch(/First\..*Second\./s);
  expect(vi.mocked(toBlocks).mock.calls.map(([text]) => text)).toEqual(["Second."]);
});
