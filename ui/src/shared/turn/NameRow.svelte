<!-- @component A row of buttons in a notice, one for each playbook that the user may pick. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    children: Snippet;
  }

  let { label, children }: Props = $props();
</script>

<div class="names" role="group" aria-label={label}>
  {@render children()}
</div>

<style>
  .names {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    margin: 6px 0 2px;
  }
</style>
