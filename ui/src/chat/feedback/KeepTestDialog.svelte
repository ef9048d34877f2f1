<!-- @component Makes an answer test of a request and its good answer. -->
<script lang="ts">
  import Sparkles from "@lucide/svelte/icons/sparkles";
  import { onDestroy } from "svelte";
  import { commands, errorOf, type CaseFromChat } from "../../api";
  import { Button, Dialog, navigation, Notice, toasts } from "../../shared";
  import { CaseForm } from "../../shared/tests/case-form.svelte";
  import CaseFields from "../../shared/tests/CaseFields.svelte";
  import { Work } from "../../shared/tests/work.svelte";
  import PlaybookField, { type Picked } from "./PlaybookField.svelte";

  let { turn, proposal, onclose }: { turn: string; proposal: CaseFromChat; onclose: () => void } =
    $props();

  // svelte-ignore state_referenced_locally
  const { playbook, case: proposed, isFollowUp } = proposal;
  const suggesting = new Work<string[]>();
  let form = $state(new CaseForm(proposed));
  let picked = $state<Picked | null>(playbook && { id: playbook.playbook, name: playbook.name });
  let refusal = $state<string | null>(null);
  let busy = $state(false);

  async function suggest() {
    await suggesting.run((job) => commands.suggestChecks(turn, job));
    const fresh = suggesting.result?.filter((text) =>
      form.checks.every((had) => had.text !== text),
    );
    for (const text of fresh ?? []) form.checks.push({ kind: "words", text });
  }

  async function keep(show: boolean) {
    if (!picked || busy) return;
    busy = true;
    try {
      await commands.keepCase(picked.id, turn, form.value);
      if (show) navigation.openAnswerTests(picked.id);
      else toasts.show(`Kept as a test of ${picked.name}`);
      onclose();
    } catch (thrown) {
      refusal = errorOf(thrown).message;
    }
    busy = false;
  }

  onDestroy(suggesting.stop);
</script>

<Dialog
  size="medium"
  title="Keep as a test"
  description="A test asks this again and checks the answer, so you notice when an edit or another model spoils it. It stays on this device."
  {onclose}
>
  <PlaybookField bind:picked />
  {#if isFollowUp}
    <Notice>A test has no earlier messages. Reword the request if it depends on them.</Notice>
  {/if}
  <CaseFields bind:form>
    <Button size="small" icon={Sparkles} busy={suggesting.progress !== null} onclick={suggest}>
      Have the model suggest checks
    </Button>
  </CaseFields>
  {#if refusal ?? suggesting.failure}
    <Notice tone="danger">{refusal ?? suggesting.failure?.message}</Notice>
  {/if}
  {#snippet footer()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <Button disabled={!picked} onclick={() => keep(true)}>Keep and show the tests</Button>
    <Button variant="primary" disabled={!picked} {busy} onclick={() => keep(false)}>Keep</Button>
  {/snippet}
</Dialog>
