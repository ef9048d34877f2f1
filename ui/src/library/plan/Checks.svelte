<script lang="ts">
  import type { PlanForm } from "../../api";
  import { Segmented, TextArea } from "../../shared";
  import Entries from "./Entries.svelte";
  import type { PlanFile } from "./file.svelte";

  let { plan, checks = $bindable() }: { plan: PlanFile; checks: PlanForm["success"] } = $props();
</script>

<Entries
  {plan}
  key="success"
  title="Success checks"
  description="Text to look for in the steps' results, such as “0 errors”. Without a check, the app cannot tell whether a run worked."
  noun="check"
  bind:entries={checks}
  adders={{ Check: { kind: "contains" as const, text: "" } }}
>
  {#snippet card(check)}
    {const label = $derived(check.kind === "contains" ? "Text to find" : "Regular expression")}
    <div class="line">
      <Segmented
        label="Kind of check"
        value={check.kind}
        options={[
          { value: "contains", label: "Contains" },
          { value: "matches", label: "Matches a pattern" },
        ]}
        onchange={(kind) => (check.kind = kind)}
      />
      <TextArea hideLabel mono rows={1} {label} placeholder={label} bind:value={check.text} />
    </div>
  {/snippet}
</Entries>
