import { commands, type Run } from "../../api";
import { watch, type Live } from "../index";

/** One run, kept current while `id` gives it. Call it during a component's set-up. */
export function watchRun(id: () => string | null): Live<Run, string> {
  return watch(id, commands.showRun, { topics: ["runs", "conversations"] });
}
