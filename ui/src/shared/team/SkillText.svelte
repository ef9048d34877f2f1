<!-- @component A whole SKILL.md to change, with the settings at its top folded away. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Disclosure from "../Disclosure.svelte";
  import { TextArea } from "../index";

  let { text, onchange }: { text: string; onchange: (text: string) => void } = $props();

  const first = untrack(() => text);
  const top = /^\uFEFF?---\r?\n[^]*?\n---[ \t]*(\r?\n)+/.exec(first)?.[0] ?? "";

  let settings = $state(top);
  let body = $state(first.slice(top.length));

  function change(newSettings: string, newBody: string) {
    [settings, body] = [newSettings, newBody];
    onchange(settings + body);
  }
</script>

<TextArea
  label="Instructions"
  rows={8}
  bind:value={() => body, (value) => change(settings, value)}
/>
{#if top}
  <Disclosure>
    {#snippet line()}Description and settings{/snippet}
    <TextArea
      mono
      hideLabel
      label="Description and settings"
      bind:value={() => settings, (value) => change(value, body)}
    />
  </Disclosure>
{/if}
