<!-- @component Why the list has no rows, and what to do about it. -->
<script lang="ts">
  import FilePlus from "@lucide/svelte/icons/file-plus";
  import ListFilter from "@lucide/svelte/icons/list-filter";
  import SearchX from "@lucide/svelte/icons/search-x";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { Button, EmptyState, FailureState } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { importer } from "../../shared/transfer/importer.svelte";
  import type { Library } from "../library.svelte";
  import { isSource } from "./arrange";

  let { library, oncreate }: { library: Library; oncreate: () => void } = $props();

  const { attention, arrangement } = $derived(library);
</script>

{#if library.listFailure}
  <FailureState
    title="The list did not load"
    text={library.listFailure}
    onretry={() => Promise.all([library.refresh(), library.seeksProblems && attention.load()])}
  />
{:else if !library.listed}
  <EmptyState loading title="Loading playbooks" />
{:else if library.seeksProblems && !attention.items}
  <EmptyState loading title="Checking every playbook" />
{:else if arrangement.criteria.some(isSource) && !arrangement.facts}
  <EmptyState loading title="Loading playbooks" />
{:else if arrangement.criteria.length > 0}
  <EmptyState
    icon={ListFilter}
    title="No playbook fits these filters"
    text="Remove one of the filters above, or show all your playbooks."
  >
    <Button onclick={() => library.goTo("all")}>Show all</Button>
  </EmptyState>
{:else if library.listed.query || library.listed.tag}
  <EmptyState
    icon={SearchX}
    title="Nothing matches"
    text="The search looks in names, descriptions and instructions."
  >
    <Button onclick={() => library.show({ query: "", tag: null })}>Show all</Button>
    {#if sharing.signedIn && !library.listed.trashed}
      <Button onclick={() => (library.tab = "public")}>Search your team's playbooks</Button>
    {/if}
  </EmptyState>
{:else if library.listed.trashed}
  <EmptyState
    icon={Trash2}
    title="The trash is empty"
    text="Deleted playbooks wait here until you erase them."
  />
{:else}
  <EmptyState
    icon={FilePlus}
    title="No playbooks yet"
    text="Write your first one, or drop a file, a folder or a zip of playbooks on this window."
  >
    <Button variant="primary" onclick={oncreate}>Write a playbook</Button>
    <Button onclick={() => importer.pick("files")}>Import…</Button>
  </EmptyState>
{/if}
