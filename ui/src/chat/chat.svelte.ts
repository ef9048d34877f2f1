import { commands, errorOf, type AppError, type Conversation } from "../api";
import { deleteWithUndo, toasts } from "../shared";
import { Thread } from "../shared/turn/thread.svelte";

/** Conversations that stay in memory after they were open. What was typed in one is kept elsewhere. */
const MOST_KEPT = 8;
const FIRST_PAGE = 100;

/** The list of conversations, and which one is open. */
class Chat {
  query = $state("");
  current = $state.raw(new Thread(null));
  listError = $state.raw<AppError | null>(null);

  /** The first `#most` that match the query. */
  #found = $state.raw<Conversation[] | null>(null);
  #most = FIRST_PAGE;
  #open = $state.raw<Conversation | null>(null);
  #threads = $state.raw([this.current]);
  #refreshes = 0;

  /** The conversations that match the query. Null until they have loaded. */
  readonly conversations = $derived(this.#found);
  /** The open conversation, once it is stored. */
  readonly conversation = $derived(this.#open?.id === this.current.id ? this.#open : null);

  async refresh(): Promise<void> {
    const refresh = ++this.#refreshes;
    const query = this.query.trim();
    try {
      const found = await commands.listConversations(query, this.#most);
      if (refresh !== this.#refreshes) return;
      this.#found = found;
      this.listError = null;
      await this.#findOpen();
    } catch (thrown) {
      if (refresh === this.#refreshes) this.listError = errorOf(thrown);
    }
  }

  search(query: string): void {
    this.query = query;
    this.#most = FIRST_PAGE;
    void this.refresh();
  }

  /** Whether more conversations may follow those that are listed. */
  get hasMore(): boolean {
    return this.#found?.length === this.#most;
  }

  async listMore(): Promise<void> {
    if (!this.hasMore) return;
    this.#most *= 2;
    await this.refresh();
  }

  /** Opens a conversation, or with null the new one that has no turns yet. */
  open(id: string | null): void {
    const thread = this.#thread(id) ?? new Thread(id);
    const isWanted = (other: Thread, index: number, all: Thread[]) =>
      index >= all.length - MOST_KEPT || other.running || other.attachments.list.length > 0;
    this.#threads = [...this.#threads.filter((other) => other !== thread).filter(isWanted), thread];
    this.current = thread;
    void thread.load();
    void toasts.attempt(() => this.#findOpen());
  }

  /** Whom the conversation's running turn waits for, if this window runs one. */
  waitsFor(id: string): "agent" | "user" | null {
    const thread = this.#thread(id);
    if (!thread?.running) return null;
    return thread.turns.at(-1)?.approval ? "user" : "agent";
  }

  async delete({ id }: Conversation): Promise<void> {
    const thread = this.#thread(id) ?? new Thread(id);
    const { unsent } = thread;
    await deleteWithUndo({ kind: "conversation", id }, "Conversation deleted", () => {
      thread.unsent = unsent;
      this.open(id);
      return this.refresh();
    });
    thread.unsent = "";
    if (this.current.id === id) this.open(null);
    await Promise.all([this.refresh(), thread.stop()]);
  }

  /** The list may leave it out. */
  async #findOpen(): Promise<void> {
    const { id } = this.current;
    if (id === null) return;
    const open =
      this.#found?.find((listed) => listed.id === id) ?? (await commands.findConversation(id));
    if (id === this.current.id) this.#open = open;
  }

  #thread(id: string | null): Thread | undefined {
    return this.#threads.find((thread) => thread.id === id);
  }
}

export const chat = new Chat();
