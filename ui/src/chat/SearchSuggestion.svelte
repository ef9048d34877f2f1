<!-- @component Offers the search model where search has a say in the choice of playbook, and follows its set-up. -->
<script lang="ts">
  import { afterFirstPaint, Button, Notice } from "../shared";
  import { search } from "../shared/models/search.svelte";
  import SearchProgress from "../shared/models/SearchProgress.svelte";

  let accepted = $state(false);

  const status = $derived(search.status);
  const offer = $derived(status?.offers[0]);
  const indexing = $derived(status?.model && !status.problem && status.embedded < status.playbooks);

  afterFirstPaint(() => search.watch());

  function accept() {
    accepted = true;
    if (offer) void search.choose(offer.model);
  }
</script>

{#if status && accepted && (search.download || indexing)}
  <div class="suggestion">
    <Notice tone="accent">
      <SearchProgress {status} />
      {#snippet actions()}
        {#if search.download}
          <Button size="small" onclick={() => search.cancel()}>Cancel</Button>
        {:else}
          <Button size="small" onclick={() => (accepted = false)}>Hide</Button>
        {/if}
      {/snippet}
    </Notice>
  </div>
{:else if offer && status?.suggested && !search.download}
  <div class="suggestion">
    <Notice tone={search.refusal ? "danger" : "accent"}>
      {search.refusal ??
        "Right now, playbooks are found only when you use the same words as they do. A small model on this device also finds them by meaning."}
      {#snippet actions()}
        <Button size="small" onclick={() => search.choose(null)}>No thanks</Button>
        <Button size="small" variant="primary" onclick={accept}>
          {offer.downloaded ? "Use it" : `Download ${offer.megabytes} MB`}
        </Button>
      {/snippet}
    </Notice>
  </div>
{/if}

<style>
  .suggestion {
    margin-bottom: var(--space-2);
  }
</style>
