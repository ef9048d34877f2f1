<!-- @component How often and when a playbook was used. -->
<script lang="ts">
  import ChartColumn from "@lucide/svelte/icons/chart-column";
  import { commands } from "../../api";
  import {
    EmptyState,
    FailureState,
    formatAgo,
    formatTime,
    navigation,
    Rows,
    watch,
  } from "../../shared";
  import Group from "../../shared/Group.svelte";
  import { HOW } from "../../shared/playbook/how";
  import UsageChart from "./UsageChart.svelte";

  let { playbook }: { playbook: string } = $props();

  const uses = watch(
    () => (navigation.view === "library" ? playbook : null),
    commands.playbookUses,
    { topics: ["conversations"] },
  );
  const last = $derived(uses.value?.recent[0]);
</script>

{#if uses.failure}
  <FailureState title="The usage did not load" text={uses.failure.message} onretry={uses.load} />
{:else if !uses.value}
  <EmptyState loading title="Loading the usage" />
{:else if !last}
  <EmptyState
    icon={ChartColumn}
    title="Not used yet"
    text="When you run it or the agent chooses it, that is counted here. The count stays on this device."
  />
{:else}
  {const { total, days, recent } = $derived(uses.value)}
  <!-- A region that scrolls must be reachable by keyboard. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="usage" tabindex="0" aria-label="Usage">
    <dl>
      <div>
        <dt><i class="automatic"></i>Chosen for you</dt>
        <dd>{total.automatic.toLocaleString("en")}</dd>
      </div>
      <div>
        <dt><i></i>Run by name</dt>
        <dd>{total.named.toLocaleString("en")}</dd>
      </div>
      <div>
        <dt>Last used</dt>
        <dd class="truncate">{formatAgo(last.createdAt)}</dd>
      </div>
    </dl>
    <UsageChart {days} />
    <Group title="Latest">
      <Rows>
        {#each recent as { how, createdAt, conversation, title }, index (index)}
          <li>
            {#if conversation === null}
              <span class="title muted">A deleted conversation</span>
            {:else}
              <button
                type="button"
                class="title truncate"
                dir="auto"
                onclick={() => navigation.openConversation(conversation)}
              >
                {title}
              </button>
            {/if}
            <span class="detail">{HOW[how]}</span>
            <span class="detail time" title={formatTime(createdAt)}>{formatAgo(createdAt)}</span>
          </li>
        {/each}
      </Rows>
    </Group>
  </section>
{/if}

<style>
  .usage {
    --automatic: var(--accent);
    --named: var(--text-muted);
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: 20px;
    padding: 20px var(--gutter);
    overflow-y: auto;
    outline-offset: -2px;
  }

  dl {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 160px));
    margin: 0;
  }

  dt {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  dd {
    margin: 0;
    font-size: var(--text-title);
    font-weight: 550;
    letter-spacing: -0.02em;
  }

  i {
    width: 8px;
    height: 8px;
    border-radius: 2px;
    background: var(--named);
  }

  .automatic {
    background: var(--automatic);
  }

  li {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    height: 36px;
    padding: 0 var(--space-3);
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .title {
    flex: 1;
    text-align: left;
  }

  button:hover {
    color: var(--accent-text);
  }

  dt,
  .detail {
    color: var(--text-muted);
    font-size: var(--text-sm);
    white-space: nowrap;
  }

  .time {
    min-width: 76px;
    text-align: end;
  }
</style>
