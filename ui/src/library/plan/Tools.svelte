<script lang="ts">
  import type { PlanForm } from "../../api";
  import { TextArea, TextField } from "../../shared";
  import Entries from "./Entries.svelte";
  import type { PlanFile } from "./file.svelte";
  import Words from "./Words.svelte";

  let { plan, tools = $bindable() }: { plan: PlanFile; tools: PlanForm["tools"] } = $props();
</script>

<Entries
  {plan}
  key="tools"
  title="Its own tools"
  description="Programs that the steps and the agent can run while this playbook is in use."
  noun="tool"
  bind:entries={tools}
  adders={{ Tool: { name: "", description: "", input: "", run: [] } }}
>
  {#snippet card(tool)}
    <TextField label="Name of the tool" bind:value={tool.name} />
    <TextArea rows={1} label="What it does" bind:value={tool.description} />
    <Words
      label="Program and arguments"
      placeholder="scripts/tool.sh"
      hint="Press Enter after each word. The program is started without a shell, and gets its input as JSON on standard input."
      bind:words={tool.run}
    />
    <TextArea
      mono
      spellcheck={false}
      label="What its input looks like (JSON Schema)"
      placeholder={"type: object\nproperties: {path: {type: string}}"}
      bind:value={tool.input}
    />
  {/snippet}
</Entries>
