<!-- @component One built-in model. Pressing Download is the consent to fetch it. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Cpu from "@lucide/svelte/icons/cpu";
  import Download from "@lucide/svelte/icons/download";
  import type { BuiltInModel, DownloadEvent } from "../api";
  import { Badge, Button, formatBytes, ProgressBar } from "../shared";
  import { download } from "../shared/models/download.svelte";
  import OptionRow from "./OptionRow.svelte";

  interface Props {
    model: BuiltInModel;
    title?: string;
    badge?: string;
    /** The bytes of what is downloaded with it. */
    more?: number;
    inUse?: boolean;
    primary: boolean;
    disabled?: boolean;
    onuse: () => void;
  }

  let { model, title, badge, more = 0, inUse, primary, disabled, onuse }: Props = $props();

  const progress = $derived(download.progress?.model === model.id ? download.progress : null);
  const bytes = $derived((model.downloaded ? 0 : model.bytes) + more);
  const memory = $derived(
    model.fits
      ? `Takes up to ${formatBytes(model.memory)} of memory.`
      : `Needs ${formatBytes(model.memory)} of memory, more than this computer has.`,
  );

  function doing({ stage, done, total }: DownloadEvent): string {
    if (stage === "convert") {
      const percent = total ? Math.floor((100 * done) / total) : 0;
      return `Shrinking it to ${formatBytes(model.bytes)}, which is done once: ${percent}%`;
    }
    if (!total) return "Connecting";
    const far = `${formatBytes(done)} of ${formatBytes(total)}`;
    if (stage === "download") return far;
    return `${far}. The small download is not available, so Playbooks is downloading the full model and will shrink it.`;
  }
</script>

<OptionRow icon={Cpu} title={title ?? model.label} {badge} text="{model.note} {memory}">
  {#if progress}
    <Button onclick={() => download.cancel()}>Cancel</Button>
  {:else if model.downloaded && inUse}
    <Badge tone="success" icon={Check}>In use</Badge>
  {:else}
    <Button
      variant={primary ? "primary" : "secondary"}
      icon={bytes > 0 ? Download : undefined}
      disabled={disabled || !model.fits || download.progress !== null}
      onclick={onuse}
    >
      {bytes > 0 ? `Download ${formatBytes(bytes)}` : "Use"}
    </Button>
  {/if}
  {#snippet below()}
    {#if progress}
      <div class="below">
        <ProgressBar
          label="Setting up {model.label}"
          done={progress.done}
          total={progress.total || null}
        />
        <p>{doing(progress)}</p>
      </div>
    {:else if !model.downloaded && model.fits && model.bytesAtMost}
      <p class="below">
        If this download is not available, Playbooks downloads the full model ({formatBytes(
          model.bytesAtMost,
        )}) and shrinks it.
      </p>
    {/if}
  {/snippet}
</OptionRow>

<style>
  .below {
    display: grid;
    gap: var(--space-1);
    margin: 6px 0 0 44px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }
</style>
