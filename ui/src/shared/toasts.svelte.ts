import { errorOf } from "../api";

interface Options {
  /** Adds an Undo button, which Mod+Z also presses. */
  undo?: () => unknown;
  /** Tidies up when the toast goes without having been undone. It never runs if the app is killed. */
  onexpire?: () => unknown;
}

export interface Toast extends Options {
  message: string;
  failure: boolean;
}

const MOST_SHOWN = 4;

class Toasts {
  shown = $state.raw<Toast[]>([]);

  show(message: string, options: Options = {}): Toast {
    const toast = { message, failure: false, ...options };
    this.#add(toast);
    return toast;
  }

  /** Says what went wrong. It stays until it is dismissed. */
  error(thrown: unknown): void {
    const { code, message: cause } = errorOf(thrown);
    const message =
      code === "damaged-library" ? `${cause} To recover it, see About in Settings.` : cause;
    if (this.shown.some((toast) => toast.failure && toast.message === message)) return;
    this.#add({ message, failure: true });
  }

  /** Runs `work`, and says why if it fails. */
  async attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (thrown) {
      this.error(thrown);
      return undefined;
    }
  }

  async dismiss(toast: Toast): Promise<void> {
    if (this.#remove(toast)) await this.attempt(() => toast.onexpire?.());
  }

  async dismissAll(): Promise<void> {
    await Promise.all(this.shown.map((toast) => this.dismiss(toast)));
  }

  async undo(toast: Toast): Promise<void> {
    if (this.#remove(toast)) await this.attempt(() => toast.undo?.());
  }

  #add(toast: Toast): void {
    const [oldest] = this.shown;
    if (oldest && this.shown.length >= MOST_SHOWN) void this.dismiss(oldest);
    this.shown = [...this.shown, toast];
  }

  #remove(toast: Toast): boolean {
    const present = this.shown.includes(toast);
    this.shown = this.shown.filter((other) => other !== toast);
    return present;
  }
}

export const toasts = new Toasts();
