import { MediaQuery } from "svelte/reactivity";
import { commands, type Appearance } from "../api";
import { mac } from "./keys";
import { Live } from "./live.svelte";

/** In percent. */
export const ZOOMS = [70, 80, 90, 100, 110, 125, 150, 175, 200];

/** The theme and the zoom, which both windows follow. */
class Look {
  readonly #saved = new Live(true, () => commands.applyAppearance(), { topics: ["settings"] });
  readonly #systemIsDark = new MediaQuery("prefers-color-scheme: dark");

  readonly theme = $derived(this.#saved.value?.theme ?? "system");
  readonly zoom = $derived(this.#saved.value?.zoom ?? 100);
  readonly dark = $derived(
    this.theme === "system" ? this.#systemIsDark.current : this.theme === "dark",
  );

  /** For as long as the page lives. */
  follow(): void {
    this.#saved.follow();
    const paint = () =>
      void (document.documentElement.dataset.theme = this.dark ? "dark" : "light");
    paint();
    $effect.root(() => {
      $effect.pre(paint);
    });
    window.addEventListener("keydown", (event) => this.#zoomByKey(event));
  }

  async change(changed: Partial<Appearance>): Promise<void> {
    this.#saved.value = { theme: this.theme, zoom: this.zoom, ...changed };
    await commands.saveAppearance(this.#saved.value);
  }

  async zoomBy(steps: 1 | -1): Promise<void> {
    const next =
      steps > 0
        ? ZOOMS.find((zoom) => zoom > this.zoom)
        : ZOOMS.findLast((zoom) => zoom < this.zoom);
    await this.change({ zoom: next ?? this.zoom });
  }

  /** Shift is left free, since many keyboards need it for + or 0. */
  #zoomByKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.altKey || !(mac ? event.metaKey : event.ctrlKey)) return;
    if (event.key === "+" || event.key === "=") void this.zoomBy(1);
    else if (event.key === "-") void this.zoomBy(-1);
    else if (event.key === "0" || event.code === "Digit0") void this.change({ zoom: 100 });
    else return;
    event.preventDefault();
  }
}

export const appearance = new Look();
