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
      text: "Finds a playbook when a request puts it in other words.",
    },
    multilingual: {
      icon: Languages,
      title: "Words and meaning, in many languages",
      text: "A request need not be in the playbook's language. Slower.",
    },
    minilm: {
      icon: Sparkles,
      title: "Words and meaning, with MiniLM",
      text: "Your library was indexed with this. The recommended one finds the right playbook more often.",
    },
  };

  const status = $derived(search.status);
  const failure = $derived(search.refusal ?? search.unreadable);

  $effect(() => (navigation.view === "settings" ? search.watch() : undefined));
</script>

<Section
  title="Search"
  description="How playbooks are matched to a request. A model is downloaded once from Hugging Face, and runs on this device."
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
      <OptionRow icon={WholeWord} title="Words only" text="Needs no download.">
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
    <Notice tone="warning">Playbooks are matched by their words alone. {status.problem}</Notice>
  {/if}
</Section>

<style>
  .below {
    margin: 10px 0 0 44px;
  }
</style>
