<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";

  let { size = 16 }: { size?: number } = $props();
</script>

<span><LoaderCircle {size} /></span>

<style>
  span {
    display: inline-flex;
    animation: spin 0.9s linear infinite;
  }

  @keyframes spin {
    to {
      transform: rotate(1turn);
    }
  }
</style>
