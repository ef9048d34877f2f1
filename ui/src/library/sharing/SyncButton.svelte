<!-- @component How the last sync went. Pressing it syncs now, or leads to signing in. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import type { ServerStatus } from "../../api";
  import { Button, navigation, Tooltip } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { CONNECTIONS } from "../../shared/team/states";

  let { status, onsynced }: { status: ServerStatus; onsynced: () => unknown } = $props();

  // What needs the user has a button of its own beside this one.
  const { label, icon } = $derived(
    status.state === "attention" ? { label: "Sync", icon: RefreshCw } : CONNECTIONS[status.state],
  );
  const action = $derived(sharing.signedIn ? "Sync now" : "Sign in");

  function onclick() {
    if (sharing.signedIn) void sharing.syncNow().then(onsynced);
    else navigation.openSettings("sharing");
  }
</script>

<Tooltip text="{status.message} · {action}" side="top">
  {#snippet children(props)}
    <Button
      {...props}
      {onclick}
      variant="ghost"
      size="small"
      {icon}
      busy={sharing.syncing}
      aria-label="{label}: {action}"
    >
      {label}
    </Button>
  {/snippet}
</Tooltip>
