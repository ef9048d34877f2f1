<script lang="ts">
  import { commands } from "../api";
  import { Button, Select, TextField, toasts, type Option } from "../shared";
  import { readTime, type Repeat, type When } from "./rule";

  let { when = $bindable(), zone = $bindable() }: { when: When; zone: string } = $props();

  const REPEATS: Option<Repeat>[] = [
    { value: "weekdays", label: "Every weekday" },
    { value: "daily", label: "Every day" },
    { value: "weekly", label: "Every week" },
    { value: "monthly", label: "Every month" },
    { value: "hourly", label: "Every hour" },
    { value: "once", label: "Once" },
    { value: "folder", label: "When a file arrives" },
    { value: "cron", label: "Custom (cron)" },
  ];
  const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"].map(
    (label, at) => ({ value: String((at + 1) % 7), label }),
  );
  // Not every month has a 29th.
  const DATES = Array.from({ length: 28 }, (_, at) => ({ value: `${at + 1}`, label: `${at + 1}` }));

  const hasTime = $derived(
    ["weekdays", "daily", "weekly", "monthly", "once"].includes(when.repeat),
  );

  async function pickFolder() {
    const [folder] = (await toasts.attempt(() => commands.pickPaths("folder"))) ?? [];
    if (folder) when.folder = folder;
  }
</script>

<div class="fields">
  <Select label="When" options={REPEATS} bind:value={when.repeat} />
  {#if when.repeat === "weekly"}
    <Select label="Day" options={DAYS} bind:value={when.day} />
  {:else if when.repeat === "monthly"}
    <Select
      label="Day"
      options={[...DATES, { value: "L", label: "The last" }]}
      bind:value={when.dayOfMonth}
    />
  {:else if when.repeat === "once"}
    <TextField label="Date" placeholder="YYYY-MM-DD" bind:value={when.date} />
  {:else if when.repeat === "cron"}
    <TextField label="Cron line" hint="Minute, hour, day, month, weekday" bind:value={when.line} />
  {/if}
  {#if hasTime}
    <TextField
      label="Time"
      error={readTime(when.time) ? null : "Type it as 17:00 or 5pm."}
      bind:value={when.time}
    />
  {/if}
  {#if when.repeat !== "folder" && when.repeat !== "hourly"}
    <TextField
      label="Time zone"
      placeholder={Intl.DateTimeFormat().resolvedOptions().timeZone}
      bind:value={zone}
    />
  {/if}
</div>
{#if when.repeat === "folder"}
  <div class="path">
    <TextField label="Folder to watch" bind:value={when.folder} />
    <Button onclick={pickFolder}>Choose a folder…</Button>
  </div>
{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
    gap: var(--space-3);
    align-items: start;
  }

  .path {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: var(--space-2);
    align-items: end;
  }
</style>
