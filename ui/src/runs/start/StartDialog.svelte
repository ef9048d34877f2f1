<!-- @component Asks for a run's inputs, and shows its plan before anything is done. -->
<script lang="ts">
  import ListOrdered from "@lucide/svelte/icons/list-ordered";
  import Play from "@lucide/svelte/icons/play";
  import { onMount, tick } from "svelte";
  import { commands, errorOf, type OnFailure, type RunPlan, type RunRequest } from "../../api";
  import {
    Button,
    Dialog,
    EmptyState,
    FailureState,
    isComposing,
    navigation,
    Notice,
    plural,
    Segmented,
    TextField,
    toasts,
    watch,
  } from "../../shared";
  import { POLICIES } from "../../shared/run/words";
  import Disclosure from "../../shared/Disclosure.svelte";
  import Prose from "../../shared/run/steps/Prose.svelte";
  import Rollback from "../../shared/run/steps/Rollback.svelte";
  import InputField from "./InputField.svelte";
  import Lists from "./Lists.svelte";
  import PlanSteps from "./PlanSteps.svelte";
  import type { Wanted } from "../../shared/run/starter.svelte";

  let { wanted, onclose }: { wanted: Wanted; onclose: () => void } = $props();
  const id = $props.id();

  /** Only what the user gave: the rest take their defaults. Null until the given ones are read. */
  let inputs = $state.raw<Map<string, string> | null>(null);
  let doer = $state<RunRequest["doer"]>(null);
  let onFailure = $state<OnFailure | null>(null);
  let skip = $state.raw<number[]>([]);
  let label = $state("");
  let submitted = $state(false);
  let starting = $state(false);
  let refusal = $state<string | null>(null);
  let form = $state<HTMLFormElement>();

  const request: RunRequest | null = $derived(
    inputs && {
      name: wanted.name,
      inputs: Object.fromEntries([...inputs].filter(([, value]) => value !== "")),
      doer,
      onFailure,
      skip,
      revision: null,
    },
  );
  const planned = watch(() => request, commands.planRun, {
    delay: 120,
    topics: ["library", "settings"],
  });
  const plan = $derived(planned.value);

  const isMissing = (input: RunPlan["inputs"][number]) =>
    input.required && !inputs?.get(input.name)?.trim() && !input.default;
  const incomplete = $derived(plan?.inputs.some(isMissing) ?? false);
  // An input that is still to be filled in is said only once Start was tried.
  const faults = $derived(
    (plan?.obstacles ?? [])
      .filter(({ code, message }) => code === "bad-input" && !message.endsWith(" is required."))
      .map(({ message }) => message),
  );
  const faultOf = (name: string) => faults.find((text) => text.startsWith(`The input ${name} `));
  const otherFaults = $derived(
    faults.filter((text) => !plan?.inputs.some(({ name }) => faultOf(name) === text)),
  );
  // The plan lags behind the typing, so a bad input is refused by the start itself.
  const obstacles = $derived(plan?.obstacles.filter(({ code }) => code !== "bad-input") ?? []);
  const doers = $derived(plan?.steps.filter(({ kind }) => kind === "do") ?? []);

  onMount(async () => {
    const { name, inputs: given = {} } = wanted;
    const values =
      typeof given === "string"
        ? (await toasts.attempt(() => commands.requestFor(name, given)))?.inputs
        : given;
    inputs = new Map(Object.entries(values ?? {}));
  });

  // "Run again" may bring an input that the playbook no longer has, and no field could clear.
  $effect(() => {
    if (!plan || !inputs) return;
    const known = [...inputs].filter(([name]) => plan.inputs.some((input) => input.name === name));
    if (known.length < inputs.size) inputs = new Map(known);
  });

  async function focusNext() {
    await tick();
    const missing = form?.querySelector<HTMLElement>("[data-missing=true]");
    const field = (missing ?? form?.querySelector("[data-missing]"))?.querySelector<HTMLElement>(
      "input, textarea, button",
    );
    (field ?? document.getElementById(`${id}-start`))?.focus();
  }

  async function start() {
    if (!plan || !request || starting || obstacles.length > 0) return;
    submitted = true;
    if (incomplete) return focusNext();
    starting = true;
    refusal = null;
    try {
      const run = await commands.startRun({ ...request, label, revision: plan.revision });
      wanted.onstarted?.();
      onclose();
      navigation.openRun(run.id);
    } catch (thrown) {
      refusal = errorOf(thrown).message;
      await planned.load();
    } finally {
      starting = false;
    }
  }

  function startOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    void start();
  }
