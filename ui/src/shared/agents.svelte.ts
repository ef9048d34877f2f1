import { commands } from "../api";
import { Live } from "./index";

/** What other agents have of the library, and what of theirs waits for the user. */
class Agents {
  // A card is shown against its playbook's head, and a consent against an added one's.
  readonly #proposed = new Live(true, () => commands.listProposals(), {
    topics: ["conversations", "library"],
    matters: (topic): boolean => topic !== "library" || this.proposals.length > 0,
  });
  readonly #mirrored = new Live(
    true,
    () => Promise.all([commands.listMirrors(), commands.listMirrorConsents()]),
    {
      topics: ["mirrors", "library"],
      matters: (topic): boolean => topic !== "library" || this.mirrors.length > 0,
    },
  );

  readonly proposals = $derived(this.#proposed.value ?? []);
  readonly mirrors = $derived(this.#mirrored.value?.[0] ?? []);
  readonly consents = $derived(this.#mirrored.value?.[1] ?? []);
  readonly failure = $derived((this.#proposed.failure ?? this.#mirrored.failure)?.message);

  /** Outside edits, and updates that mirrors are holding back. */
  readonly toReview = $derived(
    this.mirrors.flatMap(({ issues }) => issues).filter(({ kind }) => kind === "edited").length +
      this.consents.filter(({ state }) => state === "changed").length,
  );

  readonly loadProposals = this.#proposed.load;
  readonly loadMirrors = this.#mirrored.load;

  /** Keeps all this current. Returns the function that stops it. */
  watch(): () => void {
    const stops = [this.#proposed.follow(), this.#mirrored.follow()];
    return () => stops.forEach((stop) => stop());
  }
}

export const agents = new Agents();
