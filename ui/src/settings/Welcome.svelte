<!-- @component First launch: the shortest way to a model, or on without one. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import logo from "../../../icons/icon.svg";
  import { commands, type FoundServer, type ModelChoice } from "../api";
  import { Button, Notice, Spinner, Switch, toasts } from "../shared";
  import BuiltInModels from "./BuiltInModels.svelte";
  import BuiltInRow from "./BuiltInRow.svelte";
  import { download } from "../shared/models/download.svelte";
  import FoundServerRow from "./FoundServerRow.svelte";
  import { models } from "../shared/models/models.svelte";
  import OptionRow from "./OptionRow.svelte";
  import { search } from "../shared/models/search.svelte";
  import ServerForm from "./ServerForm.svelte";

  let { ondone }: { ondone: () => void } = $props();

  const STEPS = {
    start: {
      title: "Welcome to Playbooks",
      text: "Write down how a job is done, such as handling a refund, and the AI agent follows it from then on. First, choose the AI model that will answer.",
    },
    "built-in": {
      title: "Use the built-in model",
      text: "It runs on this computer, and needs no account.",
    },
    server: {
      title: "Connect a model",
      text: "Paste the API key from your AI provider's website, or the address of your own server.",
    },
  };

  let step = $state<keyof typeof STEPS>("start");
  let found = $state.raw<FoundServer[] | null>(null);
  let byMeaning = $state(true);
  let heading: HTMLElement;

  const usable = $derived(found?.some((server) => server.models.length > 0));
  const recommended = $derived(models.settings?.builtIn.find((model) => model.recommended));
  /** The search model, unless the library has one already. */
  const offer = $derived(search.status?.model ? undefined : search.status?.offers[0]);

  $effect(() => void search.load());
  $effect(() => void models.load());
  $effect(() => void find());

  async function find() {
    found = (await toasts.attempt(() => commands.findServers())) ?? [];
  }

  function go(to: typeof step) {
    step = to;
    heading.focus();
  }

  /** Whichever way the user goes on, the switch beside it is their answer. Its download outlives this view. */
  function chooseSearch() {
    if (offer && !search.download) void search.choose(byMeaning ? offer.model : null);
  }

  function done() {
    chooseSearch();
    ondone();
  }

  async function use(choice: ModelChoice | null) {
    await models.save(choice);
    done();
  }

  async function useBuiltIn(id: string) {
    chooseSearch();
    if (await download.use(id)) ondone();
  }
</script>

<!-- The user may have left to start a server. -->
<svelte:window onfocus={() => step === "start" && !usable && find()} />

<div class="welcome">
  <div class="content">
    <header>
      <img src={logo} alt="" width="72" height="72" />
      <h1 bind:this={heading} tabindex="-1">{STEPS[step].title}</h1>
      <p>{STEPS[step].text}</p>
    </header>

    {#if models.error}<Notice tone="danger">{models.error.message}</Notice>{/if}

    <!-- The choices wait for the search: a row that came late would move them under the pointer. -->
    {#if !found}
      <p class="search pending" role="status">
        <Spinner size={12} /> Looking for models on this computer
      </p>
    {:else if step === "start" || !models.settings}
      <div>
        {#each found as server (server.preset.label)}
          <FoundServerRow {server} onuse={use} />
        {/each}
        {#if recommended}
          <BuiltInRow
            model={recommended}
            title="The built-in model"
            badge="No key needed"
            more={byMeaning && offer && !offer.downloaded ? offer.megabytes * 1e6 : 0}
            primary={!usable}
            onuse={() => useBuiltIn(recommended.id)}
          />
        {/if}
        <OptionRow
          icon={KeyRound}
          title="An API key or a server"
          text="An API key lets Playbooks use your account at Anthropic, OpenAI or another provider."
        >
          <Button onclick={() => go("server")}>Connect</Button>
        </OptionRow>
      </div>
      {#if download.error}<Notice tone="danger">{download.error}</Notice>{/if}
    {:else if step === "built-in"}
      <BuiltInModels settings={models.settings} onsaved={done} />
    {:else}
      <ServerForm brief settings={models.settings} onsaved={done} />
    {/if}

    {#if found && offer}
      <div class="meaning">
        <Switch
          label="Find playbooks by meaning"
          hint="So that you can ask in your own words. {offer.downloaded
            ? 'Its model is on this computer already.'
            : `It downloads ${offer.megabytes} MB once, and runs on this computer.`}"
          disabled={search.download !== null}
          bind:checked={byMeaning}
        />
      </div>
    {/if}

    <footer hidden={!found}>
      {#if step === "start"}
        <Button variant="ghost" onclick={() => go("built-in")}>Other built-in models</Button>
      {:else}
        <Button variant="ghost" icon={ArrowLeft} onclick={() => go("start")}>Back</Button>
      {/if}
      <Button variant="ghost" onclick={() => use(null)}>
        {download.progress ? "Look around while it downloads" : "Continue without a model"}
      </Button>
    </footer>
  </div>
</div>

<style>
  .welcome {
    position: relative;
    display: flex;
    flex: 1;
    overflow-y: auto;
    background: radial-gradient(70% 45% at 50% 0, var(--accent-soft), transparent) var(--bg-pane);
  }

  .content {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    width: min(100%, 656px);
    margin: auto;
    padding: var(--space-5);
    animation: appear 250ms;
  }

  header {
    display: grid;
    justify-items: center;
    gap: var(--space-1);
    margin-bottom: var(--space-3);
    text-align: center;
  }

  h1 {
    outline: none;
    font-size: 24px;
    letter-spacing: -0.02em;
  }

  header p {
    max-width: 420px;
    color: var(--text-soft);
    font-size: var(--text-lg);
  }

  .meaning {
    padding: 0 var(--space-4);
  }

  .search,
  footer {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: var(--space-2);
  }

  .search {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .pending {
    height: 200px;
  }
</style>
