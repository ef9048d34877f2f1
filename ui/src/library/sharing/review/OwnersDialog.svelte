<script lang="ts">
  import User from "@lucide/svelte/icons/user";
  import {
    commands,
    errorOf,
    type Colleague,
    type OwnerRole,
    type Owners,
    type Playbook,
  } from "../../../api";
  import { Button, Dialog, Notice, Row, Rows, TextField } from "../../../shared";

  interface Props {
    playbook: Playbook;
    owners: Owners;
    onchange: () => Promise<void>;
    onclose: () => void;
  }

  let { playbook, owners, onchange, onclose }: Props = $props();

  const ROLES: Record<OwnerRole, string> = { owner: "Owner", "co-owner": "Co-owner" };
  const ASKED: Record<OwnerRole, string> = {
    owner: "Asked to take it over",
    "co-owner": "Invited",
  };

  let handle = $state("");
  let failure = $state<string | null>(null);
  let busy = $state(false);

  const noteOf = ({ role, invited }: Colleague) =>
    [role && ROLES[role], invited && ASKED[invited]].filter(Boolean).join(" · ");

  async function set(who: string, role: OwnerRole | null) {
    if (busy || who.trim() === "") return;
    [busy, failure] = [true, null];
    try {
      await commands.setRole(playbook.id, who, role);
      await onchange();
      handle = "";
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
    busy = false;
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void set(handle, "co-owner");
  }
</script>

<Dialog
  size="medium"
  title="Owners of {playbook.name}"
  description="A co-owner can change it for everyone, you included, and answer suggestions. Only the owner can stop sharing it. If you hand it over, you stay a co-owner."
  {onclose}
>
  {#if owners.people.length > 0}
    <Rows>
      {#each owners.people as person (person.handle)}
        <Row icon={User} title={person.handle} note={noteOf(person)}>
          {#snippet actions()}
            {#if owners.isMine && person.role !== "owner"}
              {#if !person.invited}
                <Button size="small" onclick={() => set(person.handle, "owner")}>Hand over</Button>
              {/if}
              <Button size="small" onclick={() => set(person.handle, null)}>
                {person.invited ? "Take back" : "Remove"}
              </Button>
            {/if}
          {/snippet}
        </Row>
      {/each}
    </Rows>
  {/if}
  {#if owners.isMine}
    <form {onsubmit}>
      <TextField label="A colleague's name on the server" spellcheck="false" bind:value={handle} />
      <Button type="submit" {busy} disabled={handle.trim() === ""}>Invite as co-owner</Button>
      <Button type="button" disabled={handle.trim() === ""} onclick={() => set(handle, "owner")}>
        Hand over
      </Button>
    </form>
  {/if}
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  {#snippet footer()}<Button onclick={onclose}>Done</Button>{/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto auto;
    gap: var(--space-2);
    align-items: end;
  }
</style>
