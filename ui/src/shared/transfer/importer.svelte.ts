import { commands, errorOf } from "../../api";
import type { ImportReport, ImportSource, ItemChoice, Preview, SourceAddress } from "../../api";
import { navigation, plural, toasts } from "../index";
import { isRunFile, runFiles } from "../run/files.svelte";
import { headline, written } from "./outcomes";
import { Task } from "./task.svelte";

type Stage =
  | { kind: "idle" }
  | { kind: "text" | "url"; failure: string | null }
  | { kind: "working"; task: Task }
  | { kind: "preview"; preview: Preview; sources: ImportSource[] }
  | { kind: "report"; report: ImportReport }
  | { kind: "descriptions"; names: string[] | null };

/** The way from a drop, a picked file, pasted text or an address to playbooks in the library. */
class Importer {
  stage = $state.raw<Stage>({ kind: "idle" });
  /** The last import, if it wrote something, for as long as it has not been undone. */
  undoable = $state.raw<ImportReport | null>(null);

  /** The playbooks whose descriptions are written once the report has been read. */
  #toDescribe: string[] | null = null;

  ask(kind: "text" | "url"): void {
    this.stage = { kind, failure: null };
  }

  async pick(kind: "files" | "folder"): Promise<void> {
    await this.addPaths(await commands.pickPaths(kind));
  }

  /** Previews files and folders. More that come during a preview join it. */
  async addPaths(given: string[]): Promise<void> {
    runFiles.open(given.filter(isRunFile));
    const paths = given.filter((path) => !isRunFile(path));
    if (paths.length === 0) return;
    if (this.stage.kind === "working") {
      return toasts.error("An import is under way. Add these files when it has finished.");
    }
    const earlier = this.stage.kind === "preview" ? this.stage.sources : [];
    const known = (path: string) => earlier.some((s) => s.kind === "path" && s.path === path);
    const added = paths.filter((path) => !known(path));
    await this.preview([...earlier, ...added.map((path) => ({ kind: "path" as const, path }))]);
  }

  /** A failure of the whole is shown as a toast, unless `onfailure` takes it. */
  async preview(sources: ImportSource[], onfailure?: (message: string) => void): Promise<void> {
    const before = this.stage;
    const preview = await this.#work("Reading the playbooks", (task) =>
      task
        .run((job, onProgress) => commands.previewImport(sources, job, onProgress))
        .catch((thrown: unknown) => {
          if (!onfailure) throw thrown;
          onfailure(errorOf(thrown).message);
          return null;
        }),
    );
    this.stage = preview ? { kind: "preview", preview, sources } : before;
    if (!preview) return;
    if (before.kind === "preview") await commands.discardPreview(before.preview.id);
    // What was typed and gave nothing goes back to its field, to be mended.
    const [only, ...others] = preview.items;
    const typed = (before.kind === "text" || before.kind === "url") && sources[0]?.kind !== "path";
    if (typed && only?.error && others.length === 0) {
      this.stage = { kind: before.kind, failure: only.error };
      await commands.discardPreview(preview.id);
    }
  }

  /** Goes from a marketplace's preview to that of one of its plugins. */
  async openPlugin(plugin: string): Promise<void> {
    const [source] = this.stage.kind === "preview" ? this.stage.sources : [];
    const typed = source?.kind === "url" ? addressOf(source.url) : null;
    const address = source?.kind === "repository" ? source.address : typed;
    if (address) await this.preview([{ kind: "repository", address: { ...address, plugin } }]);
  }

  /** For the playbooks of these names, or for all. */
  describe(names: string[] | null): void {
    this.stage = { kind: "descriptions", names };
  }

  async commit(preview: Preview, choices: ItemChoice[], describe: boolean): Promise<void> {
    const report = await this.#work("Importing", (task) =>
      task.run((job, onProgress) => commands.commitImport(preview.id, choices, job, onProgress)),
    );
    this.stage = { kind: "idle" };
    if (!report) return;
    this.undoable = written(report) > 0 ? report : null;
    navigation.go("library");
    // A report is worth a dialog only if it tells something that the preview did not.
    const failed = report.items.filter(({ status }) => status === "failed");
    const news =
      failed.length > preview.items.filter(({ state }) => state === "failed").length ||
      report.items.some(({ status }) => status === "renamed");
    if (news || report.cancelled) this.stage = { kind: "report", report };
    else toasts.show(headline(report), this.undoable ? { undo: () => this.undo(report) } : {});
    if (describe && !report.cancelled) {
      const taken = report.items.filter(({ status }) => status !== "skipped");
      this.#toDescribe = taken.flatMap(({ name }) => name ?? []);
      if (!news) await this.close();
    }
  }

  async undo(report: ImportReport): Promise<void> {
    const { undone, kept } = await commands.undoImport(report.id);
    if (this.undoable === report) this.undoable = null;
    this.#toDescribe = null;
    if (this.stage.kind === "report") this.stage = { kind: "idle" };
    toasts.show(`Undid the import of ${plural(undone, "playbook")}`);
    if (kept.length > 0)
      toasts.error(
        `These were kept, because they were edited after the import: ${kept.join(", ")}`,
      );
  }

  async close(): Promise<void> {
    const { stage } = this;
    this.stage = { kind: "idle" };
    if (this.#toDescribe) this.describe(this.#toDescribe);
    this.#toDescribe = null;
    if (stage.kind === "preview") await commands.discardPreview(stage.preview.id);
  }

  #work<T>(title: string, work: (task: Task) => Promise<T>): Promise<T | undefined> {
    const task = new Task(title);
    this.stage = { kind: "working", task };
    return toasts.attempt(() => work(task));
  }
}

export function addressOf(url: string): SourceAddress {
  return { url, ref: null, path: null, plugin: null };
}

export const importer = new Importer();
