<!-- @component Loads something for the user to decide on, and shows it anew if it changes under them. -->
<script lang="ts" module>
  export interface Choice {
    label: string;
    variant?: "primary" | "danger";
    run: () => Promise<unknown>;
  }
</script>

<script lang="ts" generics="T">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import { onMount, type Snippet } from "svelte";
  import { errorOf } from "../../api";
  import { Button, Dialog, EmptyState, FailureState, Notice } from "../index";
  import { sharing } from "./sharing.svelte";

  interface Props {
    title: string;
    description: string;
    size?: "medium" | "wide";
    /** Null if there is no longer anything to decide. */
    load: () => Promise<T | null>;
    choices: (review: T) => Choice[];
    children: Snippet<[T]>;
    onclose: () => void;
  }

  let { title, description, size = "medium", load, choices, children, onclose }: Props = $props();

  let review = $state.raw<T | null>();
  let failure = $state<string | null>(null);
  let busy = $state<string | null>(null);

  onMount(() => void show());

  async function show() {
    try {
      review = await load();
    } catch (thrown) {
      review = undefined;
      failure = errorOf(thrown).message;
    }
  }

  async function decide({ label, run }: Choice) {
    if (busy !== null) return;
    busy = label;
    failure = null;
    try {
      await run();
      await sharing.load();
      onclose();
    } catch (thrown) {
      const { code, message } = errorOf(thrown);
      failure = message;
      if (code === "changed") await show();
    }
    busy = null;
  }

  function retry() {
    failure = null;
    void show();
  }
</script>

<Dialog {title} {description} {size} {onclose}>
  {#if review}
    {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
    <!-- A region that scrolls must be reachable by keyboard. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section tabindex="0" aria-label="What to review">{@render children(review)}</section>
  {:else if review === null}
    <EmptyState icon={CircleCheck} title="Nothing is left to decide" />
  {:else if failure}
    <FailureState title="This cannot be shown" text={failure} onretry={retry} />
  {:else}
    <EmptyState loading title="Checking" />
  {/if}
  {#snippet footer()}
    <Button variant="ghost" onclick={onclose}>Not now</Button>
    {#each review ? choices(review) : [] as choice (choice.label)}
      <Button variant={choice.variant} busy={busy === choice.label} onclick={() => decide(choice)}>
        {choice.label}
      </Button>
    {/each}
  {/snippet}
</Dialog>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    overflow-y: auto;
    border-radius: var(--radius);
  }
</style>
