<script lang="ts">
  import { untrack } from "svelte";
  import { commands, errorOf, type Terms } from "../api";
  import { Button, Dialog, navigation, Notice, Select, TextField, toasts, watch } from "../shared";
  import { models } from "../shared/models/models.svelte";
  import NextTimes from "../shared/schedule/NextTimes.svelte";
  import { schedules, type Wanted } from "../shared/schedule/schedules.svelte";
  import { ArgumentForm } from "../shared/turn/argument-form.svelte";
  import ArgumentFields from "../shared/turn/ArgumentFields.svelte";
  import { ruleOf, whenOf } from "./rule";
  import WhenFields from "./WhenFields.svelte";

  let { wanted, onclose }: { wanted: Wanted; onclose: () => void } = $props();

  const id = $props.id();
  const { schedule, named } = untrack(() =>
    "schedule" in wanted
      ? { schedule: wanted.schedule, named: wanted.schedule.name }
      : { schedule: null, named: wanted.name },
  );
  const saved = schedule?.outlook.terms;

  let name = $state(named ?? "");
  let search = $state("");
  let when = $state(whenOf(saved?.rule));
  let zone = $state(saved?.zone ?? "");
  let details = $state(saved?.arguments ?? "");
  let output = $state(saved?.output ?? "");
  let busy = $state(false);
  let refusal = $state.raw<{ terms: Terms; message: string } | null>(null);

  const found = watch(() => (named === null ? search : null), commands.completeName);
  const form = new ArgumentForm({
    name: () => name || undefined,
    text: () => details,
    write: (text) => (details = text),
  });
  const terms = $derived.by((): Terms | null => {
    const rule = ruleOf(when);
    return rule && { rule, zone, arguments: details, output: output.trim() || null };
  });
  const preview = watch(
    () => (name && terms ? { name, terms } : null),
    ({ name, terms }) => commands.previewSchedule(name, terms),
    { delay: 150 },
  );
  const problem = $derived(refusal?.terms === terms ? refusal?.message : preview.failure?.message);
  const placeholder = $derived(
    when.repeat === "folder" ? "{file}" : when.repeat === "hourly" ? "{date}-{time}" : "{date}",
  );

  async function pickFile() {
    const suggested = `${name.replace("/", "-") || "result"}-${placeholder}.md`;
    output = (await toasts.attempt(() => commands.pickSavePath(suggested))) ?? output;
  }

  async function save(event: SubmitEvent) {
    event.preventDefault();
    await form.written;
    if (busy || !terms) return;
    busy = true;
    try {
      const { id } = await (schedule
        ? commands.changeSchedule(schedule.id, terms)
        : commands.addSchedule(name, terms));
      await schedules.refresh();
      navigation.openInbox({ schedule: id });
      onclose();
    } catch (thrown) {
      refusal = { terms, message: errorOf(thrown).message };
    }
    busy = false;
  }
</script>

<Dialog
  size="medium"
  title={schedule ? `Change the schedule of ${name}` : `Schedule ${named ?? "a playbook"}`}
  description="It runs while Playbooks is open or in the tray. Each result arrives in your inbox."
  {onclose}
>
  <form {id} onsubmit={save}>
    {#if named === null}
      {const names = $derived(found.value?.map(({ callName }) => callName) ?? [])}
      <div class="pair">
        <TextField label="Find a playbook" bind:value={search} />
        <Select
          label="Playbook"
          placeholder={names.length > 0 ? "Choose" : "None found"}
          options={[...new Set(name ? [name, ...names] : names)].map((value) => ({
            value,
            label: value,
          }))}
          bind:value={name}
        />
      </div>
    {/if}
    <WhenFields bind:when bind:zone />
    {#if form.fields.length > 0}
      <div class="details"><ArgumentFields {form} /></div>
    {:else}
      <TextField
        label="Details (optional)"
        hint="What you would type after its name in chat."
        bind:value={details}
      />
    {/if}
    <div class="path">
      <TextField
        label="Also write each result to a file (optional)"
        hint="Put {placeholder} in its name to keep every result. Otherwise each replaces the last."
        bind:value={output}
      />
      <Button onclick={pickFile}>Choose a file…</Button>
    </div>
    <div class="outcome" aria-live="polite">
      {#if name && terms && problem}
        <Notice tone="warning">{problem}</Notice>
      {:else if name && terms && preview.value}
        <NextTimes outlook={preview.value} />
      {/if}
    </div>
    {#if models.settings && !models.settings.choice}
      <Notice>
        No model is set up, so a playbook's steps can run, but nothing can be written for you. Set
        one up in Settings.
      </Notice>
    {/if}
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" form={id} variant="primary" {busy} disabled={!name || !terms}>
      {schedule ? "Save" : "Schedule"}
    </Button>
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-3);
  }

  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: var(--space-3);
  }

  .details {
    margin: calc(-1 * var(--space-2)) calc(-1 * var(--space-4));
  }

  .path {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: var(--space-2);
    align-items: center;
  }

  /* Keeps the buttons still while the times load. */
  .outcome {
    min-height: 102px;
  }
</style>
