<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import BookOpen from "@lucide/svelte/icons/book-open";
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import Layers from "@lucide/svelte/icons/layers";
  import { onMount, tick, untrack } from "svelte";
  import { beforeClose, onChanged } from "../api";
  import { Button, EmptyState, isShortcut, layout, navigation } from "../shared";
  import { plural, Split, toasts } from "../shared";
  import Detail from "./detail/Detail.svelte";
  import { Library } from "./library.svelte";
  import ListPane from "./list/ListPane.svelte";
  import SelectionActions from "./list/SelectionActions.svelte";
  import PurgeDialog from "./PurgeDialog.svelte";
  import { takesShortcuts } from "./shortcuts";

  const library = new Library();
  let listPane = $state<ListPane>();
  let detailPane = $state<Detail>();

  const flush = async () => library.editor?.flush();

  onMount(() => void library.refresh());
  onMount(() => onChanged("library", () => void library.refresh()));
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
    library.detailShown = library.editor !== null;
    await tick();
    detailPane?.focus();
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
    <ListPane bind:this={listPane} {library} oncreate={create} onenter={enterDetail} />
  {/snippet}
  {#snippet detail()}
    {#if library.selection.ids.size > 1}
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
      <EmptyState
        failure
        icon={CircleAlert}
        title="This playbook could not be opened"
        text={library.openFailure}
      >
        {#if layout.narrow}
          <Button icon={ArrowLeft} onclick={() => enterList("rows")}>Back to the list</Button>
        {/if}
      </EmptyState>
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
