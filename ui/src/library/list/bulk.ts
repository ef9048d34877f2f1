/** What can be done to many playbooks as one step, with one undo. */
import { commands, type Mark, type Playbook } from "../../api";
import { plural, toasts } from "../../shared";
import { sharing } from "../../shared/team/sharing.svelte";
import { titleOf } from "./title";

const idsOf = (playbooks: readonly Playbook[]) => playbooks.map(({ id }) => id);

function describe(playbooks: readonly Playbook[]): string {
  const [first] = playbooks;
  return first && playbooks.length === 1 ? titleOf(first) : plural(playbooks.length, "playbook");
}

/** The undo is only for those that changed. */
async function mark(
  playbooks: readonly Playbook[],
  mark: Mark,
  on: boolean,
  say: (which: string) => string,
): Promise<boolean> {
  const ids = await commands.markPlaybooks(idsOf(playbooks), mark, on);
  if (ids.length === 0) return false;
  const changed = new Set(ids);
  const which = describe(playbooks.filter(({ id }) => changed.has(id)));
  toasts.show(say(which), { undo: () => commands.markPlaybooks(ids, mark, !on) });
  return true;
}

export async function setTag(playbooks: readonly Playbook[], tag: string, on: boolean) {
  const say = (which: string) =>
    on ? `Added the tag “${tag}” to ${which}` : `Removed the tag “${tag}” from ${which}`;
  if (!(await mark(playbooks, { kind: "tag", tag }, on, say))) {
    toasts.show(on ? `They all have the tag “${tag}” already` : `None has the tag “${tag}”`);
  }
}

export async function switchAll(playbooks: readonly Playbook[], on: boolean): Promise<void> {
  const isLocked = ({ offBy }: Playbook) => on && offBy !== null && offBy !== "user";
  const locked = playbooks.filter(isLocked);
  const free = playbooks.filter((playbook) => !isLocked(playbook));
  const state = on ? "on" : "off";
  const changed = await mark(free, { kind: "enabled" }, on, (it) => `Switched ${state} ${it}`);
  if (locked.length > 0) {
    toasts.error(
      `Could not switch on ${describe(locked)}. Your team's admin or a config file has decided that.`,
    );
  } else if (!changed) {
    toasts.show(`They are all switched ${state} already`);
  }
}

/** Shares each as it was reviewed. None of them may be shared already, or the undo would stop that too. */
export async function share(reviewed: readonly { playbook: Playbook; revision: string }[]) {
  const playbooks = reviewed.map(({ playbook }) => playbook);
  await commands.publishAll(reviewed.map(({ revision }) => revision));
  toasts.show(`Shared ${describe(playbooks)} with your team`, {
    undo: () => commands.unpublishAll(idsOf(playbooks)),
  });
}

export async function stopSharing(playbooks: readonly Playbook[]): Promise<void> {
  const shared = playbooks.filter((it) => it.owner === null && it.visibility === "public");
  if (shared.length === 0) return void toasts.show("None of these is shared by you");
  // An undo must not send what was kept back, nor what only another account's team has seen.
  const unseen = shared.filter(({ id }) => {
    const state = sharing.shared.get(id)?.state;
    return state === undefined || state === "held" || state === "elsewhere";
  });
  const again = shared.filter((playbook) => !unseen.includes(playbook));
  async function undo() {
    await commands.publishAll(again.map(({ revision }) => revision));
    if (unseen.length === 0) return;
    toasts.error(
      `Not shared again: ${describe(unseen)}. Use “Share with your team…” to review what would be sent.`,
    );
  }
  await commands.unpublishAll(idsOf(shared));
  toasts.show(`Stopped sharing ${describe(shared)}`, again.length > 0 ? { undo } : {});
}
