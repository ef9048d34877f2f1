import { untrack } from "svelte";

/** A hidden page is never painted, so it waits this many milliseconds instead. */
const LONGEST_WAIT = 500;

let painted = $state(false);

/** Call it as the first screen is drawn. Settles once that has been painted. */
export async function awaitFirstPaint(): Promise<void> {
  await new Promise((settle) => {
    requestAnimationFrame(() => setTimeout(settle));
    setTimeout(settle, LONGEST_WAIT);
  });
  painted = true;
}

/** Like `onMount`, for what the main window's first screen can do without. */
export function afterFirstPaint(start: () => () => void): void {
  $effect(() => (painted ? untrack(start) : undefined));
}
