import CircleCheck from "@lucide/svelte/icons/circle-check";
import CircleDashed from "@lucide/svelte/icons/circle-dashed";
import { commands, type Playbook } from "../api";
import { askRows, oneLine, playbookRows, type Row } from "../shared/finder/rows";
import { Search } from "../shared/finder/search.svelte";
import { toasts } from "../shared";
import { Request } from "./request.svelte";

type Stage =
  | { kind: "find" }
  | { kind: "arguments"; playbook: Playbook }
  | { kind: "answer"; request: Request };

/** After a look at another app, the window is as it was left for this long. */
const RESUME_MS = 90_000;

/** The quick window's way from finding a playbook, through its arguments, to the answer. */
export class Launcher {
  stage = $state.raw<Stage>({ kind: "find" });
  arguments = $state("");

  /** Requests that the user left while they ran, and has not seen the end of. */
  #unseen = $state.raw<Request[]>([]);
  #expiry: ReturnType<typeof setTimeout> | undefined;

  readonly search: Search = new Search(false, (hits, text) => [
    ...(text ? [] : this.#unseen.map((request, index) => this.#requestRow(request, index))),
    ...playbookRows(hits, text, "Choose", (playbook) =>
      this.#fill(playbook, this.search.arguments),
    ),
    ...askRows(text, () => this.#show(new Request(this.search.request))),
  ]);

  /** Does what the shell asked for, if it has just shown the window. */
  async open(): Promise<void> {
    this.stay();
    try {
      const opened = await commands.takeQuick();
      if (opened?.playbook) this.#fill(opened.playbook, "");
    } catch (thrown) {
      this.startOver();
      toasts.error(thrown);
    }
  }

  stay(): void {
    clearTimeout(this.#expiry);
  }

  /** The window lost the focus, and so is hidden. What would be lost waits for as long as it takes. */
  leave(): void {
    const { stage } = this;
    const typed =
      stage.kind === "answer"
        ? stage.request.followUp
        : stage.kind === "arguments" && this.arguments;
    clearTimeout(this.#expiry);
    // While hidden, since starting over on opening would race with the first key.
    if (!typed && !this.#running) this.#expiry = setTimeout(() => this.startOver(), RESUME_MS);
  }

  /** Hides the window. A turn goes on, and is what the window opens on next. */
  async dismiss(): Promise<void> {
    if (!this.#running) this.startOver();
    await commands.hideQuick();
  }

  send(playbook: Playbook): void {
    this.ask(`/${playbook.callName} ${this.arguments}`);
  }

  ask(text: string): void {
    this.#show(new Request(text.trim()));
  }

  /** Returns to the finder as it was. */
  back(): void {
    if (this.stage.kind === "answer" && this.#running) {
      this.#unseen = [this.stage.request, ...this.#unseen];
      this.search.text = "";
    }
    this.#go({ kind: "find" });
  }

  startOver(): void {
    this.back();
    this.search.text = "";
  }

  async edit({ id }: Playbook): Promise<void> {
    await commands.openMain({ kind: "playbook", id });
    this.startOver();
  }

  async continueInMain(conversation: string | null): Promise<void> {
    await commands.openMain({ kind: "chat", conversation });
    this.#go({ kind: "find" });
    this.search.text = "";
  }

  get #running(): boolean {
    return this.stage.kind === "answer" && this.stage.request.thread.running;
  }

  #fill(playbook: Playbook, text: string): void {
    this.back();
    this.arguments = text;
    this.#go({ kind: "arguments", playbook });
  }

  #show(request: Request): void {
    this.#unseen = this.#unseen.filter((other) => other !== request);
    this.#go({ kind: "answer", request });
  }

  #go(stage: Stage): void {
    void toasts.dismissAll();
    this.stage = stage;
  }

  #requestRow(request: Request, index: number): Row {
    const { running } = request.thread;
    const ended = request.failure ? "Did not finish" : "Done";
    return {
      key: `request-${index}`,
      group: "Answers",
      icon: running ? CircleDashed : CircleCheck,
      title: oneLine(request.text),
      detail: request.turn?.approval ? "Needs your approval" : running ? "Running" : ended,
      verb: "Show",
      choose: () => this.#show(request),
    };
  }
}
