<!-- @component What a step asks for: its Markdown, or the tool that it calls. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { PlannedStep, RunStep } from "../../../api";
  import { visible } from "../../index";
  import Prose from "./Prose.svelte";

  interface Props {
    step: PlannedStep | RunStep;
    revision: string;
    codeAction?: Snippet<[string]>;
  }

  let { step, revision, codeAction }: Props = $props();
</script>

<div>
  {#if step.kind === "tool"}
    <code>{visible(step.text)}</code>
  {:else}
    <Prose text={step.text} {revision} {codeAction} />
  {/if}
  {#if step.when}<p>Only if {step.when}</p>{/if}
</div>

<style>
  div {
    flex: 1;
    min-width: 0;
    line-height: 22px;
  }

  p {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  code {
    font-size: var(--text-md);
    font-weight: 500;
    overflow-wrap: anywhere;
  }
</style>
