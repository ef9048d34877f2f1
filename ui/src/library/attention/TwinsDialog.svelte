<!-- @component Two playbooks that are nearly the same, side by side, so that one can go. -->
<script lang="ts">
  import { commands, errorOf, type Playbook } from "../../api";
  import { Button, Dialog, EmptyState, FailureState, formatAgo, plural } from "../../shared";
  import { toasts, visible } from "../../shared";
  import { trash } from "../actions";
  import { isAdded, type Library } from "../library.svelte";
  import { switchAll } from "../list/bulk";
  import { titleOf } from "../list/title";

  interface Props {
    library: Library;
    pair: [Playbook, Playbook];
    onclose: () => void;
  }

  let { library, pair, onclose }: Props = $props();

  async function load() {
    const [facts, ...opened] = await Promise.all([
      commands.playbookFacts(),
      ...pair.map(({ id }) => commands.openPlaybook(id)),
    ]);
    const texts = opened.map(({ saved }) => saved?.body.trim().split(/\r?\n/) ?? []);
    return pair.map((playbook, side) => {
      const others = new Set(texts[1 - side]);
      return {
        playbook,
        uses: facts.find(({ id }) => id === playbook.id)?.uses ?? 0,
        files: opened[side]?.saved?.files.length ?? 0,
        lines: texts[side]?.map((text) => ({ text, differs: !others.has(text) })) ?? [],
      };
    });
  }

  const sides = load();

  function decide(work: () => Promise<void>) {
    void toasts.attempt(work);
    onclose();
  }
</script>

<Dialog
  title="These two are nearly the same"
  description="Lines that only one of them has are marked. Switch off or delete the one that you do not need."
  size="large"
  {onclose}
>
  {#await sides}
    <EmptyState loading title="Comparing" />
  {:then sides}
    <div class="sides">
      {#each sides as { playbook, uses, files, lines } (playbook.id)}
        {const title = $derived(titleOf(playbook))}
        {const remove = $derived(isAdded(playbook) ? "Remove" : "Delete")}
        <div class="side">
          <div>
            <h3 class="truncate" dir="auto">{title}</h3>
            <p class="facts muted">
              <bdi>/{playbook.callName}</bdi> · {uses
                ? `Used ${plural(uses, "time")}`
                : "Never used"}
              · Changed {formatAgo(playbook.updatedAt)}
              {#if files > 0}· {plural(files, "more file")}{/if}
              {#if playbook.owner === null && playbook.visibility === "public"}· Shared{/if}
            </p>
          </div>
          <!-- A region that scrolls must be reachable by keyboard. -->
          <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
          <section tabindex="0" aria-label="The text of {playbook.callName}">
            <p
              class={["about", { differs: pair[0].description !== pair[1].description }]}
              dir="auto"
            >
              {playbook.description}
            </p>
            {#each lines as { text, differs }, index (index)}
              <pre class={{ differs }} dir="auto">{visible(text) || " "}</pre>
            {/each}
          </section>
          <div class="actions">
            <Button
              aria-label="Switch off {playbook.callName}"
              onclick={() => decide(() => switchAll([playbook], false))}
            >
              Switch off
            </Button>
            <Button
              variant="danger"
              aria-label="{remove} {playbook.callName}"
              onclick={() => decide(() => trash(library, [playbook.id]))}
            >
              {remove}
            </Button>
          </div>
        </div>
      {/each}
    </div>
  {:catch thrown}
    <FailureState title="They could not be compared" text={errorOf(thrown).message} />
  {/await}
</Dialog>

<style>
  .sides {
    display: grid;
    flex: 1;
    grid-template: auto minmax(0, 1fr) auto / repeat(2, minmax(0, 1fr));
    grid-auto-flow: column;
    gap: var(--space-3) var(--space-4);
    min-height: 0;
    padding: var(--space-4) 20px;
  }

  .side {
    display: contents;
  }

  .facts {
    font-size: var(--text-sm);
  }

  section {
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }

  .about {
    margin-bottom: var(--space-2);
    padding: var(--space-2) var(--space-3);
    border-bottom: 1px solid var(--border);
  }

  pre {
    padding: 0 var(--space-3);
    white-space: pre-wrap;
  }

  .differs {
    background: var(--warning-soft);
    box-shadow: inset 2px 0 var(--warning);
  }

  .actions {
    display: flex;
    gap: var(--space-2);
  }
</style>
