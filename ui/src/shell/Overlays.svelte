<!-- @component The dialogs that belong to no view. -->
<script lang="ts">
  import RunPicker from "../runs/start/RunPicker.svelte";
  import StartDialog from "../runs/start/StartDialog.svelte";
  import { starter } from "../runs/start/starter.svelte";
  import TransferDialogs from "../transfer/TransferDialogs.svelte";
  import { overlay } from "./overlay.svelte";
  import Palette from "./Palette.svelte";
  import ShortcutsDialog from "./ShortcutsDialog.svelte";

  const close = () => (overlay.shown = null);
</script>

<TransferDialogs />
{#if overlay.shown === "finder"}
  <Palette onclose={close} />
{:else if overlay.shown === "run"}
  <RunPicker onclose={close} />
{:else if overlay.shown === "shortcuts"}
  <ShortcutsDialog onclose={close} />
{/if}
{#if starter.wanted}
  {#key starter.wanted}
    <StartDialog wanted={starter.wanted} onclose={() => starter.close()} />
  {/key}
{/if}
