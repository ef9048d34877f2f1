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
    "not-given": "Not mirrored",
    given: "Mirrored",
    changed: "An update changes what it may run. Mirrors keep the release before it.",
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
            <Button size="small" aria-label="Take out {name}" onclick={() => withdraw(consent)}>
              Take out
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
    {#snippet line()}{given} of {plural(others.length, "added playbook")} mirrored{/snippet}
    {@render rows(others)}
  </Disclosure>
{/if}

{#if reviewing}
  {const { playbook, name } = $derived(reviewing)}
  <ReviewDialog
    title="Mirror {name}?"
    description="Other agents may run its inline commands and hooks, and give it the tools that it asks for, without asking you."
    load={() => commands.reviewMirrorConsent(playbook)}
    choices={({ revision }) => [
      {
        label: "Mirror it",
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
        title="What another agent may do with it unasked"
        none="It has no inline commands or hooks, and asks for no tools."
      />
      <DiffView files={revealed(diff)} />
    {/snippet}
  </ReviewDialog>
{/if}
