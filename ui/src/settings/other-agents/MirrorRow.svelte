<!-- @component A folder that is a mirror, or that an installed agent reads and so could be one. -->
<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import FolderOutput from "@lucide/svelte/icons/folder-output";
  import { commands, type Mirror } from "../../api";
  import { Button, Notice, plural, Row, Switch, toasts } from "../../shared";
  import { agents } from "../../shared/agents.svelte";
  import OutsideEditDialog from "./OutsideEditDialog.svelte";

  interface Props {
    /** The agents that read the folder, if we know of any. */
    title?: string;
    path: string;
    mirror: Mirror | undefined;
    onchoose: () => void;
    onconnect?: () => void;
  }

  let { title, path, mirror, onchoose, onconnect }: Props = $props();

  const FEW = 5;
  let all = $state(false);
  let busy = $state(false);
  let reviewing = $state<string | null>(null);

  const holds = $derived(
    mirror && plural(mirror.playbooks, "playbook") + (mirror.tag ? ` tagged ${mirror.tag}` : ""),
  );
  const note = $derived(title && holds ? `${holds} in ${path}` : (holds ?? path));
  /** Edits first, since only they wait for a decision. */
  const issues = $derived(
    mirror?.issues.toSorted((a, b) => Number(b.kind === "edited") - Number(a.kind === "edited")) ??
      [],
  );

  async function switchOff({ id, path, tag, allowPrivate }: Mirror) {
    busy = true;
    const left = await toasts.attempt(() => commands.removeMirror(id));
    if (left) {
      const kept = left.kept.length > 0 ? ` Your edits were kept: ${left.kept.join(", ")}.` : "";
      toasts.show(`Stopped copying, and removed the copies.${kept}`, {
        undo: () => commands.saveMirror({ path, tag, allowPrivate }),
      });
      left.problems.forEach((problem) =>
        toasts.error(`Some files could not be removed. ${problem}`),
      );
    }
    await agents.loadMirrors();
    busy = false;
  }
</script>

<Row icon={title ? Bot : FolderOutput} active={mirror !== undefined} title={title ?? path} {note}>
  {#snippet actions()}
    {#if mirror}
      <Button
        size="small"
        aria-label="Change what is copied for {title ?? path}"
        onclick={onchoose}
      >
        Change…
      </Button>
    {/if}
    {#if onconnect}
      <Button size="small" aria-label="Connect {title} with MCP" onclick={onconnect}>
        Connect…
      </Button>
    {/if}
    <Switch
      hideLabel
      label="Keep a copy for {title ?? path}"
      disabled={busy}
      bind:checked={
        () => mirror !== undefined, () => void (mirror ? switchOff(mirror) : onchoose())
      }
    />
  {/snippet}
  {#if mirror?.problem}<Notice tone="warning">{mirror.problem}</Notice>{/if}
  {#if mirror?.leftOut}
    <Notice>
      Left out {plural(mirror.leftOut, "private playbook")}, because this folder is in a git
      repository that other people may see.
    </Notice>
  {/if}
  {#each all ? issues : issues.slice(0, FEW) as { folder, kind, message } (folder)}
    <Notice tone={kind === "failed" ? "danger" : kind === "edited" ? "warning" : "neutral"}>
      <code>{folder}</code>
      <p>{message}</p>
      {#snippet actions()}
        {#if kind === "edited"}
          <Button size="small" aria-label="Review {folder}" onclick={() => (reviewing = folder)}>
            Review
          </Button>
        {/if}
      {/snippet}
    </Notice>
  {/each}
  {#if !all && issues.length > FEW}
    <div>
      <Button variant="ghost" size="small" onclick={() => (all = true)}>
        Show {issues.length - FEW} more
      </Button>
    </div>
  {/if}
</Row>

{#if mirror && reviewing !== null}
  <OutsideEditDialog mirror={mirror.id} folder={reviewing} onclose={() => (reviewing = null)} />
{/if}
