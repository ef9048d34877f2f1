import { MediaQuery } from "svelte/reactivity";

const narrow = new MediaQuery("max-width: 860px");

export const layout = {
  /** Whether a `Split` shows one pane at a time, so that its detail needs a way back. */
  get narrow(): boolean {
    return narrow.current;
  },
};
