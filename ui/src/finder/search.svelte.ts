import { commands, errorOf, type AppError, type Hit } from "../api";
import { commandOf } from "../chat/command";
import { coalesced } from "../shared";
import type { Row } from "./rows";

/** From this many words on, what was typed is a request, not a name. */
const REQUEST_WORDS = 5;

const flat = (text: string) => text.replace(/\s+/g, "");

/** What is typed into a finder, the rows for it, and which of them is highlighted. */
export class Search {
  error = $state.raw<AppError | null>(null);
  /** The last paste, with the line breaks that a one-line field drops. */
  pasted = "";

  #text = $state("");
  #found = $state.raw<{ text: string; hits: Hit[] } | null>(null);
  #highlighted = $state<string | null>(null);
  #caughtUp: Promise<void> = Promise.resolve();
  readonly #load: () => Promise<void>;
  readonly #toRows: (hits: Hit[], text: string) => Row[];

  readonly rows = $derived.by(() =>
    this.#found ? this.#toRows(this.#found.hits, this.#found.text.trim()) : [],
  );
  readonly index = $derived(
    Math.max(
      0,
      this.rows.findIndex(({ key }) => key === this.#highlighted),
    ),
  );
  readonly row = $derived(this.rows[this.index]);
  /** Whether the rows are still those of an earlier text. */
  readonly behind = $derived(this.#found?.text !== this.#text);

  constructor(conversations: boolean, toRows: (hits: Hit[], text: string) => Row[]) {
    this.#toRows = toRows;
    this.#load = coalesced(async () => {
      const text = this.#text;
      try {
        const hits = await commands.find(commandOf(text)?.name ?? text, conversations);
        this.#found = { text, hits };
        this.error = null;
      } catch (thrown) {
        this.#found = { text, hits: [] };
        this.error = errorOf(thrown);
      }
    });
  }

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    this.#highlighted = null;
    this.refresh();
  }

  /** The text as a message for the agent. */
  get request(): string {
    return (flat(this.pasted) === flat(this.#text) ? this.pasted : this.#text).trim();
  }

  /** What a chosen playbook takes over: all that follows `/name`, or a whole request. */
  get arguments(): string {
    const { request } = this;
    const command = commandOf(request);
    if (command) return request.slice(command.end).trim();
    return request.split(/\s+/, REQUEST_WORDS).length === REQUEST_WORDS ? request : "";
  }

  refresh(): void {
    this.#caughtUp = this.#load();
  }

  highlight(index: number): void {
    this.#highlighted = this.rows[index]?.key ?? null;
  }

  /** The highlighted row, once the list has caught up with a quick typist. */
  async settledRow(): Promise<Row | undefined> {
    if (this.behind) await this.#caughtUp;
    return this.row;
  }
}
