<!-- @component The added playbooks that a mirror would hold. Each goes in only after it was looked at. -->
<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import { commands, type ConsentState, type MirrorConsent } from "../../api";
  import Disclosure from "../../shared/Disclosure.svelte";
  import { Button, DiffView, plural, Row, Rows, toasts } from "../../shared";
  import { revealed } from "../../shared/team/diffs";
  import ReviewDialog from "../../shared/team/ReviewDialog.svelte";
  import RiskList from "../../shared/team/RiskList.svelte";
  import { agents } from "../../shared/agents.svelte";

  const NOTES: Record<ConsentState, string> = {
    "not-given": "Not copied to other agents",
    given: "Copied to other agents",
    changed:
      "An update changes what it can run. Other agents keep the old version until you review it.",
  };

  let reviewing = $state.raw<MirrorConsent | null>(null);

  const changed = $derived(agents.consents.filter(({ state }) => state === "changed"));
  const others = $derived(agents.consents.filter(({ state }) => state !== "changed"));
  const given = $derived(others.filter(({ state }) => state === "given").length);

  const withdraw = ({ playbook }: MirrorConsent) =>
    toasts.attempt(() => commands.withdrawMirrorConsent(playbook));
</script>

{#snippet rows(consents: MirrorConsent[])}
  <Rows>
    {#each consents as consent (consent.playbook)}
      {const { name, state } = $derived(consent)}
      <Row icon={Globe} active={state !== "not-given"} title={name} note={NOTES[state]}>
        {#snippet actions()}
          {#if state !== "not-given"}
            <Button size="small" aria-label="Stop copying {name}" onclick={() => withdraw(consent)}>
              Stop copying
            </Button>
          {/if}
          {#if state !== "given"}
            <Button size="small" aria-label="Review {name}" onclick={() => (reviewing = consent)}>
              Review
            </Button>
          {/if}
        {/snippet}
      </Row>
    {/each}
  </Rows>
{/snippet}

{@render rows(changed)}
{#if others.length > 0}
  <Disclosure>
    {#snippet line()}{given} of {plural(others.length, "playbook")} from your team copied to other agents{/snippet}
    {@render rows(others)}
  </Disclosure>
{/if}

{#if reviewing}
  {const { playbook, name } = $derived(reviewing)}
  <ReviewDialog
    title="Copy {name} to other agents?"
    description="Someone else wrote this playbook. Other agents may run the commands in it, and let it use the tools that it lists, without asking you."
    load={() => commands.reviewMirrorConsent(playbook)}
    choices={({ revision }) => [
      {
        label: "Copy to other agents",
        variant: "primary",
        run: () => commands.giveMirrorConsent(playbook, revision),
      },
    ]}
    onclose={() => (reviewing = null)}
  >
    {#snippet children({ powers, diff })}
      <RiskList
        risks={powers}
        tone="warning"
        title="What another agent may do without asking you"
        none="It has no commands that run by themselves, and asks for no tools."
      />
      <DiffView files={revealed(diff)} />
    {/snippet}
  </ReviewDialog>
{/if}
