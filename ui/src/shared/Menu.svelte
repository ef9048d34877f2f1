<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import { DropdownMenu } from "bits-ui";
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import Kbd from "./Kbd.svelte";
  import type { Icon, MenuItem } from "./types";

  interface Props {
    label: string;
    items: MenuItem[];
    icon?: Icon;
    size?: "medium" | "small";
    align?: "start" | "end";
    /** Replaces the icon button. It must spread the attributes that it is given. */
    trigger?: Snippet<[Record<string, unknown>]>;
  }

  let { label, items, icon = Ellipsis, size, align = "end", trigger }: Props = $props();
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}
      {#if trigger}
        {@render trigger(props)}
      {:else}
        <Button {...props} variant="ghost" {icon} {size} aria-label={label} />
      {/if}
    {/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="popup"
      {align}
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
      aria-label={label}
    >
      {#each items as item, index (index)}
        {#if item === "separator"}
          <DropdownMenu.Separator class="popup-separator" />
        {:else}
          <DropdownMenu.Item
            class={["popup-item", { danger: item.danger }]}
            disabled={item.disabled}
            onSelect={() => item.onselect()}
          >
            {#snippet child({ props })}
              {const choice = $derived({
                role: item.exclusive ? "menuitemradio" : "menuitemcheckbox",
                "aria-checked": item.checked,
              })}
              <div {...props} {...item.checked === undefined ? {} : choice}>
                {#if item.icon}<item.icon size={14} />{/if}
                <span class="truncate" dir="auto">{item.label}</span>
                {#if item.shortcut}<Kbd shortcut={item.shortcut} />{/if}
                {#if item.checked}<Check size={14} />{/if}
              </div>
            {/snippet}
          </DropdownMenu.Item>
        {/if}
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  span {
    flex: 1;
    padding-right: var(--space-3);
  }
</style>
