<!-- @component Who can see one of the user's own playbooks, and the ways to change that. -->
<script lang="ts">
  import Eraser from "@lucide/svelte/icons/eraser";
  import Globe from "@lucide/svelte/icons/globe";
  import Link from "@lucide/svelte/icons/link";
  import Lock from "@lucide/svelte/icons/lock";
  import Users from "@lucide/svelte/icons/users";
  import { commands, type Playbook } from "../../../api";
  import { Button, Menu, toasts, watch, type MenuItem } from "../../../shared";
  import OwnersDialog from "../review/OwnersDialog.svelte";
  import PublishDialog from "../review/PublishDialog.svelte";
  import PurgeReleasesDialog from "../review/PurgeReleasesDialog.svelte";
  import { sharing } from "../../../shared/team/sharing.svelte";

  let { playbook, unsaved }: { playbook: Playbook; unsaved: boolean } = $props();

  let dialog = $state<"publish" | "purge" | "owners" | null>(null);

  const owners = watch(
    () => (playbook.visibility === "public" ? playbook.id : null),
    commands.owners,
    { topics: ["library"] },
  );
  const isCoOwned = $derived(owners.value?.isMine === false);

  const shared = $derived(sharing.shared.get(playbook.id));
  const isPublic = $derived(playbook.visibility === "public");
  const onclose = () => (dialog = null);

  const items = $derived.by(() => {
    const list: MenuItem[] = [];
    if (sharing.hasServer && (!isPublic || shared?.state === "elsewhere")) {
      const label = isPublic ? "Share on this server…" : "Share with your team…";
      list.push({ label, icon: Globe, onselect: () => (dialog = "publish") });
    }
    if (isPublic && sharing.signedIn && shared?.state !== "elsewhere") {
      list.push({ label: "Copy link", icon: Link, onselect: () => sharing.copyLink(playbook.id) });
      list.push({ label: "Owners…", icon: Users, onselect: () => (dialog = "owners") });
    }
    if (isPublic) {
      const label = isCoOwned ? "Stop being a co-owner" : "Stop sharing";
      list.push({ label, icon: Lock, onselect: unpublish });
    }
    if (sharing.hasServer && shared && !isCoOwned) {
      const label = "Erase from the server…";
      list.push({ label, icon: Eraser, danger: true, onselect: () => (dialog = "purge") });
    }
    return list;
  });

  async function unpublish() {
    const { id, name, revision } = playbook;
    // Only what was sent already may go public again without a look at it.
    const message = isCoOwned
      ? `${name} is now a private copy of yours`
      : `Stopped sharing ${name}`;
    const undo =
      shared?.state === "synced" && !isCoOwned
        ? () => commands.publish(id, revision, false)
        : undefined;
    await commands.unpublish(id);
    toasts.show(message, { undo });
  }
</script>

{#if sharing.hasServer && !isPublic && !shared}
  <Button variant="ghost" icon={Globe} onclick={() => (dialog = "publish")}>
    Share with your team…
  </Button>
{:else if items.length > 0}
  <Menu label="Sharing" {items}>
    {#snippet trigger(props)}
      <Button {...props} variant="ghost" icon={isPublic ? Globe : Lock}>
        {isPublic ? "Shared" : "Private"}
      </Button>
    {/snippet}
  </Menu>
{/if}

{#if dialog === "publish"}
  <PublishDialog {playbook} {unsaved} {onclose} />
{:else if dialog === "owners" && owners.value}
  <OwnersDialog {playbook} owners={owners.value} onchange={owners.load} {onclose} />
{:else if dialog === "purge"}
  <PurgeReleasesDialog {playbook} {onclose} />
{/if}
