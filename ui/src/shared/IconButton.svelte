<script lang="ts">
  import type { ComponentProps } from "svelte";
  import Button from "./Button.svelte";
  import Tooltip from "./Tooltip.svelte";
  import type { Icon } from "./types";

  interface Props extends Omit<ComponentProps<typeof Button>, "children"> {
    icon: Icon;
    /** The accessible name, and the tooltip. */
    label: string;
    shortcut?: string;
  }

  let { icon, label, shortcut, variant = "ghost", ...rest }: Props = $props();
</script>

<Tooltip text={label} {shortcut}>
  {#snippet children(props)}
    <Button {...props} {...rest} {icon} {variant} aria-label={label} />
  {/snippet}
</Tooltip>
