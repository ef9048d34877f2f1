import { commands, type InboxItem } from "../api";
import { Live, toasts } from "../shared";

const isResult = ({ about, status }: InboxItem) =>
  about.kind === "firing" && status !== "waiting" && status !== "running";

/** All that has finished by itself or waits for the user, for the Inbox view and the count on the rail. */
class Inbox {
  readonly #all = new Live(true, () => commands.listInbox(), {
    topics: ["schedules", "conversations", "runs", "library", "sharing", "mirrors"],
  });
  /** Undefined until they have loaded. */
  readonly items = $derived(this.#all.value);
  readonly failure = $derived(this.#all.failure?.message);
  readonly count = $derived(this.items?.filter(({ counts }) => counts).length ?? 0);
  readonly results = $derived(this.items?.filter(isResult) ?? []);
  readonly refresh = this.#all.load;

  /** Keeps the list current. Returns the function that stops it. */
  watch(): () => void {
    return this.#all.follow();
  }

  async markSeen(items: InboxItem[]): Promise<void> {
    const ids = items.filter((item) => isResult(item) && item.counts).map(({ id }) => id);
    if (ids.length > 0) await toasts.attempt(() => commands.markSeen(ids));
  }

  async clear(items: InboxItem[]): Promise<void> {
    const ids = items.filter(isResult).map(({ id }) => id);
    if (ids.length === 0) return;
    await toasts.attempt(async () => {
      await commands.clearResults(ids, true);
      toasts.show("Cleared from the inbox", { undo: () => commands.clearResults(ids, false) });
    });
    await this.refresh();
  }
}

export const inbox = new Inbox();
