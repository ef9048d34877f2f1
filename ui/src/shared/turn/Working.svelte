<!-- @component Says what a running turn is doing, and for how long it has run. -->
<script lang="ts">
  let { text, since }: { text: string; since: number } = $props();

  // A clock, not an animation: without a GPU, WebKit would take a core from a local model to draw one.
  let now = $state(Date.now());
  const seconds = $derived(Math.floor((now - since) / 1000));

  $effect(() => {
    const clock = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(clock);
  });
</script>

<p>
  {text}
  {#if seconds >= 2}<span role="timer">· {seconds} s</span>{/if}
</p>

<style>
  p {
    min-height: 24px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    line-height: 24px;
  }

  p::before {
    content: "";
    display: inline-block;
    width: 7px;
    height: 7px;
    margin: 0 10px 1px 3px;
    border-radius: 50%;
    background: var(--accent);
    box-shadow: 0 0 0 3px var(--accent-soft);
  }

  span {
    font-variant-numeric: tabular-nums;
  }
</style>
