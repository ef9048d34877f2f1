import { commands } from "../../api";
import { plural, toasts } from "../index";

export async function pickFolder(use: (path: string) => void | Promise<void>): Promise<void> {
  const [path] = await commands.pickPaths("folder");
  if (path !== undefined) await use(path);
}

export async function linkFolder(path: string): Promise<void> {
  const link = await commands.linkFolder(path);
  const hasMore = link.problem !== null || link.issues.length + link.notes.length > 0;
  const more = hasMore ? ". Some files need a look: see Linked folders in Settings" : "";
  toasts.show(`Linked ${plural(link.playbooks, "playbook")} in ${link.path}${more}`);
}
