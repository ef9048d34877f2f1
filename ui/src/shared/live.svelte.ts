import { errorOf, onChanged, type Topic } from "../api";
import { navigation } from "./navigation.svelte";
import { coalesced } from "./sequence";

/** A value that Settings shows, kept current while Settings is open. Make it during a component's set-up. */
export class Live<T> {
  value = $state.raw<T>();
  failure = $state<string | null>(null);
  readonly load: () => Promise<void>;

  constructor(read: () => Promise<T>, ...topics: Topic[]) {
    this.load = coalesced(async () => {
      try {
        this.value = await read();
        this.failure = null;
      } catch (thrown) {
        this.failure = errorOf(thrown).message;
      }
    });
    $effect(() => {
      if (navigation.view !== "settings") return;
      void this.load();
      const stops = topics.map((topic) => onChanged(topic, this.load));
      return () => stops.forEach((stop) => stop());
    });
  }
}
