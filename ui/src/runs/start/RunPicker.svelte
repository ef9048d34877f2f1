<!-- @component The finder, over the playbooks that have steps. -->
<script lang="ts">
  import ListOrdered from "@lucide/svelte/icons/list-ordered";
  import { SvelteMap } from "svelte/reactivity";
  import { commands, type Playbook } from "../../api";
  import Finder from "../../shared/finder/Finder.svelte";
  import FinderDialog from "../../shared/finder/FinderDialog.svelte";
  import { playbookRows } from "../../shared/finder/rows";
  import { Search } from "../../shared/finder/search.svelte";
  import { EmptyState, navigation } from "../../shared";
  import { starter } from "../../shared/run/starter.svelte";

  let { onclose }: { onclose: () => void } = $props();

  /** By revision. A playbook is listed until it is known to have none. */
  const hasSteps = new SvelteMap<string, boolean>();
  let dialog: FinderDialog;

  const search = new Search(false, (hits, text) =>
    playbookRows(hits, text, "Run", ({ callName }) =>
      dialog.closeAnd(() => starter.open({ name: callName })),
    ).filter(({ playbook }) => playbook && hasSteps.get(playbook.revision) !== false),
  );

  $effect(() => {
    for (const { playbook } of search.rows)
      if (playbook && !hasSteps.has(playbook.revision)) void learn(playbook);
  });

  async function learn({ id, revision }: Playbook) {
    hasSteps.set(revision, true);
    // One whose steps cannot be read stays, and the start dialog says why.
    hasSteps.set(revision, (await commands.stepsOf(id).catch(() => null)) !== "none");
  }
</script>

<FinderDialog bind:this={dialog} label="Run a playbook" {onclose}>
  <Finder
    {search}
    label="Playbook to run"
    placeholder="Find a playbook to run step by step"
    onedit={({ id }) => dialog.closeAnd(() => navigation.openPlaybook(id))}
  >
    {#snippet empty()}
      <EmptyState
        icon={ListOrdered}
        title="No playbook with steps"
        text="Give one a numbered list, or add steps in its Steps tab."
      />
    {/snippet}
  </Finder>
</FinderDialog>
