<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import { commands } from "../../api";
  import { Button, IconButton } from "../index";
  import { forClipboard } from "./formatted";

  interface Props {
    text: string;
    label: string;
    /** Shows the label, where copying is the main thing to do. */
    prominent?: boolean;
    /** The text is Markdown, and keeps its formatting when pasted into mail or a document. */
    formatted?: boolean;
  }

  let { text, label, prominent = false, formatted = false }: Props = $props();

  let copied = $state(false);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const icon = $derived(copied ? Check : Copy);

  async function copy() {
    if (formatted) await commands.copyFormatted(text, await forClipboard(text));
    else await commands.copyText(text);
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
