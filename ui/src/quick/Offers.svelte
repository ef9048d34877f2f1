<!-- @component "Add and run" in the quick window, for a `/name` that is being typed or was refused. -->
<script lang="ts">
  import { commandOf, isCalled, withCommand } from "../shared/turn/command";
  import type { Launcher } from "./launcher.svelte";
  import OfferList from "../shared/team/OfferList.svelte";
  import { Offers } from "../shared/team/offers.svelte";

  let { launcher }: { launcher: Launcher } = $props();

  const { stage, search } = $derived(launcher);
  const text = $derived(stage.kind === "answer" ? stage.request.text : search.request);

  function unknownName(): string | undefined {
    const name = commandOf(text)?.name;
    if (!name || stage.kind === "arguments") return undefined;
    const unknown =
      stage.kind === "answer"
        ? stage.request.refusal?.code === "unknown-playbook"
        : !search.rows.some(({ playbook }) => playbook && isCalled(playbook, name));
    return unknown ? name : undefined;
  }

  const offers = new Offers(unknownName, (name) => launcher.ask(withCommand(text, name).text));
</script>

<svelte:window onkeydown={(event) => offers.takeKey(event)} />

<div><OfferList {offers} /></div>

<style>
  div {
    position: fixed;
    inset: auto var(--space-2) 49px;
  }
</style>
