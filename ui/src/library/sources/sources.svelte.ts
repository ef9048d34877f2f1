import { commands, Job, type Source } from "../../api";
import { Live, plural, toasts } from "../../shared";
import { sharing } from "../../shared/team/sharing.svelte";

/** The git repositories that playbooks were installed from, and which of the public tabs is open. */
class Sources {
  readonly live = new Live(true, () => commands.listSources(), { topics: ["library"] });
  readonly all = $derived(this.live.value ?? []);
  readonly waiting = $derived(this.all.flatMap((it) => it.playbooks.filter((it) => it.hasUpdate)));

  /** The id of the first source with an update. */
  readonly firstWaiting = $derived(
    this.all.find(({ playbooks }) => playbooks.some((it) => it.hasUpdate))?.id ?? "team",
  );

  /** "team", "add", or a source's id. */
  chosen = $state("team");
  readonly current = $derived.by((): Source | "team" | "add" => {
    if (this.chosen === "add") return "add";
    const source = this.all.find(({ id }) => id === this.chosen);
    return source ?? (sharing.hasServer ? "team" : (this.all[0] ?? "add"));
  });

  checking = $state.raw<Job | null>(null);

  async check(sources: Source[]): Promise<void> {
    const job = (this.checking = new Job());
    const ids = sources.map(({ id }) => id);
    const items = await toasts.attempt(() => commands.checkSources(ids, job.id));
    this.checking = null;
    await this.live.load();
    if (!items || items.some(({ status }) => status === "failed")) return;
    const count = items.filter(({ status }) => status !== "unchanged").length;
    toasts.show(count === 0 ? "Everything is up to date" : `${plural(count, "update")} to review`);
  }
}

export const sources = new Sources();

/** Short enough for a tab: a plugin's name, or the end of an address. */
export function shortName({ address, label }: Source): string {
  const end = address.url
    .replace(/\.git$/, "")
    .split(/[/:]/)
    .slice(-2)
    .join("/");
  return address.plugin ?? (address.path ? `${end}/${address.path}` : end || label);
}
