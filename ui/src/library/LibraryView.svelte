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
  import { Library } from "./library.svelte";
  import ListPane from "./list/ListPane.svelte";
  import SelectionActions from "./list/SelectionActions.svelte";
  import PurgeDialog from "./PurgeDialog.svelte";
  import { only } from "./selection";
  import { takesShortcuts } from "./shortcuts";
  import SourcePage from "./sources/SourcePage.svelte";
  import { sources } from "./sources/sources.svelte";

  const library = new Library();
  const catalog = new Catalog();
  let listPane = $state<ListPane>();
  let detailPane = $state<Detail>();
  let publicPane = $state<PublicDetail>();

  follow(catalog, library);
  library.attention.follow(() => library.seeksProblems);

  const flush = async () => library.editor?.flush();

  onMount(() => void library.refresh());
  onMount(() => onChanged("library", () => void library.refresh()));
  onMount(() => sources.live.follow());
  onMount(() => beforeClose(keepBeforeClosing));

  // Uses change as the user chats, which matters only while the list is in sight.
  $effect(() => {
    if (navigation.view !== "library") return;
    const load = () => library.arrangement.load();
    untrack(() => library.listed && void load());
    return onChanged("conversations", load);
  });

  // The actions for a selection go with it, and must not take the focus along.
  let wasSelecting = false;
  $effect(() => {
    const ended = wasSelecting && !library.selecting;
    wasSelecting = library.selecting;
    if (ended && document.activeElement === document.body) untrack(() => listPane?.focus("rows"));
  });

  $effect(() => {
    void library.order;
    void untrack(() => library.keepSelectionListed());
  });

  $effect(() => {
    const id = navigation.playbookToOpen;
    if (id === null) return;
    navigation.playbookToOpen = null;
    library.attention.shown = false;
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
      void library.goTo("all");
      void library.show({ query: wanted.query });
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
    detailPane?.focusTitle();
  }

  async function enterDetail() {
    await library.settled();
    if (library.selecting && library.tab === "active") {
      await tick();
      return document.querySelector<HTMLElement>("[data-selection] button:enabled")?.focus();
    }
    const entry = sources.current === "team" && catalog.current;
    library.detailShown = Boolean(library.tab === "public" ? entry : library.editor);
    await tick();
    (publicPane ?? detailPane)?.focus();
  }

  async function enterTests() {
    if (!library.editor) return;
    library.editor.tab = "test";
    library.detailShown = true;
    await tick();
    document.querySelector<HTMLElement>("[role=tab][data-value=test]")?.focus();
  }

  async function enterList(part: "search" | "rows") {
    library.detailShown = false;
    await tick();
    listPane?.focus(part);
  }

  function escape() {
    if (library.selecting) void library.select(only(library.selection.current));
    void enterList("rows");
  }

  function onkeydown(event: KeyboardEvent) {
    if (!takesShortcuts(event)) return;
    if (isShortcut(event, "Mod+N")) void create();
    else if (isShortcut(event, "Mod+F")) void enterList("search");
    else if (isShortcut(event, "Mod+Shift+A")) void listPane?.toggleAttention();
    else if (isShortcut(event, "Escape")) escape();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} onblur={flush} />

<Split
  name="library"
  showDetail={library.detailShown && !(library.selecting && library.tab === "active")}
  initialWidth={320}
>
  {#snippet list()}
    <ListPane
      bind:this={listPane}
      {library}
      {catalog}
      oncreate={create}
      onenter={enterDetail}
      ontest={enterTests}
    />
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
          title="None of your team's playbooks is open"
          text="Choose one to read all its files before you add it."
        >
          {#if layout.narrow}
            <Button icon={ArrowLeft} onclick={() => enterList("rows")}>Back to the list</Button>
          {/if}
        </EmptyState>
      {/if}
    {:else if library.selecting}
      {#if !layout.narrow}
        <EmptyState icon={Layers} title="{plural(library.selection.ids.size, 'playbook')} selected">
          <SelectionActions {library} />
        </EmptyState>
      {/if}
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
