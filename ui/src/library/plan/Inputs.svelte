<script lang="ts">
  import type { PlanForm } from "../../api";
  import Entries from "./Entries.svelte";
  import type { PlanFile } from "./file.svelte";
  import Input from "./Input.svelte";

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
  adders={{
    Input: {
      name: "",
      description: "",
      kind: "text" as const,
      choices: [],
      required: true,
      default: "",
    },
  }}
>
  {#snippet card(input)}
    <Input {input} />
  {/snippet}
</Entries>
