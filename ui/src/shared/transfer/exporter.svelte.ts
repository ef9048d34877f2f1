import { commands, type ExportReport, type Playbook } from "../../api";
import { plural, toasts } from "../index";
import { Task } from "./task.svelte";

/** Some playbooks, or null for all. */
export type Chosen = Pick<Playbook, "id" | "name">[] | null;

type Stage =
  | { kind: "idle" }
  | { kind: "options"; chosen: Chosen }
  | { kind: "working"; task: Task }
  | { kind: "notes"; report: ExportReport };

class Exporter {
  stage = $state.raw<Stage>({ kind: "idle" });

  begin(chosen: Chosen): void {
    this.stage = { kind: "options", chosen };
  }

  async run(chosen: Chosen, portable: boolean): Promise<void> {
    const name = chosen?.length === 1 ? chosen[0]?.name : undefined;
    const path = await commands.pickSavePath(`${name ?? "playbooks"}.zip`);
    if (path === null) return;
    const ids = chosen?.map(({ id }) => id) ?? null;
    const task = new Task("Exporting");
    this.stage = { kind: "working", task };
    const report = await toasts.attempt(() =>
      task.run((job, onProgress) => commands.exportPlaybooks(ids, path, portable, job, onProgress)),
    );
    this.close();
    if (report?.notes.length) this.stage = { kind: "notes", report };
    else if (report) toasts.show(`Exported ${plural(report.count, "playbook")} to ${path}`);
  }

  close(): void {
    this.stage = { kind: "idle" };
  }
}

export const exporter = new Exporter();
