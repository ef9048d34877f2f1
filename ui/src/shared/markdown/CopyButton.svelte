<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import { commands } from "../../api";
  import { Button, IconButton } from "../index";

  interface Props {
    text: string;
    label: string;
    /** Shows the label, where copying is the main thing to do. */
    prominent?: boolean;
  }

  let { text, label, prominent = false }: Props = $props();

  let copied = $state(false);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const icon = $derived(copied ? Check : Copy);

  async function copy() {
    await commands.copyText(text);
    copied = true;
    clearTimeout(timer);
    timer = setTimeout(() => (copied = false), 1500);
  }
</script>

{#if prominent}
  <Button variant="primary" size="small" {icon} onclick={copy}>{copied ? "Copied" : label}</Button>
{:else}
  <IconButton size="small" {icon} label={copied ? "Copied" : label} onclick={copy} />
{/if}
