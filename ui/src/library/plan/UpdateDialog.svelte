<!-- @component What updating the steps would change. Each change can be left out. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { PlanForm, StepForm } from "../../api";
  import { Badge, Button, Checkbox, Dialog } from "../../shared";
  import { applied, compare, isUsed, newInputs, type Row } from "./update";

  interface Props {
    form: PlanForm;
    /** What the instructions give. */
    listed: PlanForm;
    onupdate: (form: PlanForm) => void;
    onclose: () => void;
  }

  let { form, listed, onupdate, onclose }: Props = $props();

  const VERBS = { added: "Add", removed: "Remove", reworded: "Change" };
  const KINDS = { do: "", confirm: "Confirm", tool: "Tool" };

  const all = $derived([...form.steps, ...form.rollback]);
  const steps = $state(untrack(() => compare(form.steps, listed.steps, all)));
  const rollback = $state(untrack(() => compare(form.rollback, listed.rollback, all)));
  const inputs = $derived(newInputs(form, listed));

  function update() {
    onupdate({
      ...form,
      inputs: [...form.inputs, ...inputs],
      steps: applied($state.snapshot(steps)),
      rollback: applied($state.snapshot(rollback)),
    });
  }

  const marksOf = ({ kind, id, optional, when }: StepForm) =>
    [KINDS[kind], optional && "Optional", when && "Has a condition", id && `ID ${id}`].filter(
      Boolean,
    );
</script>

{#snippet list(title: string, rows: Row[])}
  {#if rows.length > 0}
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {#each rows as row (row)}
          {const { old, next, change } = row}
          <li>
            <div class="verb">
              {#if change}
                <Checkbox
                  label={VERBS[change]}
                  checked={row.wanted}
                  onchange={(wanted) => (row.wanted = wanted)}
                />
              {:else}
                <span class="muted">Keep</span>
              {/if}
            </div>
            <div class={["texts", { unwanted: !row.wanted }]}>
              {#if old && change}<del dir="auto">{old.fields.text}</del>{/if}
              {#if next && change}<ins dir="auto">{next.fields.text}</ins>{/if}
              {#if old && !change}<p class="truncate" dir="auto">{old.fields.text}</p>{/if}
              <div class="marks">
                {#if row.moved}<Badge tone="accent">Moved</Badge>{/if}
                {#if old && !next && isUsed(old.fields, all)}<Badge tone="warning">
                    Another step uses its result
                  </Badge>{/if}
                {#each old ? marksOf(old.fields) : [] as mark (mark)}<Badge>{mark}</Badge>{/each}
              </div>
            </div>
          </li>
        {/each}
      </ul>
    </section>
  {/if}
{/snippet}

<Dialog
  size="medium"
  title="Update the steps"
  description="These changes make the steps match the instructions. Untick any that you do not want."
  {onclose}
>
  {@render list("Steps", steps)}
  {@render list("Rollback", rollback)}
  {#if inputs.length > 0}
    <p>New inputs: {inputs.map(({ fields }) => fields.name).join(", ")}</p>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" onclick={update}>Update</Button>
  {/snippet}
</Dialog>

<style>
  h3 {
    margin-bottom: var(--space-2);
    font-size: inherit;
  }

  ul {
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    list-style: none;
  }

  li {
    display: grid;
    grid-template-columns: 92px minmax(0, 1fr);
    align-items: start;
    padding: var(--space-2) var(--space-3);
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .texts {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
  }

  del,
  ins,
  .texts p {
    padding: 0 6px;
    border-radius: var(--radius-small);
  }

  del,
  ins {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  del {
    background: var(--danger-soft);
  }

  ins {
    background: var(--success-soft);
    text-decoration: none;
  }

  .unwanted :is(del, ins) {
    background: none;
    text-decoration: none;
  }

  .unwanted ins {
    color: var(--text-muted);
    text-decoration: line-through;
  }

  .marks {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
  }

  .marks:not(:has(:global(*))) {
    display: none;
  }
</style>
