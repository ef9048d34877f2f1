<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import Box from "@lucide/svelte/icons/box";
  import Cpu from "@lucide/svelte/icons/cpu";
  import Database from "@lucide/svelte/icons/database";
  import DatabaseBackup from "@lucide/svelte/icons/database-backup";
  import Globe from "@lucide/svelte/icons/globe";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import ScrollText from "@lucide/svelte/icons/scroll-text";
  import Stethoscope from "@lucide/svelte/icons/stethoscope";
  import Laptop from "@lucide/svelte/icons/laptop";
  import { commands, type Finding, type Health, type Subject } from "../../api";
  import CopyButton from "../../shared/markdown/CopyButton.svelte";
  import {
    Badge,
    Button,
    inSettings,
    Notice,
    Row,
    Rows,
    Section,
    toasts,
    watch,
  } from "../../shared";
  import type { Icon, Tone } from "../../shared";
  import Recovery from "./Recovery.svelte";

  const SUBJECTS: Record<Subject, [title: string, icon: Icon]> = {
    library: ["Library", Database],
    backup: ["Backup", DatabaseBackup],
    keyring: ["Password storage", KeyRound],
    tray: ["Tray icon", AppWindow],
    sandbox: ["Sandbox", Box],
    model: ["Model", Cpu],
    server: ["Team server", Globe],
    devices: ["Your devices", Laptop],
    background: ["Background work", RefreshCw],
    logs: ["Log", ScrollText],
  };
  const HEALTHS: Record<Health, [label: string, tone: Tone]> = {
    ok: ["OK", "success"],
    absent: ["None", "neutral"],
    failed: ["Failed", "danger"],
  };

  const about = watch(inSettings, () => commands.about());
  let findings = $state.raw<Finding[]>([]);
  let checking = $state(false);

  // On request, since it reads the whole library and asks servers.
  async function check() {
    checking = true;
    findings = (await toasts.attempt(commands.diagnose)) ?? [];
    checking = false;
  }
</script>

<Section
  title="About"
  description="Playbooks {about.value?.version ??
    ''} sends no usage data. It connects only to what you set up or approve."
>
  {#if about.failure}<Notice tone="danger">{about.failure.message}</Notice>{/if}
  <Rows>
    {#each findings as { subject, health, message, code } (subject)}
      {const [title, icon] = $derived(SUBJECTS[subject])}
      {const [label, tone] = $derived(HEALTHS[health])}
      <Row {icon} {title} note={message}>
        {#snippet actions()}
          {#if subject === "logs"}
            <CopyButton text={message} label="Copy the path" />
          {:else}
            <Badge {tone}>{label}</Badge>
          {/if}
        {/snippet}
        {#if subject === "library" && code === "damaged-library"}<Recovery />{/if}
      </Row>
    {/each}
  </Rows>
  <div><Button icon={Stethoscope} busy={checking} onclick={check}>Check everything</Button></div>
</Section>
