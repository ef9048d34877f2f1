import { commands, type Playbook } from "../api";
import { toasts } from "../shared";
import { isCalled } from "../shared/turn/command";

/** The playbooks that match the name being typed, and which of them is highlighted. */
export class Completion {
  /** Null while no name is being typed, and until the first matches arrive. */
  matches = $state.raw<Playbook[] | null>(null);
  index = $state(0);

  #latest: Promise<void> | undefined;

  lookUp(name: string | undefined): void {
    const found =
      name === undefined ? undefined : toasts.attempt(() => commands.completeName(name));
    const latest = Promise.resolve(found).then((matches) => {
      if (latest !== this.#latest) return;
      this.matches = matches ?? null;
      this.index = Math.max(0, matches?.findIndex((match) => isCalled(match, name ?? "")) ?? 0);
    });
    this.#latest = latest;
  }

  move(step: number): void {
    const count = this.matches?.length ?? 0;
    if (count > 0) this.index = (this.index + step + count) % count;
  }

  /** The highlighted match, once the list has caught up with a quick typist. */
  async highlighted(): Promise<Playbook | undefined> {
    await this.#latest;
    return this.matches?.[this.index];
  }
}
