<script lang="ts">
  import Keyboard from "@lucide/svelte/icons/keyboard";
  import PanelTop from "@lucide/svelte/icons/panel-top";
  import { commands, errorOf, type DesktopSettings } from "../api";
  import { Badge, navigation, Notice, Section, Switch } from "../shared";
  import OptionRow from "./OptionRow.svelte";
  import ShortcutRecorder from "./ShortcutRecorder.svelte";

  let settings = $state.raw<DesktopSettings | null>(null);
  let failure = $state<string | null>(null);
  let startAtLogin = $derived(settings?.startAtLogin ?? false);

  // A tray can come and go, and nothing announces it.
  $effect(() => {
    if (navigation.view === "settings") void apply(commands.desktopSettings());
  });

  async function apply(change: Promise<DesktopSettings>) {
    try {
      settings = await change;
      failure = null;
    } catch (thrown) {
      failure = errorOf(thrown).message;
      startAtLogin = settings?.startAtLogin ?? false;
    }
  }
</script>

<Section title="Desktop" description="Run a playbook from any app, without opening this window.">
  {#if settings}
    <div>
      <OptionRow
        icon={Keyboard}
        title="Quick window"
        text="These keys open a small window over any app, to run a playbook."
      >
        <ShortcutRecorder
          accelerator={settings.shortcut}
          onrecord={(shortcut) => apply(commands.setShortcut(shortcut))}
          ontaken={() =>
            (failure = "Those keys are already in use on this desktop. Choose others.")}
        />
      </OptionRow>
      <OptionRow
        icon={PanelTop}
        title="Tray"
        text={settings.hasTray
          ? "Closing this window keeps Playbooks running in the tray."
          : "This desktop shows no tray, so closing this window quits Playbooks."}
      >
        <Badge tone={settings.hasTray ? "success" : "neutral"}>
          {settings.hasTray ? "In the tray" : "No tray"}
        </Badge>
      </OptionRow>
    </div>
  {/if}
  {#if failure}
    <Notice tone="danger">{failure}</Notice>
  {:else if settings?.shortcutProblem}
    <Notice tone="warning">{settings.shortcutProblem}</Notice>
  {/if}
  {#if settings}
    <Switch
      label="Start at login"
      hint="It then waits in the tray, if your desktop has one, and opens no window."
      bind:checked={startAtLogin}
      onchange={(on) => apply(commands.setStartAtLogin(on))}
    />
  {/if}
</Section>
