<!-- @component Shows what a colleague's run would add, before anything is stored. -->
<script lang="ts">
  import { commands, errorOf } from "../api";
  import {
    Button,
    Dialog,
    EmptyState,
    navigation,
    Notice,
    plural,
    visible,
    watch,
  } from "../shared";
  import { nameOf } from "../shared/run/words";
  import RiskList from "../shared/team/RiskList.svelte";

  let { path, onopened, onclose }: { path: string; onopened: () => void; onclose: () => void } =
    $props();

  const preview = watch(() => path, commands.previewRunFile);
  const offer = $derived(preview.value);
  let busy = $state(false);
  let refusal = $state<string | null>(null);
  const failure = $derived(refusal ?? preview.failure?.message);

  async function receive() {
    busy = true;
    try {
      const id = await commands.receiveRun(path);
      onopened();
      onclose();
      navigation.openRun(id);
    } catch (thrown) {
      refusal = errorOf(thrown).message;
      busy = false;
    }
  }
</script>

<Dialog title="Take over a run" size="medium" {onclose}>
  <div>
    {#if offer}
      <h3 dir="auto">{visible(nameOf(offer))}</h3>
      <p>
        {#if offer.from}The file says that it is from <bdi>{visible(offer.from)}</bdi>.{/if}
        It has got through {offer.stepsOver} of {plural(offer.stepCount, "step")}.
      </p>
      <p>
        {#if offer.adds}
          Its playbook is added to your library as <strong>{offer.adds}</strong>.
        {:else}
          You already have its playbook.
        {/if}
        Nothing runs until you go on with it, and you are asked for every approval and secret.
      </p>
      <RiskList risks={offer.risks} tone="warning" title="What the playbook can do" />
    {:else if !failure}
      <EmptyState loading title="Reading the file" />
    {/if}
    {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  </div>
  {#snippet footer()}
    <Button onclick={onclose}>{offer ? "Cancel" : "Close"}</Button>
    {#if offer}<Button variant="primary" {busy} onclick={receive}>Take over the run</Button>{/if}
  {/snippet}
</Dialog>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-3);
    overflow-wrap: anywhere;
  }
</style>
