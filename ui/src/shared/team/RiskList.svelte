<!-- @component What someone else's playbook can make the agent do beyond writing text. -->
<script lang="ts">
  import type { Risks } from "../../api";
  import { Button, Notice, visible, type Tone } from "../index";

  interface Props {
    risks: Risks;
    title: string;
    tone: Tone;
    /** Said when there are none. */
    none?: string;
  }

  let { risks, title, tone, none }: Props = $props();

  const FEW = 4;
  let all = $state(false);

  const kinds = $derived(
    Object.entries({
      Scripts: risks.scripts,
      Commands: risks.commands,
      Websites: risks.hosts,
      Tools: risks.tools,
    }).filter(([, items]) => items.length > 0),
  );
</script>

{#if kinds.length > 0}
  <Notice {tone}>
    <p>{title}</p>
    <dl>
      {#each kinds as [kind, items] (kind)}
        <dt>{kind}</dt>
        <dd>
          {#each all ? items : items.slice(0, FEW) as item, index (index)}
            <code dir="ltr">{visible(item)}</code>
          {/each}
          {#if !all && items.length > FEW}
            <Button variant="ghost" size="small" onclick={() => (all = true)}>
              {items.length - FEW} more
            </Button>
          {/if}
        </dd>
      {/each}
    </dl>
  </Notice>
{:else if none}
  <Notice>{none}</Notice>
{/if}

<style>
  p {
    font-weight: 550;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: var(--space-1) var(--space-3);
    margin: 6px 0 2px;
    line-height: 24px;
  }

  dt {
    color: var(--text-soft);
    font-size: var(--text-sm);
  }

  dd {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
    margin: 0;
  }

  code {
    padding: 3px 6px;
    border-radius: 5px;
    background: var(--bg);
    line-height: 18px;
    white-space: pre-wrap;
  }
</style>
