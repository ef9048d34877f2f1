import {
  channel,
  commands,
  errorOf,
  Job,
  type AppError,
  type Card,
  type ModelChoice,
  type Turn,
  type TurnEvent,
  type TurnRequest,
} from "../../api";
import { coalesced, toasts } from "../index";
import { Pending } from "./pending.svelte";

/** Streamed text reaches the page at most this often, however finely the model cuts it. */
const PAINT_MS = 40;
const LATEST = 10;

/** One conversation as the window holds it. It outlives its view, and so does its running turn. */
export class Thread {
  /** Null until the first turn has started. */
  id = $state<string | null>(null);
  /** Replaced whole at each change: to watch every field of a thousand turns takes longer than a frame. */
  turns = $state.raw<Turn[]>([]);
  cards = $state.raw<Card[]>([]);
  readonly attachments = new Pending();
  /** The one that the user chose for it. Null while the default answers. */
  model = $state.raw<ModelChoice | null>(null);
  loaded = $state(false);
  loadError = $state.raw<AppError | null>(null);
  /** What the running turn is waiting for, if it has said. */
  notice = $state<string | null>(null);
  /** What the user should know about the last turn that ran here, such as a playbook left out. */
  warnings = $state<string[]>([]);

  #job = $state.raw<Job | null>(null);
  #unsent = $state("");
  /** Counts loads and runs, so that a slow load cannot undo what came after it. */
  #generation = 0;
  #loading = Promise.resolve();
  /** Where the composer's text is kept. */
  readonly #storage: Storage;

  constructor(id: string | null, storage = localStorage) {
    this.#storage = storage;
    this.id = id;
    this.loaded = id === null;
    this.#unsent = this.#storage.getItem(this.#unsentKey) ?? "";
  }

  get running(): boolean {
    return this.#job !== null;
  }

  /** Whether a turn runs, here or in the quick window or a terminal. */
  get answering(): boolean {
    return this.running || isUnended(this.turns.at(-1));
  }

  /** The composer's text. It is kept when the user looks elsewhere or closes the window. */
  get unsent(): string {
    return this.#unsent;
  }

  set unsent(text: string) {
    this.#unsent = text;
    this.#storage.removeItem(this.#unsentKey);
    try {
      if (text) this.#storage.setItem(this.#unsentKey, text);
    } catch {
      toasts.error("This message is too long to be kept if the window closes.");
    }
  }

