import { commands, type ModelChoice } from "../../api";
import { Live } from "../live.svelte";
import { modelName } from "./choice";

/** The model settings, shared by every view that shows or changes them. */
class Models {
  readonly #saved = new Live(true, () => commands.modelSettings(), { topics: ["settings"] });
  readonly settings = $derived(this.#saved.value ?? null);
  readonly error = $derived(this.#saved.failure);

  /** What to call the model in use. Null if there is none. */
  readonly name = $derived(
    this.settings?.choice ? modelName(this.settings.choice, this.settings.builtIn) : null,
  );

  readonly load = this.#saved.load;

  /** Loads again after every change. Returns the function that stops it. */
  listen(): () => void {
    return this.#saved.listen();
  }

  async forget(choice: ModelChoice): Promise<void> {
    this.#saved.value = await commands.forgetModel(choice);
  }

  /** Makes it the default. A null key keeps the one that is stored, and an empty one removes it. */
  async save(choice: ModelChoice | null, key: string | null = null): Promise<void> {
    this.#saved.value = await commands.saveModel(choice, key);
  }
}

export const models = new Models();
