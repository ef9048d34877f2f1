import type { Against, ModelChoice, TestOptions, TestOutcome, TestReport } from "../../api";
import type { Tone } from "../../shared";
import { models } from "../../shared/models/models.svelte";
import { Work } from "../../shared/tests/work.svelte";

const JUDGE = "judge";

export const OUTCOMES: Record<TestOutcome, { label: string; tone: Tone }> = {
  passed: { label: "Passed", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  unsteady: { label: "Unsteady", tone: "warning" },
  "not-judged": { label: "Not judged", tone: "warning" },
};

export const keyOf = ({ baseUrl, model }: ModelChoice): string => `${baseUrl} ${model}`;

/** How answer tests are run, for all playbooks. A run goes on while the user looks elsewhere. */
class Testing {
  /** "nothing", "last-version", "no-playbook", or the key of a saved model. */
  against = $state("nothing");
  repeats = $state("1");
  #judge = $state(localStorage.getItem(JUDGE));
  readonly #runs = new Map<string, Work<TestReport>>();

  /** Null for the default model. */
  readonly judge = $derived(saved(this.#judge) ?? null);
  readonly options: TestOptions = $derived({
    model: null,
    judge: this.judge,
    against: againstOf(this.against),
    repeats: Number(this.repeats),
    only: [],
  });

  chooseJudge(key: string): void {
    localStorage.setItem(JUDGE, (this.#judge = key));
  }

  runOf(playbook: string): Work<TestReport> {
    const run = this.#runs.get(playbook) ?? new Work();
    this.#runs.set(playbook, run);
    return run;
  }
}

function saved(key: string | null): ModelChoice | undefined {
  return models.settings?.saved.find((model) => keyOf(model) === key);
}

function againstOf(kind: string): Against | null {
  if (kind === "last-version" || kind === "no-playbook") return { kind };
  const model = saved(kind);
  return model ? { kind: "model", model } : null;
}

export const testing = new Testing();
