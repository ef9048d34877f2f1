<!-- @component One quiet line under a playbook's tags. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon } from "../../../shared";

  let { icon: Glyph, children }: { icon: Icon; children: Snippet } = $props();
</script>

<p><span class="glyph"><Glyph size={13} /></span><span>{@render children()}</span></p>

<style>
  p {
    display: flex;
    gap: 12px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .glyph {
    display: flex;
    align-items: center;
    height: 1lh;
  }
</style>
