<!-- @component What someone else changed in a playbook, with what is new for the agent to do on top. -->
<script lang="ts">
  import type { FileDiff, Risks } from "../../api";
  import { DiffView } from "../index";
  import RiskList from "./RiskList.svelte";
  import { revealed } from "./diffs";

  let { diff, risks }: { diff: FileDiff[]; risks: Risks } = $props();
</script>

<RiskList
  {risks}
  tone="warning"
  title="New or changed in this version"
  none="No new scripts, commands, websites or tools were found."
/>
<DiffView files={revealed(diff)} />
