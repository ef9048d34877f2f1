import { commands, errorOf, type Listed } from "../../api";
import { isShortcut, toasts } from "../index";

/** Long enough that the server is asked for a name, and not for each start of it. */
const PAUSE_MS = 300;
const MOST_OFFERS = 3;

/** Public playbooks with a name that the library does not have. */
export class Offers {
  list = $state.raw<Listed[]>([]);
  failure = $state<string | null>(null);
  /** The id of the one that is being added. */
  adding = $state<string | null>(null);

  readonly #run: (callName: string) => unknown;

  /** Follows `name`, and calls `run` once an offer is added. Make it during a component's set-up. */
  constructor(name: () => string | undefined, run: (callName: string) => unknown) {
    this.#run = run;
    const wanted = $derived(name());
    $effect(() => {
      this.list = [];
      this.failure = null;
      if (!wanted) return;
      let current = true;
      const timer = setTimeout(async () => {
        try {
          const found = await commands.offers(wanted);
          if (current) this.list = found.slice(0, MOST_OFFERS);
        } catch (thrown) {
          // Someone who is signed out is not reminded of it at every name.
          const { code, message } = errorOf(thrown);
          if (current && code !== "signed-out") this.failure = message;
        }
      }, PAUSE_MS);
      return () => {
        current = false;
        clearTimeout(timer);
      };
    });
  }

  /** Takes the first offer on Mod+Enter. False for any other key, and if there is none. */
  takeKey(event: KeyboardEvent): boolean {
    const [first] = this.list;
    if (!first || !isShortcut(event, "Mod+Enter")) return false;
    event.preventDefault();
    void this.addAndRun(first);
    return true;
  }

  async addAndRun(offer: Listed): Promise<void> {
    if (this.adding !== null) return;
    this.adding = offer.id;
    const added = await toasts.attempt(() => commands.addPublic(offer.id, null));
    this.adding = null;
    // If the user has typed another name meanwhile, that message is not for this playbook.
    if (!added || !this.list.includes(offer)) return;
    this.list = [];
    await this.#run(added.callName);
  }
}
