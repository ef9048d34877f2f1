import { commands, errorOf, type AppError } from "../api";
import { commandOf } from "../shared/turn/command";
import { Thread } from "../shared/turn/thread.svelte";

/** A message sent from the quick window and its follow-ups, in a conversation of their own. It outlives its view. */
export class Request {
  /** Why the turn never started, if it did not. */
  refusal = $state.raw<AppError | null>(null);
  /** The next message, as far as it is typed. */
  followUp = $state("");

  // Not the storage of the main window, whose unsent message a new thread would take as its own.
  readonly thread = new Thread(null, sessionStorage);
  readonly turn = $derived(this.thread.turns.at(-1));
  readonly text: string;

  constructor(text: string) {
    this.text = text;
    void this.send();
  }

  /** The playbook that the first message named or that was picked for it, and what fills it in. */
  get playbook(): { name: string; arguments: string } | null {
    const command = commandOf(this.text);
    const [first] = this.thread.turns;
    const used = first?.playbooks[0];
    if (command?.name && (!first || used?.how === "named")) {
      return { name: used?.name ?? command.name, arguments: this.text.slice(command.end).trim() };
    }
    return used ? { name: used.name, arguments: this.text } : null;
  }

  get failure(): AppError | null {
    return this.refusal ?? this.turn?.error ?? null;
  }

  /** Sends the first message, or the latest one again in place of the turn that it had. */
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

  /** The text stays in its field until the turn is safely stored. */
  async sendFollowUp(): Promise<void> {
    const text = this.followUp;
    await this.thread.run({
      kind: "send",
      conversation: this.thread.id,
      text: text.trim(),
      attachments: [],
    });
    this.refusal = null;
    if (this.followUp.startsWith(text)) this.followUp = this.followUp.slice(text.length);
  }

  async filledIn(): Promise<string | null> {
    const { playbook } = this;
    return playbook && commands.renderPlaybook(playbook.name, playbook.arguments);
  }
}
