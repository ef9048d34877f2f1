<!-- @component Asks again for a run's secrets, which are kept only while it is under way. -->
<script lang="ts">
  import { commands, errorOf } from "../../../api";
  import { Button, Dialog, Notice, TextField } from "../../index";

  interface Props {
    run: string;
    names: string[];
    settle: (given: boolean) => void;
  }

  let { run, names, settle }: Props = $props();
  const id = $props.id();

  const values = $state<string[]>([]);
  let failure = $state<string | null>(null);

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    try {
      const given = names.map((name, at) => [name, values[at] ?? ""] as const);
      await commands.giveSecrets(run, Object.fromEntries(given));
      settle(true);
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
  }
</script>

<Dialog
  title={names.length === 1 ? "Enter the secret again" : "Enter the secrets again"}
  description="Secrets are never saved, so this run needs yours to go on, and to keep it out of your notes."
  onclose={() => settle(false)}
>
  <form {id} {onsubmit}>
    {#each names as name, at (name)}
      <TextField
        type="password"
        label={name}
        bind:value={() => values[at] ?? "", (value) => (values[at] = value)}
      />
    {/each}
    {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  </form>
  {#snippet footer()}
    <Button onclick={() => settle(false)}>Cancel</Button>
    <Button variant="primary" type="submit" form={id}>Go on</Button>
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    gap: var(--space-3);
  }
</style>
