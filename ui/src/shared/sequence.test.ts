import { expect, test } from "vitest";
import { coalesced, Queue } from "./sequence";

const pause = () => new Promise((resolve) => setTimeout(resolve));

test("a queue keeps its order, and goes on after a failure", async () => {
  const queue = new Queue();
  const order: string[] = [];
  const failed = queue.run(async () => {
    await pause();
    order.push("first");
    throw new Error("disk full");
  });
  const next = queue.run(async () => order.push("second"));

  await expect(failed).rejects.toThrow("disk full");
  await next;
  expect(order).toEqual(["first", "second"]);
});

test("calls during a load cost one more load, which sees the last state", async () => {
  let state = 0;
  const seen: number[] = [];
  const load = coalesced(async () => {
    seen.push(state);
    await pause();
  });

  const calls = [load()];
  await Promise.resolve();
  for (state = 1; state < 50; state++) calls.push(load());
  await Promise.all(calls);

  expect(seen).toEqual([0, 50]);
});
