<!-- @component One source and its updates, or the form that adds one. -->
<script lang="ts">
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import { commands, type InstalledPlaybook, type Source } from "../../api";
  import {
    Button,
    formatAgo,
    Notice,
    plural,
    Switch,
    TextField,
    toasts,
    watch,
  } from "../../shared";
  import { addressOf, importer } from "../../shared/transfer/importer.svelte";
  import { sources } from "./sources.svelte";
  import UpdateDialog from "./UpdateDialog.svelte";

  let { source }: { source: Source | "add" } = $props();
  let typed = $state("");
  let failure = $state<string | null>(null);
  let reviewing = $state.raw<InstalledPlaybook | null>(null);

  const daily = watch(
    () => true,
    () => commands.checksSourcesDaily(),
    { topics: ["settings"] },
  );

  function look(event: SubmitEvent) {
    event.preventDefault();
    failure = null;
    const address = addressOf(typed);
    void importer.preview([{ kind: "repository", address }], (message) => (failure = message));
  }

  async function remove({ id, label }: Source) {
    await commands.removeSource(id);
    toasts.show(`Removed ${label}. Its playbooks stay, and get no more updates`);
  }
</script>

<section aria-label="Source">
  <span class="glyph"><GitBranch size={20} /></span>
  {#if source === "add"}
    <h2>Install from a repository</h2>
    <p class="muted">
      You see what it holds before anything is installed. Later updates wait for your review, and
      keep your own edits.
    </p>
    <form onsubmit={look}>
      <TextField
        label="Repository"
        placeholder="owner/repo"
        error={failure}
        hint="For example anthropics/skills, which is on GitHub. You can also paste a git address, or a link to a folder or a marketplace. A private repository works if git on this computer can reach it."
        bind:value={typed}
      />
      <Button variant="primary" type="submit" disabled={!typed.trim()}>See what it holds</Button>
    </form>
  {:else}
    {const open = $derived(source)}
    <h2 dir="auto">{open.label}</h2>
    <p class="muted">
      {plural(open.playbooks.length, "playbook")} installed. Checked {formatAgo(open.checkedAt)}, at
      commit <code>{open.commit.slice(0, 7)}</code>.
    </p>
    <div class="actions">
      <Button variant="primary" busy={!!sources.checking} onclick={() => sources.check([open])}>
        Check for updates
      </Button>
      {#if sources.checking}<Button onclick={() => sources.checking?.cancel()}>Stop</Button>{/if}
      <Button onclick={() => importer.preview([{ kind: "repository", address: open.address }])}>
        Install more…
      </Button>
      <Button variant="ghost" onclick={() => remove(open)}>Remove this repository</Button>
    </div>
    {#if open.problem}<Notice tone="danger">{open.problem}</Notice>{/if}
    {#each open.playbooks as playbook (playbook.id)}
      {#if playbook.hasUpdate}
        <Notice tone="accent">
          <b>{playbook.name}</b> has an update.
          {#snippet actions()}
            <Button size="small" onclick={() => (reviewing = playbook)}>Review</Button>
          {/snippet}
        </Notice>
      {:else if playbook.problem}
        <Notice><b>{playbook.name}:</b> {playbook.problem}</Notice>
      {/if}
    {/each}
    <Switch
      label="Check all repositories daily"
      hint="It checks while Playbooks is running. An update still waits for your review."
      checked={daily.value ?? false}
      onchange={(checked) => void commands.checkSourcesDaily(checked)}
    />
  {/if}
</section>

{#if reviewing}<UpdateDialog playbook={reviewing} onclose={() => (reviewing = null)} />{/if}

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    max-width: 680px;
    padding: clamp(var(--space-3), 4vw, 48px);
    overflow-y: auto;
    overflow-wrap: anywhere;
  }

  .glyph {
    color: var(--accent-text);
  }

  h2 {
    font-size: var(--text-title);
    letter-spacing: -0.02em;
  }

  form {
    display: grid;
    gap: var(--space-3);
  }

  form > :global(button) {
    justify-self: start;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
    margin-bottom: var(--space-2);
  }

  b {
    font-weight: 550;
  }
</style>
