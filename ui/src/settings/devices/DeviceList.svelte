<!-- @component The devices that sync, and what can be done about them. -->
<script lang="ts">
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Laptop from "@lucide/svelte/icons/laptop";
  import LogOut from "@lucide/svelte/icons/log-out";
  import RotateCcwKey from "@lucide/svelte/icons/rotate-ccw-key";
  import { commands, type Device, type DevicesStatus, type RecoveryWords } from "../../api";
  import { Button, Checkbox, Dialog, formatTime, Menu, toasts } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import OptionRow from "../OptionRow.svelte";

  interface Props {
    status: DevicesStatus;
    syncing: boolean;
    onsync: () => void;
    onnewwords: (words: RecoveryWords) => void;
    onshowwords: (words: RecoveryWords) => void;
  }

  let { status, syncing, onsync, onnewwords, onshowwords }: Props = $props();

  let asking = $state.raw<Device | "words" | "leave" | null>(null);
  let erase = $state(false);
  let busy = $state(false);

  const onclose = () => (asking = null);
  const through = $derived(status.folder ?? sharing.host);

  function factsOf({ this: isThis, lastSeen, id }: Device): string {
    const { syncedAt } = status;
    if (isThis)
      return `${syncedAt === null ? "Not synced yet" : `Last synced ${formatTime(syncedAt)}`} · Through ${through}`;
    return `${lastSeen === null ? "Not seen yet" : `Last seen ${formatTime(lastSeen)}`} · ${id.slice(0, 6)}`;
  }

  async function confirm(work: () => Promise<void>) {
    busy = true;
    await toasts.attempt(work);
    await sharing.load();
    [busy, asking] = [false, null];
  }

  const replaceWords = (without: string | null) =>
    confirm(async () => onnewwords(await commands.replaceWords(without)));
  const leave = () =>
    confirm(async () => {
      const untold = await commands.leaveDevices(erase);
      if (untold) toasts.error("Your other devices could not be told. Remove this one there.");
    });
</script>

<div>
  {#each status.devices as device (device.id)}
    <OptionRow
      icon={Laptop}
      title={device.name}
      badge={device.this ? "This device" : undefined}
      text={factsOf(device)}
    >
      {#if device.this}
        <Button size="small" busy={syncing} onclick={onsync}>Sync now</Button>
        <Menu
          label="More about syncing"
          size="small"
          items={[
            {
              label: "Show the recovery words",
              icon: KeyRound,
              onselect: async () => onshowwords(await commands.recoveryWords()),
            },
            { label: "Make new words…", icon: RotateCcwKey, onselect: () => (asking = "words") },
            { label: "Stop syncing…", icon: LogOut, onselect: () => (asking = "leave") },
          ]}
        />
      {:else}
        <Button size="small" onclick={() => (asking = device)}>Remove…</Button>
      {/if}
    </OptionRow>
  {/each}
</div>

{#if asking === "leave"}
  <Dialog
    title="Stop syncing this device?"
    description="It keeps its playbooks, and your other devices keep theirs. You need the recovery words to join again."
    {onclose}
  >
    <Checkbox
      label="Also delete this device's encrypted copy now"
      checked={erase}
      onchange={(checked) => (erase = checked)}
    />
    {#snippet footer()}
      <Button onclick={onclose}>Cancel</Button>
      <Button variant="danger" {busy} onclick={leave}>Stop syncing</Button>
    {/snippet}
  </Dialog>
{:else if asking}
  {const device = $derived(asking === "words" ? null : asking)}
  <Dialog
    title={device ? `Remove ${device.name}?` : "Make new recovery words?"}
    description="{device
      ? 'It keeps the playbooks that it has, and gets no later changes. You get new recovery words.'
      : 'Nobody can join with the old words afterwards.'} Your other devices go on by themselves."
    {onclose}
  >
    {#snippet footer()}
      <Button onclick={onclose}>Cancel</Button>
      <Button variant="danger" {busy} onclick={() => replaceWords(device?.id ?? null)}>
        {device ? "Remove" : "Make new words"}
      </Button>
    {/snippet}
  </Dialog>
{/if}
