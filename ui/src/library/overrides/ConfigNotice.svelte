<!-- @component Says that the config file is not wholly in force, for as long as that is so. -->
<script lang="ts">
  import { commands } from "../../api";
  import { Notice, watch } from "../../shared";
  import { describe } from "./words";

  const file = watch(() => true, commands.configFile, { topics: ["library"] });

  const errors = $derived(
    file.value?.problems.filter(({ severity }) => severity === "error") ?? [],
  );
  const text = $derived(file.failure?.message ?? (errors[0] && describe(errors[0])));
</script>

{#if text}
  <div>
    <Notice tone="danger">
      {text}{errors.length > 1 ? ` And ${errors.length - 1} more.` : ""}
    </Notice>
  </div>
{/if}

<style>
  div {
    flex: none;
    padding: var(--space-2);
    font-size: var(--text-sm);
  }
</style>
