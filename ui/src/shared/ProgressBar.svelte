<script lang="ts">
  interface Props {
    label: string;
    done: number;
    /** Null while the amount of work is unknown. */
    total: number | null;
  }

  let { label, done, total }: Props = $props();

  const percent = $derived(total ? Math.min(100, Math.round((100 * done) / total)) : undefined);
</script>

<div class="track" role="progressbar" aria-label={label} aria-valuenow={percent}>
  <div class={["fill", { unknown: percent === undefined }]} style:width="{percent ?? 30}%"></div>
</div>

<style>
  .track {
    flex: none;
    width: 100%;
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--bg-selected);
  }

  .fill {
    height: 100%;
    border-radius: inherit;
    background: var(--accent);
    transition: width var(--quick);
  }

  .unknown {
    animation: sweep 1.2s ease-in-out infinite;
  }

  @keyframes sweep {
    from {
      translate: -100%;
    }
    to {
      translate: 340%;
    }
  }
</style>
