import { commands, type Input } from "../../api";
import { toasts, watch, type Live } from "../index";

interface Host {
  /** The playbook that is about to be run, if there is one. */
  name: () => string | undefined;
  /** What follows its name. */
  text: () => string;
  write: (text: string) => void;
}

/**
 * A field for each of a playbook's named arguments. It writes them into the message as they could
 * have been typed, and gives way when the user types there. Make it during a component's set-up.
 */
export class ArgumentForm {
  /** Settles when the message has caught up with the fields. */
  written = Promise.resolve();

  readonly #host: Host;
  readonly #loaded: Live<Input[], string>;
  #values = $state.raw<string[]>([]);
  #wrote = $state("");

  constructor(host: Host) {
    this.#host = host;
    this.#loaded = watch(() => host.name() ?? null, commands.argumentFields);
    $effect(() => {
      if (host.text().trim() === this.#wrote) return;
      this.#values = [];
      this.#wrote = "";
    });
  }

  get fields(): Input[] {
    const isTheForms = this.#host.text().trim() === this.#wrote;
    return isTheForms && !this.#loaded.stale && this.#host.name() ? (this.#loaded.value ?? []) : [];
  }

  valueAt(index: number): string {
    return this.#values[index] ?? "";
  }

  set(index: number, value: string): void {
    const name = this.#host.name() ?? "";
    const values = this.fields.map((_, at) => (at === index ? value : this.valueAt(at)));
    this.#values = values;
    this.written = toasts.attempt(async () => {
      const text = await commands.argumentsFor(name, values);
      if (values !== this.#values) return;
      this.#wrote = text;
      this.#host.write(text);
    });
  }
}
