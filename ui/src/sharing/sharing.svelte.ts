import { commands, errorOf, onChanged } from "../api";
import type { AddedState, ServerStatus, Shared, SyncNotice } from "../api";
import { coalesced, keyed, navigation, toasts } from "../shared";
import { needsUser } from "./states";

const byPlaybook = <T extends { playbook: string }>(list: T[]) =>
  keyed(list, ({ playbook }) => playbook);

/** What the main window knows of the server, and of each playbook's place on it. */
class Sharing {
  /** Null until the first load. */
  status = $state.raw<ServerStatus | null>(null);
  shared = $state.raw(byPlaybook<Shared>([]));
  added = $state.raw(byPlaybook<AddedState>([]));
  notices = $state.raw<SyncNotice[]>([]);
  failure = $state<string | null>(null);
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

  readonly load = coalesced(async () => {
    try {
      const [status, shared, added, notices] = await Promise.all([
        commands.serverStatus(),
        commands.listShared(),
        commands.listAdded(),
        commands.listNotices(),
      ]);
      this.status = status;
      this.shared = byPlaybook(shared);
      this.added = byPlaybook(added);
      this.notices = notices;
      this.failure = null;
    } catch (thrown) {
      this.failure = errorOf(thrown).message;
    }
  });

  /** Keeps all this current. Returns the function that stops it. */
  watch(): () => void {
    void this.load();
    const stops = [onChanged("sharing", this.load), onChanged("library", this.load)];
    return () => stops.forEach((stop) => stop());
  }

  /** Opens the playbook that waits after `current`, or the first that does. */
  reviewNext(current: string | null = null): void {
    const next = this.toReview[this.toReview.indexOf(current ?? "") + 1] ?? this.toReview[0];
    if (next === undefined) navigation.go("library");
    else navigation.openPlaybook(next);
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
