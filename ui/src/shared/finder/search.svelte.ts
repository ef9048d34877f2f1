import { commands, errorOf, type AppError, type Hit, type Playbook } from "../../api";
import { commandOf } from "../turn/command";
import { coalesced } from "../index";
import type { Row } from "./rows";

/** From this many words on, what was typed is a request, not a name. */
const REQUEST_WORDS = 5;
/** A request is ranked once its typing has paused for this long. */
const PAUSE_MS = 250;

const flat = (text: string) => text.replace(/\s+/g, "");

/** What is typed into a finder, the rows for it, and which of them is highlighted. */
export class Search {
  error = $state.raw<AppError | null>(null);
  /** The last paste, with the line breaks that a one-line field drops. */
  pasted = "";

  #text = $state("");
  #found = $state.raw<{ text: string; hits: Hit[] } | null>(null);
  /** What a turn would rank first for a request. It comes after the rows, and reorders them. */
  #ranked = $state.raw<{ text: string; playbooks: Playbook[] } | null>(null);
  #pause: ReturnType<typeof setTimeout> | undefined;
  #highlighted = $state<string | null>(null);
  #caughtUp: Promise<void> = Promise.resolve();
  readonly #load: () => Promise<void>;
  readonly #toRows: (hits: Hit[], text: string) => Row[];

  readonly rows = $derived.by(() => {
    if (!this.#found) return [];
    const { text, hits } = this.#found;
    const ranked = this.#ranked?.text === text ? this.#ranked.playbooks : [];
    return this.#toRows(merged(hits, ranked), text.trim());
  });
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
    return (this.#isPasted ? this.pasted : this.#text).trim();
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
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => void this.#rank(), this.#isPasted ? 0 : PAUSE_MS);
  }

  highlight(index: number): void {
    this.#highlighted = this.rows[index]?.key ?? null;
  }

  /** The highlighted row, once the list has caught up with a quick typist. */
  async settledRow(): Promise<Row | undefined> {
    if (this.behind) await this.#caughtUp;
    return this.row;
  }

  get #isPasted(): boolean {
    return flat(this.pasted) === flat(this.#text);
  }

  readonly #rank = coalesced(async () => {
    const text = this.#text;
    if (commandOf(text) || !this.arguments) return;
    try {
      const playbooks = await commands.findForRequest(this.request);
      // Rows do not move once the user has begun to choose among them.
      const settled = this.#highlighted !== null && this.#ranked?.text !== text;
      if (text === this.#text && !settled) this.#ranked = { text, playbooks };
      // Ranking does not wait for the embedding model, but the next request should have it.
      await commands.prepareRouting("");
    } catch (thrown) {
      if (text === this.#text) this.error = errorOf(thrown);
    }
  });
}

/** Playbooks whose name matched, then the ranked ones, then the other hits. */
function merged(hits: Hit[], ranked: Playbook[]): Hit[] {
  if (ranked.length === 0) return hits;
  const key = (hit: Hit) => (hit.kind === "playbook" ? hit.playbook.id : hit.conversation.id);
  const all: Hit[] = [
    ...hits.filter((hit) => hit.kind === "playbook" && hit.marks.length > 0),
    ...ranked.map((playbook): Hit => ({ kind: "playbook", playbook, marks: [], recent: false })),
    ...hits,
  ];
  return all.filter((hit, index) => all.findIndex((other) => key(other) === key(hit)) === index);
}
