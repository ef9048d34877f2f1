import { commands, errorOf, type AppError, type ModelChoice, type ModelSettings } from "../api";
import { modelName } from "./choice";

/** The model settings, shared by every view that shows or changes them. */
class Models {
  settings = $state.raw<ModelSettings | null>(null);
  error = $state.raw<AppError | null>(null);

  /** What to call the model in use. Null if there is none. */
  readonly name = $derived(
    this.settings?.choice ? modelName(this.settings.choice, this.settings.builtIn) : null,
  );

  async load(): Promise<void> {
    try {
      this.settings = await commands.modelSettings();
      this.error = null;
    } catch (thrown) {
      this.error = errorOf(thrown);
    }
  }

  /** A null key keeps the one that is stored, and an empty one removes it. */
  async save(choice: ModelChoice | null, key: string | null = null): Promise<void> {
    this.settings = await commands.saveModel(choice, key);
  }
}

export const models = new Models();
