<!-- @component What sharing a selection would send, to whom, and what it leaves out. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import { commands, errorOf } from "../../api";
  import { DiffView, Notice, plural, visible } from "../../shared";
  import Disclosure from "../../shared/Disclosure.svelte";
  import ReviewDialog, { type Choice } from "../../shared/team/ReviewDialog.svelte";
  import { sharing } from "../../shared/team/sharing.svelte";
  import type { Row } from "../library.svelte";
  import { share } from "./bulk";
  import Paged from "./Paged.svelte";
  import { planSharing, type SharePlan } from "./share-plan";
  import { titleOf } from "./title";

  let { rows, onclose }: { rows: Row[]; onclose: () => void } = $props();

  const MOST_SECRETS = 3;
  let checked = $state<number | null>(0);
  let open = true;
  onDestroy(() => (open = false));

  async function load() {
    const plan = await planSharing(rows, (done) => {
      checked = done;
      return open;
    });
    checked = null;
    return plan;
  }

  function choices({ going }: SharePlan): Choice[] {
    const label = `Share ${plural(going.length, "playbook")}`;
    return going.length > 0 ? [{ label, variant: "primary", run: () => share(going) }] : [];
  }
</script>

<ReviewDialog
  title="Share with your team?"
  description={checked === null
    ? `Everyone on ${sharing.host} can read and add what you share, and gets each version that you save later. Earlier versions, your tags and your conversations stay private.`
    : `Looking for passwords and keys: ${checked} of ${rows.length} done.`}
  {load}
  {choices}
  {onclose}
>
  {#snippet children({ going, leftOut })}
    {#if going.length === 0}
      <Notice>None of these can be shared.</Notice>
    {:else}
      <div>
        <h3>Will be shared ({going.length})</h3>
        <Paged label="Will be shared" items={going} key={(it) => it.playbook.id} first={8}>
          {#snippet row({ playbook, files, doubt })}
            <Disclosure>
              {#snippet line()}
                <b class="truncate" dir="auto">{titleOf(playbook)}</b>
                <span class="files">
                  {plural(files, "file")}{playbook.hasDraft ? ", without your unsaved changes" : ""}
                </span>
              {/snippet}
              {#await commands.reviewPublish(playbook.id) then { diff }}
                <DiffView files={diff} />
              {:catch thrown}
                <Notice tone="danger">{errorOf(thrown).message}</Notice>
              {/await}
            </Disclosure>
            {#if doubt}<Notice tone="warning">{doubt}</Notice>{/if}
          {/snippet}
        </Paged>
      </div>
    {/if}
    {#if leftOut.length > 0}
      <div>
        <h3>Left out ({leftOut.length})</h3>
        <Paged label="Left out" items={leftOut} key={(it) => it.row.id} first={8}>
          {#snippet row({ row, reason, secrets })}
            <p class="reason"><b><bdi>{titleOf(row)}</bdi></b> {reason}</p>
            {#if secrets.length > 0}
              <Notice tone="warning">
                {#each secrets.slice(0, MOST_SECRETS) as secret (secret)}
                  <p>Line {secret.line} of {visible(secret.path)} looks like {secret.kind}:</p>
                  <code>{visible(secret.text)}</code>
                {/each}
                {#if secrets.length > MOST_SECRETS}
                  <p>And {plural(secrets.length - MOST_SECRETS, "more line")}.</p>
                {/if}
              </Notice>
            {/if}
          {/snippet}
        </Paged>
      </div>
    {/if}
  {/snippet}
</ReviewDialog>

<style>
  h3 {
    margin-bottom: var(--space-1);
  }

  b {
    margin-right: var(--space-1);
    color: var(--text);
    font-size: var(--text-md);
    font-weight: 500;
  }

  .files {
    flex: none;
  }

  .reason {
    padding: var(--space-1) 0;
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
