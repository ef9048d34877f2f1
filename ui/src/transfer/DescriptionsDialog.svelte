<!-- @component Has the model write the missing descriptions, to be read and mended before they are saved. -->
<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import { onMount } from "svelte";
  import { commands, errorOf, Job, type Described } from "../api";
  import { Button, Dialog, EmptyState, Notice, plural, ProgressBar, TextArea } from "../shared";
  import { toasts } from "../shared";
  import { importer } from "../shared/transfer/importer.svelte";
  import Browser from "./Browser.svelte";

  /** Null for the whole library. */
  let { names }: { names: string[] | null } = $props();

  interface Entry extends Described {
    /** Empty until the model or the user has written one. */
    written: string;
    ticked: boolean;
  }

  let entries = $state<Entry[]>();
  let job = $state.raw<Job | null>(null);
  let failure = $state<string | null>(null);
  let saving = $state(false);

  const unwritten = $derived(entries?.filter((it) => it.ticked && !it.written) ?? []);
  const ready = $derived(entries?.filter((it) => it.ticked && it.written.trim()) ?? []);

  onMount(() => {
    void attempt(async () => {
      const all = await commands.undescribed();
      const wanted = all.filter(({ name }) => names?.includes(name) ?? true);
      entries = wanted.map((it) => ({ ...it, written: "", ticked: true }));
    });
    return () => void stop();
  });

  async function attempt(work: () => Promise<void>) {
    failure = null;
    try {
      await work();
    } catch (thrown) {
      const { code, message } = errorOf(thrown);
      if (code !== "cancelled") failure = message;
    }
  }

  async function write() {
    await attempt(async () => {
      for (const entry of unwritten) {
        const current = (job = new Job());
        const proposed = await commands.proposeDescription(entry.revision, current.id);
        entry.written ||= proposed;
        if (job !== current) return;
      }
    });
    job = null;
  }

  async function stop() {
    const current = job;
    job = null;
    await current?.cancel();
  }

  async function save() {
    saving = true;
    await attempt(async () => {
      const all = ready.map(({ name, revision, written }) => ({
        name,
        revision,
        description: written,
      }));
      await commands.saveDescriptions(all);
      toasts.show(`Saved ${plural(all.length, "description")}`);
      await importer.close();
    });
    saving = false;
  }
</script>

<Dialog
  title="Write descriptions"
  description="The agent picks a playbook by its description. Your model can read the start of each ticked playbook and suggest one. Nothing changes until you save."
  size="large"
  onclose={() => importer.close()}
>
  <div class="body">
    {#if failure}<div class="failure"><Notice tone="danger">{failure}</Notice></div>{/if}
    {#if entries?.length}
      <Browser
        label="Playbooks without a description"
        items={entries}
        title={({ name }) => name}
        subtitle={({ written }) => written || "Not written yet"}
        isTicked={({ ticked }) => ticked}
        ontick={(entry, ticked) => (entry.ticked = ticked)}
      >
        {#snippet detail(entry)}
          <p class="muted" dir="auto">Used for now, taken from its text: {entry.description}</p>
          <TextArea
            label="New description"
            rows={4}
            placeholder="What it does, and when to use it"
            bind:value={entry.written}
          />
        {/snippet}
      </Browser>
    {:else if entries}
      <EmptyState icon={CircleCheck} title="Every playbook has a description" />
    {:else if !failure}
      <EmptyState loading title="Looking for playbooks without a description" />
    {/if}
  </div>
  {#snippet footer()}
    <div class="aside">
      {#if job}
        <ProgressBar label="Written" done={ready.length} total={ready.length + unwritten.length} />
        <Button onclick={stop}>Stop</Button>
      {:else if unwritten.length > 0}
        <Button variant={ready.length === 0 ? "primary" : undefined} onclick={write}>
          Write {unwritten.length} with my model
        </Button>
      {/if}
    </div>
    <Button onclick={() => importer.close()}>Cancel</Button>
    <Button variant="primary" busy={saving} disabled={ready.length === 0 || !!job} onclick={save}>
      Save {plural(ready.length, "description")}
    </Button>
  {/snippet}
</Dialog>

<style>
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  .failure {
    padding: var(--space-2) var(--space-3);
  }

  .aside {
    display: grid;
    flex: 1;
    grid-auto-flow: column;
    grid-template-columns: minmax(0, 240px);
    align-items: center;
    justify-content: start;
    gap: var(--space-3);
  }
</style>
