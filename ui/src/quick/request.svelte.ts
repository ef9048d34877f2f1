import { commands, errorOf, type AppError } from "../api";
import { commandOf } from "../shared/turn/command";
import { Thread } from "../shared/turn/thread.svelte";

/** One message sent from the quick window, in a conversation of its own. It outlives its view. */
export class Request {
  /** Why the turn never started, if it did not. */
  refusal = $state.raw<AppError | null>(null);

  // Not the storage of the main window, whose unsent message a new thread would take as its own.
  readonly thread = new Thread(null, sessionStorage);
  readonly turn = $derived(this.thread.turns.at(-1));
  readonly text: string;

  constructor(text: string) {
    this.text = text;
    void this.send();
  }

  /** The playbook that the message named or that was picked for it, and what fills it in. */
  get playbook(): { name: string; arguments: string } | null {
    const command = commandOf(this.text);
    const used = this.turn?.playbooks[0];
    if (command?.name && (!this.turn || used?.how === "named")) {
      return { name: used?.name ?? command.name, arguments: this.text.slice(command.end).trim() };
    }
    return used ? { name: used.name, arguments: this.text } : null;
  }

  get failure(): AppError | null {
    return this.refusal ?? this.turn?.error ?? null;
  }

  /** Sends the message, or sends it again in place of the turn that it had. */
  async send(): Promise<void> {
    this.refusal = null;
    try {
      await this.thread.run(
        this.turn
          ? { kind: "regenerate", turn: this.turn.id }
          : { kind: "send", conversation: null, text: this.text, attachments: [] },
      );
    } catch (thrown) {
      this.refusal = errorOf(thrown);
    }
  }

  async filledIn(): Promise<string | null> {
    const { playbook } = this;
    return playbook && commands.renderPlaybook(playbook.name, playbook.arguments);
  }
}
