<script lang="ts">
  import type { PlanForm } from "../../api";
  import { Switch, TextArea, TextField } from "../../shared";
  import Entries from "./Entries.svelte";
  import type { PlanFile } from "./file.svelte";

  let { plan, inputs = $bindable() }: { plan: PlanFile; inputs: PlanForm["inputs"] } = $props();
</script>

<Entries
  {plan}
  key="inputs"
  title="Inputs"
  description="Details to ask for before a run starts, such as a ticket number. In chat, type them after the playbook's name, in this order."
  noun="input"
  ordered
  bind:entries={inputs}
  adders={{ Input: { name: "", description: "", required: true, default: "" } }}
>
  {#snippet card(input)}
    <div class="line">
      <TextField hideLabel label="Name of the input" placeholder="Name" bind:value={input.name} />
      <TextArea
        hideLabel
        rows={1}
        label="Default"
        placeholder="Default"
        bind:value={input.default}
      />
      <Switch label="Required" bind:checked={input.required} />
    </div>
    <TextArea
      hideLabel
      rows={1}
      label="What the input is"
      placeholder="What to ask for, such as “The ticket number”"
      bind:value={input.description}
    />
  {/snippet}
</Entries>