  get #unsentKey(): string {
    return `chat:unsent:${this.id ?? "new"}`;
  }

  /** Cards also change while a turn runs, and when their playbook does. */
  readonly loadCards = coalesced(async () => {
    const { id } = this;
    if (id !== null)
      this.cards = (await toasts.attempt(() => commands.listCards(id))) ?? this.cards;
  });

  /** While it is being looked at, a conversation changes only at its end, so `latest` is enough. */
  async load(which: "all" | "latest" = "all"): Promise<void> {
    void this.loadCards();
    if (this.id === null || this.running) return;
    let loading = (this.#loading = this.#read(this.id, which));
    await loading;
    // A later load takes this one's place, so the turns are here only once that has ended.
    while (loading !== this.#loading) await (loading = this.#loading);
  }

  async #read(id: string, which: "all" | "latest"): Promise<void> {
    const generation = ++this.#generation;
    const first = (which === "latest" && this.turns.at(-LATEST)?.id) || null;
    try {
      const [turns, model] = await Promise.all([
        commands.listTurns(id, first),
        commands.conversationModel(id),
      ]);
      if (generation !== this.#generation) return;
      this.model = model;
      this.#take(turns, turns[0]?.id === first ? this.turns.length - LATEST : 0);
      this.loadError = null;
    } catch (thrown) {
      if (generation === this.#generation) this.loadError = errorOf(thrown);
    }
    this.loaded = true;
  }

  /** It answers from the next request on, and when an answer is regenerated. */
  async choose(model: ModelChoice): Promise<void> {
    if (this.id !== null) await commands.setConversationModel(this.id, model);
    this.model = model;
  }

  /** Sends the composer's text, which stays there until the turn is safely stored. */
  async send(): Promise<void> {
    const text = this.unsent;
    const attachments = this.attachments.list;
    await this.run({ kind: "send", conversation: this.id, text, attachments, model: this.model });
    this.attachments.remove(...attachments);
    if (this.unsent.startsWith(text)) this.unsent = this.unsent.slice(text.length);
  }

  /** Resolves once the turn has started, and rejects if it was refused. The turn then goes on. */
  run(request: TurnRequest): Promise<void> {
    if (this.running) return Promise.reject(new Error("Wait for the answer, or stop it first."));
    return new Promise((started, refused) => void this.#run(request, started).catch(refused));
  }

  /** Shows another version of a turn, with the turns that followed it. */
  async showVersion(turn: string): Promise<void> {
    await commands.showVersion(turn);
    this.warnings = [];
    await this.load();
  }

  async stop(): Promise<void> {
    const last = this.turns.at(-1);
    if (this.#job) await this.#job.cancel();
    else if (last && isUnended(last)) await commands.stopTurn(last.id);
  }

  async #run(request: TurnRequest, started: () => void): Promise<void> {
    const job = (this.#job = new Job());
    const replaced = this.turns.findIndex(
      ({ id }) => request.kind !== "send" && request.kind !== "continue" && id === request.turn,
    );
    const index = replaced < 0 ? this.turns.length : replaced;
    this.#generation++;
    this.warnings = [];

    let unpainted = { text: "", thought: "" };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const change = (changes: (turn: Turn) => Partial<Turn> | null) => {
      const turn = this.turns[index];
      const changed = turn && changes(turn);
      if (changed) this.turns = this.turns.with(index, { ...turn, ...changed });
    };
    const paint = () => {
      const { text, thought } = unpainted;
      change((turn) => ({ answer: turn.answer + text, reasoning: turn.reasoning + thought }));
      unpainted = { text: "", thought: "" };
      timer = undefined;
    };
    const place = (turn: Turn) => {
      this.turns = [...this.turns.slice(0, index), turn];
      this.#adopt(turn.conversation);
      started();
    };
    const onEvent = (event: TurnEvent) => {
      if (event.kind === "warning") this.warnings.push(event.message);
      // Events can trail the command's own reply, which already holds the whole turn.
      if (this.#job !== job) return;
      if (event.kind !== "usage") this.notice = event.kind === "notice" ? event.message : null;
      if (event.kind === "started") place(event.turn);
      change((turn) => changesBy(event, turn));
      if (event.kind === "retracted") unpainted.text = "";
      if (event.kind === "text" || event.kind === "thought") {
        unpainted[event.kind] += event.text;
        timer ??= setTimeout(paint, PAINT_MS);
      }
    };

    try {
      place(await commands.runTurn(request, job.id, channel(onEvent)));
    } catch (thrown) {
      if (this.turns[index]?.status !== "running") throw thrown;
      paint();
      change(() => ({ status: "failed", error: errorOf(thrown) }));
    } finally {
      clearTimeout(timer);
      this.#job = null;
      this.notice = null;
    }
  }

  /** Puts `turns` in the place of all from `start` on. One that has not changed is not drawn again. */
  #take(turns: Turn[], start: number): void {
    const taken = turns.map((turn, offset) => {
      const known = this.turns[start + offset];
      return known && JSON.stringify(known) === JSON.stringify(turn) ? known : turn;
    });
    this.turns = [...this.turns.slice(0, start), ...taken];
  }

  #adopt(id: string | null): void {
    if (this.id !== null) return;
    const text = this.unsent;
    this.unsent = "";
    this.id = id;
    this.unsent = text;
  }
}

function changesBy(event: TurnEvent, { playbooks, trace }: Turn): Partial<Turn> | null {
  if (event.kind === "playbook") return { playbooks: [...playbooks, event.playbook] };
  if (event.kind === "retracted") return { answer: event.answer };
  if (event.kind === "approval") return { approval: event.approval };
  if (event.kind === "usage") return { usage: event.usage };
  if (event.kind !== "trace") return null;
  const known = trace.findIndex(({ id }) => id === event.entry.id);
  return { trace: known < 0 ? [...trace, event.entry] : trace.with(known, event.entry) };
}

/** Whether a turn is running, or is a schedule's that waits for an answer. */
export function isUnended(turn: Turn | undefined): boolean {
  return turn?.status === "running" || turn?.status === "waiting";
}
