import { MediaQuery } from "svelte/reactivity";

let narrow: MediaQuery | undefined;

export const layout = {
  /** Whether a `Split` shows one pane at a time, so that its detail needs a way back. */
  get narrow(): boolean {
    narrow ??= new MediaQuery("max-width: 860px");
    return narrow.current;
  },
};
