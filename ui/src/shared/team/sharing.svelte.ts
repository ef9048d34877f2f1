import { commands, errorOf } from "../../api";
import { keyed, Live, navigation, toasts } from "../index";
import { needsUser } from "./states";

const byPlaybook = <T extends { playbook: string }>(list: T[]) =>
  keyed(list, ({ playbook }) => playbook);

/** What the main window knows of the server, of each playbook's place on it, and of the user's other devices. */
class Sharing {
  readonly #all = new Live(
    true,
    () =>
      Promise.all([
        commands.serverStatus(),
        commands.listShared(),
        commands.listAdded(),
        commands.listNotices(),
        commands.devicesStatus(),
        commands.teamNews(),
      ]),
    { topics: ["sharing", "library"] },
  );

  /** Null until the first load. */
  readonly status = $derived(this.#all.value?.[0] ?? null);
  readonly shared = $derived(byPlaybook(this.#all.value?.[1] ?? []));
  readonly added = $derived(byPlaybook(this.#all.value?.[2] ?? []));
  readonly notices = $derived(this.#all.value?.[3] ?? []);
  /** Null while the library does not sync with the user's other devices. */
  readonly devices = $derived(this.#all.value?.[4] ?? null);
  /** Colleagues' suggestions that wait for the user, and the user's own. */
  readonly incoming = $derived(this.#all.value?.[5].incoming ?? []);
  readonly sent = $derived(this.#all.value?.[5].sent ?? []);
  readonly failure = $derived(this.#all.failure?.message);
  /** Suggestions that were begun and closed, by their playbook's id on the server. */
  readonly unsent = new Map<string, { release: string; text: string; note: string }>();
  /** Whether a sync that the user asked for is under way. */
  syncing = $state(false);

  /** Until there is one, only Settings speaks of sharing. */
  readonly hasServer = $derived(this.status !== null && this.status.state !== "none");
  readonly signedIn = $derived(this.hasServer && this.status?.state !== "signed-out");
  readonly host = $derived(this.status?.url?.replace(/^https?:\/\/|\/$/g, "") ?? "the server");
  /** The ids of the playbooks that wait for the user's word. */
  readonly toReview = $derived(
    [
      ...[...this.shared.values()].filter(needsUser),
      ...[...this.added.values()].filter(({ update }) => update),
    ].map(({ playbook }) => playbook),
  );
  /** How many things wait for the user in the Playbooks view. */
  readonly waiting = $derived(this.notices.length + this.toReview.length);

  readonly load = this.#all.load;

  /** Keeps all this current. Returns the function that stops it. */
  watch(): () => void {
    return this.#all.follow();
  }

  /** Opens the playbook that waits after `current`, or the first that does. */
  reviewNext(current: string | null = null): void {
    const next = this.toReview[this.toReview.indexOf(current ?? "") + 1] ?? this.toReview[0];
    if (next === undefined) navigation.go("library");
    else navigation.openPlaybook(next);
  }

  /** Takes a playbook's id on the server. */
  async copyLink(id: string): Promise<void> {
    await toasts.attempt(async () => {
      await commands.copyText(await commands.linkTo(id));
      toasts.show("Copied a link that your team can open");
    });
  }

  async signOut(): Promise<void> {
    await toasts.attempt(() => commands.logOut());
    await this.load();
  }

  async syncNow(): Promise<void> {
    if (this.syncing) return;
    this.syncing = true;
    try {
      const { items } = await commands.sync();
      // What was held, refused or in conflict stands on its playbook. A failure has no other place.
      const failed = items.filter(({ event }) => event === "failed");
      for (const { name, message } of failed) toasts.error(`${name}: ${message}`);
    } catch (thrown) {
      // The status goes on saying that the server is out of reach, so this need not stay.
      const { code, message } = errorOf(thrown);
      if (code === "offline") toasts.show(message);
      else toasts.error(thrown);
    }
    await this.load();
    this.syncing = false;
  }
}

export const sharing = new Sharing();
