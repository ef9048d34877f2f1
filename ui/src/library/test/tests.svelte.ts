import { commands, type Draft, type DraftFile, type TestRequest } from "../../api";
import type { Editor } from "../editor.svelte";
import { navigation, Queue, toasts, watch, type Live } from "../../shared";

/** A draft's test requests and their results. Make it during a component's set-up. */
export class Tests {
  readonly list: Live<TestRequest[], Draft>;
  readonly run;
  readonly #editor: Editor;
  readonly #queue = new Queue();

  constructor(editor: Editor) {
    this.#editor = editor;
    const draft = () => (navigation.view === "library" ? editor.draft : null);
    this.list = watch(draft, commands.listTestRequests);
    this.run = watch(draft, commands.runTestRequests, {
      delay: 150,
      topics: ["library", "search"],
    });
  }

  /** Whether `text` is a test request, whatever its letter case and spacing. */
  has(text: string): boolean {
    const key = (request: string) => request.trim().replaceAll(/\s+/g, " ").toLowerCase();
    return this.list.value?.some(({ query }) => key(query) === key(text)) ?? false;
  }

  put(request: TestRequest, replaced: string | null = null): Promise<void> {
    return this.#change((draft) => commands.putTestRequest(draft, request, replaced));
  }

  async remove(request: TestRequest): Promise<void> {
    const before = this.#editor.draft.files;
    await this.#change((draft) => commands.removeTestRequest(draft, request.query));
    const after = this.#editor.draft.files;
    // The file as it was also brings back the request's place and its other keys.
    const undo = () =>
      this.#editor.draft.files === after ? this.#change(() => before) : this.put(request);
    toasts.show("Removed the test request", { undo });
  }

  #change(work: (draft: Draft) => DraftFile[] | Promise<DraftFile[]>): Promise<void> {
    return this.#queue.run(async () => {
      this.#editor.change({ files: await work(this.#editor.draft) });
      await this.#editor.flush();
    });
  }
}
