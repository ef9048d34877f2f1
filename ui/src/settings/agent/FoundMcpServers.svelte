<!-- @component Offers the MCP servers that other agents on this computer have. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { commands, errorOf } from "../../api";
  import {
    Button,
    Checkbox,
    Dialog,
    inSettings,
    Notice,
    plural,
    toasts,
    watch,
  } from "../../shared";

  const found = watch(inSettings, () => commands.findMcpServers(), { topics: ["settings"] });
  const leftOut = new SvelteSet<string>();
  let open = $state(false);
  let busy = $state(false);
  let failure = $state<string | null>(null);

  const usable = $derived(found.value?.filter(({ problem }) => !problem) ?? []);
  const chosen = $derived(usable.map(({ name }) => name).filter((name) => !leftOut.has(name)));
  const agents = $derived(
    new Intl.ListFormat("en").format(new Set(usable.map(({ agent }) => agent))),
  );

  async function add() {
    const names = chosen;
    busy = true;
    try {
      await commands.takeMcpServers(names);
      toasts.show(`Added ${plural(names.length, "server")}. Switch on those that you want to use.`);
      close();
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
    busy = false;
  }

  function close() {
    open = false;
    failure = null;
  }
</script>

{#if usable.length > 0}
  <Notice>
    You have {plural(usable.length, "more server")} in {agents}.
    {#snippet actions()}
      <Button size="small" onclick={() => (open = true)}>Choose servers…</Button>
    {/snippet}
  </Notice>
{/if}

{#if open}
  <Dialog size="medium" title="Add servers from your other agents" onclose={close}>
    <p class="muted">Their settings are copied here. They stay off until you switch them on.</p>
    <ul>
      {#each found.value ?? [] as { name, agent, target, problem }, index (index)}
        <li>
          <Checkbox
            label="{name}, from {agent}"
            disabled={problem !== null}
            checked={!problem && !leftOut.has(name)}
            onchange={(on) => (on ? leftOut.delete(name) : leftOut.add(name))}
          />
          <p class="muted">
            {#if problem}{problem}{:else}<code>{target}</code>{/if}
          </p>
        </li>
      {/each}
    </ul>
    {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
    {#snippet footer()}
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" disabled={chosen.length === 0} {busy} onclick={add}>
        Add {plural(chosen.length, "server")}
      </Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  ul {
    display: grid;
    gap: var(--space-3);
    margin: var(--space-3) 0;
    padding: 0;
    list-style: none;
  }

  li p {
    padding-left: 24px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
