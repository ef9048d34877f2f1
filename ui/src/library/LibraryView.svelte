<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import BookOpen from "@lucide/svelte/icons/book-open";
  import Globe from "@lucide/svelte/icons/globe";
  import Layers from "@lucide/svelte/icons/layers";
  import { onMount, tick, untrack } from "svelte";
  import { beforeClose, onChanged } from "../api";
  import { Button, EmptyState, FailureState, isShortcut, layout, navigation } from "../shared";
  import { plural, Split, toasts } from "../shared";
  import { Catalog } from "./sharing/catalog/catalog.svelte";
  import { follow } from "./sharing/catalog/follow.svelte";
  import PublicDetail from "./sharing/catalog/PublicDetail.svelte";
  import Detail from "./detail/Detail.svelte";
  import { Library, UNFILTERED } from "./library.svelte";
  import ListPane from "./list/ListPane.svelte";
  import SelectionActions from "./list/SelectionActions.svelte";
  import PurgeDialog from "./PurgeDialog.svelte";
  import { takesShortcuts } from "./shortcuts";
  import SourcePage from "./sources/SourcePage.svelte";
  import { sources } from "./sources/sources.svelte";

  const library = new Library();
  const catalog = new Catalog();
  let listPane = $state<ListPane>();
  let detailPane = $state<Detail>();
  let publicPane = $state<PublicDetail>();

  follow(catalog, library);

  const flush = async () => library.editor?.flush();

  onMount(() => void library.refresh());
  onMount(() => onChanged("library", () => void library.refresh()));
  onMount(() => sources.live.follow());
  onMount(() => beforeClose(keepBeforeClosing));

  $effect(() => {
    const id = navigation.playbookToOpen;
    if (id === null) return;
    navigation.playbookToOpen = null;
    void untrack(() => library.reveal(id));
  });

  $effect(() => {
    if (!navigation.playbookToCreate) return;
    navigation.playbookToCreate = false;
    void untrack(create);
  });

  $effect(() => {
    const wanted = navigation.publicToShow;
    if (wanted === null) return;
    navigation.publicToShow = null;
    untrack(() => {
      void library.show({ ...UNFILTERED, query: wanted.query });
      library.tab = "public";
      sources.chosen = "team";
      if (wanted.id) catalog.choose(wanted.id);
      void enterList("search");
    });
  });

  let warnedOfLoss = false;

  async function keepBeforeClosing() {
    if ((await flush()) !== false || warnedOfLoss) return true;
    warnedOfLoss = true;
    toasts.error("Your changes could not be kept. Copy them: closing again will lose them.");
    return false;
  }

  async function create() {
    await library.create();
    await tick();
    detailPane?.focusName();
  }

  async function enterDetail() {
    await library.settled();
    const entry = sources.current === "team" && catalog.current;
    library.detailShown = Boolean(library.tab === "public" ? entry : library.editor);
    await tick();
    (publicPane ?? detailPane)?.focus();
  }

  async function enterList(part: "search" | "rows") {
    library.detailShown = false;
    await tick();
    listPane?.focus(part);
  }

  function onkeydown(event: KeyboardEvent) {
    if (!takesShortcuts(event)) return;
    if (isShortcut(event, "Mod+N")) void create();
    else if (isShortcut(event, "Mod+F")) void enterList("search");
    else if (isShortcut(event, "Escape")) void enterList("rows");
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} onblur={flush} />

<Split name="library" showDetail={library.detailShown} initialWidth={320}>
  {#snippet list()}
    <ListPane bind:this={listPane} {library} {catalog} oncreate={create} onenter={enterDetail} />
  {/snippet}
  {#snippet detail()}
    {#if library.tab === "public"}
      {#if sources.current !== "team"}
        {#if !layout.narrow}<SourcePage source={sources.current} />{/if}
      {:else if catalog.current}
        {#key `${catalog.current.id} ${catalog.current.releasedAt}`}
          <PublicDetail
            bind:this={publicPane}
            entry={catalog.current}
            added={catalog.added.get(catalog.current.id)?.playbook}
            onback={() => enterList("rows")}
          />
        {/key}
      {:else if catalog.listed !== null || catalog.failure}
        <EmptyState
          icon={Globe}
          title="No public playbook is open"
          text="You can read every file of one before you add it."
        >
          {#if layout.narrow}
            <Button icon={ArrowLeft} onclick={() => enterList("rows")}>Back to the list</Button>
          {/if}
        </EmptyState>
      {/if}
    {:else if library.selection.ids.size > 1}
      <EmptyState icon={Layers} title="{plural(library.selection.ids.size, 'playbook')} selected">
        <SelectionActions {library} />
      </EmptyState>
    {:else if library.editor}
      {#key library.editor}
        <!-- Not reactive: work that a detail has begun must end on the editor that it began on. -->
        {const editor = library.editor}
        <Detail bind:this={detailPane} {library} {editor} onback={() => enterList("rows")} />
      {/key}
    {:else if library.openFailure}
      <FailureState title="This playbook could not be opened" text={library.openFailure}>
        {#if layout.narrow}
          <Button icon={ArrowLeft} onclick={() => enterList("rows")}>Back to the list</Button>
        {/if}
      </FailureState>
    {:else if library.listed && library.selection.current === null}
      <EmptyState
        icon={BookOpen}
        title="No playbook is open"
        text="Write instructions once, and the agent follows them whenever a request matches."
      />
    {/if}
  {/snippet}
</Split>

{#if library.purging}
  <PurgeDialog {library} ids={library.purging} />
{/if}
