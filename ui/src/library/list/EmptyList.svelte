<!-- @component Why the list has no rows, and what to do about it. -->
<script lang="ts">
  import FilePlus from "@lucide/svelte/icons/file-plus";
  import SearchX from "@lucide/svelte/icons/search-x";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { Button, EmptyState, FailureState } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { importer } from "../../shared/transfer/importer.svelte";
  import type { Library } from "../library.svelte";

  let { library, oncreate }: { library: Library; oncreate: () => void } = $props();
</script>

{#if library.listFailure}
  <FailureState
    title="The list did not load"
    text={library.listFailure}
    onretry={() => library.refresh()}
  />
{:else if !library.listed}
  <EmptyState loading title="Loading playbooks" />
{:else if library.listed.query || library.listed.tag}
  <EmptyState
    icon={SearchX}
    title="Nothing matches"
    text="The search looks in names, descriptions and instructions."
  >
    <Button onclick={() => library.show({ query: "", tag: null })}>Show all</Button>
    {#if sharing.signedIn && !library.listed.trashed}
      <Button onclick={() => (library.tab = "public")}>Search public playbooks</Button>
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
    text="Write one, or drop a zip, a folder or a SKILL.md on this window."
  >
    <Button variant="primary" onclick={oncreate}>Write a playbook</Button>
    <Button onclick={() => importer.pick("files")}>Import…</Button>
  </EmptyState>
{/if}
