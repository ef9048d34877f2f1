<!-- @component A model's name: typed, or picked from the server's list, which loads on request. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronsUpDown from "@lucide/svelte/icons/chevrons-up-down";
  import { Combobox } from "bits-ui";
  import { errorOf } from "../../api";
  import { Button } from "../index";
  import Field from "../Field.svelte";

  let { value = $bindable(), list }: { value: string; list: () => Promise<string[]> } = $props();

  let names = $state.raw<string[]>([]);
  let filter = $state("");
  let open = $state(false);
  let loading = $state(false);
  let error = $state<string | null>(null);
  let input = $state<HTMLInputElement | null>(null);

  const shown = $derived(names.filter((name) => name.toLowerCase().includes(filter)));

  async function load() {
    loading = true;
    error = null;
    try {
      names = await list();
      if (names.length === 0) error = "This server lists no models. Type the model's name.";
      filter = "";
      input?.focus();
      open = true;
    } catch (thrown) {
      error = errorOf(thrown).message;
    } finally {
      loading = false;
    }
  }
</script>

<Field label="Model" {error}>
  {#snippet children(control)}
    <Combobox.Root
      type="single"
      allowDeselect={false}
      inputValue={value}
      bind:value
      bind:open={() => open && shown.length > 0, (wanted) => (open = wanted)}
    >
      <div class="line">
        <Combobox.Input
          bind:ref={input}
          class="input"
          autocomplete="off"
          spellcheck="false"
          placeholder="Type its name, or list the models"
          oninput={(event) => {
            value = event.currentTarget.value;
            filter = value.trim().toLowerCase();
          }}
          {...control}
        />
        <Button icon={ChevronsUpDown} busy={loading} onclick={load}>List models</Button>
      </div>
      <Combobox.Portal>
        <Combobox.Content class="popup" sideOffset={4} align="start" aria-label="Models">
          {#each shown as name (name)}
            <Combobox.Item class="popup-item" value={name} label={name}>
              <span class="name truncate">{name}</span>
              {#if name === value}<Check size={14} />{/if}
            </Combobox.Item>
          {/each}
        </Combobox.Content>
      </Combobox.Portal>
    </Combobox.Root>
  {/snippet}
</Field>

<style>
  .line {
    display: flex;
    gap: var(--space-2);
  }

  .name {
    flex: 1;
  }
</style>
