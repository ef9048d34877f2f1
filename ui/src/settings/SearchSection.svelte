<!-- @component How playbooks are matched to a request. Pressing Download is the consent to fetch a model. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Download from "@lucide/svelte/icons/download";
  import Languages from "@lucide/svelte/icons/languages";
  import Sparkles from "@lucide/svelte/icons/sparkles";
  import WholeWord from "@lucide/svelte/icons/whole-word";
  import { Badge, Button, navigation, Notice, Section } from "../shared";
  import OptionRow from "./OptionRow.svelte";
  import { search } from "../shared/models/search.svelte";
  import SearchProgress from "../shared/models/SearchProgress.svelte";

  const rows = {
    english: {
      icon: Sparkles,
      title: "Words and meaning, in English",
      badge: "Recommended",
      text: "Finds the refund playbook when you ask about “money back”.",
    },
    multilingual: {
      icon: Languages,
      title: "Words and meaning, in many languages",
      text: "Finds a playbook even when you ask in another language. It is slower.",
    },
    minilm: {
      icon: Sparkles,
      title: "Words and meaning, with MiniLM",
      text: "An older search model. The recommended one finds the right playbook more often.",
    },
  };

  const status = $derived(search.status);
  const failure = $derived(search.refusal ?? search.unreadable);

  $effect(() => (navigation.view === "settings" ? search.watch() : undefined));
</script>

<Section
  title="Search"
  description="How the right playbook is found for what you ask. Search by meaning needs a small model, which is downloaded once from Hugging Face and runs on this computer."
>
  {#if status}
    <div>
      {#each status.offers as { model, megabytes, downloaded } (model)}
        {const arriving = $derived(search.download?.model === model)}
        {const inUse = $derived(status.model === model && downloaded)}
        <OptionRow {...rows[model]}>
          {#if arriving}
            <Button onclick={() => search.cancel()}>Cancel</Button>
          {:else if inUse}
            <Badge tone="success" icon={Check}>In use</Badge>
          {:else}
            <Button
              icon={downloaded ? undefined : Download}
              disabled={search.download !== null}
              onclick={() => search.choose(model)}
            >
              {downloaded ? "Use" : `Download ${megabytes} MB`}
            </Button>
          {/if}
          {#snippet below()}
            {#if arriving || (inUse && !search.download && !status.problem)}
              <div class="below"><SearchProgress {status} /></div>
            {/if}
          {/snippet}
        </OptionRow>
      {/each}
      <OptionRow
        icon={WholeWord}
        title="Words only"
        text="Finds playbooks that use the same words as you. Needs no download."
      >
        {#if status.model === null}
          <Badge tone="success" icon={Check}>In use</Badge>
        {:else}
          <Button disabled={search.download !== null} onclick={() => search.choose(null)}>
            Use
          </Button>
        {/if}
      </OptionRow>
    </div>
  {/if}
  {#if failure}
    <Notice tone="danger">{failure}</Notice>
  {:else if status?.problem}
    <Notice tone="warning">
      Search by meaning is not working, so playbooks are found by their words only. {status.problem}
    </Notice>
  {/if}
</Section>

<style>
  .below {
    margin: 10px 0 0 44px;
  }
</style>
