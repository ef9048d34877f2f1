<!-- @component Asks for a server's address, and then offers the ways in that it has. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import { commands, errorOf, type AppError, type ServerAddress, type WaysIn } from "../../api";
  import { Button, Notice, TextField } from "../../shared";
  import SignIn from "./SignIn.svelte";

  let { last }: { last: string | null } = $props();

  let typed = $state(untrack(() => last) ?? "");
  let asking = $state(false);
  /** What the server at an address said. It counts only while the field holds that address. */
  let answer = $state.raw<{ address: ServerAddress; ways?: WaysIn; error?: AppError }>();
  let signIn = $state<SignIn>();

  const url = $derived(typed.trim());
  const current = $derived(answer?.address.url === url ? answer : undefined);
  const plain = $derived(current?.error?.code === "plain-http");

  async function connect(allowHttp: boolean) {
    const address = { url, allowHttp };
    asking = true;
    try {
      answer = { address, ways: await commands.waysIn(address) };
    } catch (thrown) {
      answer = { address, error: errorOf(thrown) };
    }
    asking = false;
    await tick();
    signIn?.focus();
  }
</script>

<div class="card">
  <form
    onsubmit={(event) => {
      event.preventDefault();
      void connect(false);
    }}
  >
    <TextField label="Server address" placeholder="https://" inputmode="url" bind:value={typed} />
    {#if !current?.ways}
      <Button type="submit" disabled={!url} busy={asking}>Connect</Button>
    {/if}
  </form>
  {#if plain}
    <Notice tone="warning">
      This address is not encrypted. Anyone on the network between you and the server could sign in
      as you and change the playbooks that you add.
      {#snippet actions()}
        <Button size="small" onclick={() => connect(true)}>Connect anyway</Button>
      {/snippet}
    </Notice>
  {:else if current?.error}
    <Notice tone="danger">{current.error.message}</Notice>
  {:else if current?.ways}
    <SignIn bind:this={signIn} address={current.address} ways={current.ways} />
  {/if}
</div>

<style>
  .card {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
    padding: var(--space-4);
    border: 1px solid var(--border);
    border-radius: 10px;
  }

  form {
    display: grid;
    grid-auto-flow: column;
    grid-template-columns: minmax(0, 1fr);
    align-items: end;
    gap: var(--space-2);
  }
</style>
