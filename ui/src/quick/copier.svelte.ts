import { commands } from "../api";

const SHOWN_MS = 2500;

/** Copies text, and says so for a moment. */
export class Copier {
  said = $state<string | null>(null);
  #timer: ReturnType<typeof setTimeout> | undefined;

  async copy(what: "Playbook", text: string | null | undefined): Promise<void> {
    if (!text) throw new Error(`The ${what.toLowerCase()} has no text to copy.`);
    await commands.copyText(text);
    this.copied(what);
  }

  copied(what: "Answer" | "Playbook"): void {
    this.said = `${what} copied`;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.said = null), SHOWN_MS);
  }
}