</script>

<Dialog
  title={plan?.title ?? wanted.name}
  description={plan?.checklist ? "A checklist, read from the playbook's text." : undefined}
  size="medium"
  {onclose}
>
  {#if !plan && planned.failure?.code === "no-steps"}
    <EmptyState
      icon={ListOrdered}
      title="This playbook cannot be run step by step"
      text={planned.failure.message}
    />
  {:else if !plan && planned.failure}
    <FailureState
      title="The plan could not be made"
      text={planned.failure.message}
      onretry={planned.load}
    />
  {:else if !plan}
    <EmptyState loading title="Making the plan" />
  {:else}
    <form
      bind:this={form}
      onsubmit={(event) => event.preventDefault()}
      {@attach () => void focusNext()}
    >
      {#each plan.inputs as input (input.name)}
        <InputField
          {input}
          missing={isMissing(input)}
          error={submitted && isMissing(input) ? "This input is required." : faultOf(input.name)}
          onkeydown={startOnEnter}
          bind:value={
            () => inputs?.get(input.name) ?? "",
            (value) => (inputs = new Map([...(inputs ?? []), [input.name, value]]))
          }
        />
      {/each}
      <TextField
        label="Name this run (optional)"
        placeholder="INC-2041"
        onkeydown={startOnEnter}
        bind:value={label}
      />
      {#each otherFaults as text, index (index)}<Notice tone="danger">{text}</Notice>{/each}
      {#each obstacles as { message }, index (index)}<Notice tone="danger">{message}</Notice>{/each}
      {#each plan.warnings as text, index (index)}<Notice tone="warning">{text}</Notice>{/each}
      {#if plan.lists.length > 0}<Lists {plan} oncorrected={planned.load} />{/if}
      {#if plan.instructions.trim()}
        <Disclosure>
          {#snippet line()}The playbook's instructions{/snippet}
          <Prose text={plan.instructions} revision={plan.revision} />
        </Disclosure>
      {/if}
      <PlanSteps {plan} bind:skip />
      {#if plan.rollback.length > 0}<Rollback steps={plan.rollback} revision={plan.revision} />{/if}
      {#if doers.length > 0 && plan.model !== null}
        <div class="choice">
          <p>Who does {doers.length === 1 ? "the task" : `the ${plural(doers.length, "task")}`}</p>
          <Segmented
            label="Who does the tasks"
            value={doer ?? (doers[0]?.doer === "agent" ? "agent" : "person")}
            options={[
              { value: "person", label: "You" },
              { value: "agent", label: "The agent" },
            ]}
            onchange={(chosen) => (doer = chosen)}
          />
        </div>
      {/if}
      <div class="choice">
        <p>If a step fails</p>
        {#if plan.mayChangeOnFailure}
          <Segmented
            label="If a step fails"
            value={onFailure ?? plan.onFailure}
            options={POLICIES}
            onchange={(chosen) => (onFailure = chosen)}
          />
        {:else}
          <span>{POLICIES.find(({ value }) => value === plan.onFailure)?.label}</span>
        {/if}
      </div>
    </form>
  {/if}
  {#snippet footer()}
    {const failure = $derived(plan && (refusal ?? planned.failure?.message))}
    {#if failure}
      <p class="status failure" role="alert" dir="auto">{failure}</p>
    {:else if plan}
      <p class="status muted">
        {plan.steps.some((step) => step.doer === "agent") ? `Uses ${plan.model}` : "Uses no model"}
      </p>
    {/if}
    <Button onclick={onclose}>{plan ? "Cancel" : "Close"}</Button>
    {#if plan}
      <Button
        id="{id}-start"
        variant="primary"
        icon={Play}
        busy={starting}
        disabled={obstacles.length > 0}
        onclick={start}
      >
        Start
      </Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-3);
  }

  .choice {
    display: flex;
    align-items: center;
    justify-content: space-between;
    min-height: 28px;
  }

  .choice p {
    color: var(--text-soft);
  }

  .status {
    flex: 1;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .failure {
    color: var(--danger);
  }
</style>
