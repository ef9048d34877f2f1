<!-- @component Which playbooks a folder gets, with what that would write, before anything is written. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands, errorOf, type Mirror, type MirrorChoice } from "../../api";
  import { Button, Dialog, Notice, plural, Select, Switch, toasts, watch } from "../../shared";
  import { agents } from "../../shared/agents.svelte";
  import { placesIn } from "./places";

  interface Props {
    folder: string;
    /** The user picked it, so it may be a project and not the folder that agents read. */
    picked: boolean;
    mirror: Mirror | undefined;
    onclose: () => void;
  }

  let { folder, picked, mirror, onclose }: Props = $props();

  /** No tag is this, since tags are trimmed. */
  const EVERY = " ";
  const before = untrack(() => mirror);
  const places = untrack(() => (picked ? placesIn(folder) : []));

  let path = $state(places[0]?.value ?? untrack(() => folder));
  let tag = $state(before?.tag ?? EVERY);
  let allowPrivate = $state(before?.allowPrivate ?? false);
  let busy = $state(false);
  let failure = $state<string | null>(null);

  const choice: MirrorChoice = $derived({ path, tag: tag === EVERY ? null : tag, allowPrivate });
  const preview = watch(() => choice, commands.previewMirror);
  const tags = watch(() => true, commands.listTags);
  const problem = $derived(failure ?? (preview.failure ?? tags.failure)?.message);

  const options = $derived.by(() => {
    const names = [before?.tag, ...(tags.value ?? []).map((each) => each.name)];
    const tagged = [...new Set(names)].filter((name) => typeof name === "string");
    return [
      { value: EVERY, label: "All that are switched on" },
      ...tagged.map((name) => ({ value: name, label: `Tagged ${name}` })),
    ];
  });

  async function save() {
    busy = true;
    try {
      const saved = await commands.saveMirror(choice);
      await agents.loadMirrors();
      toasts.show(`${plural(saved.playbooks, "playbook")} in ${saved.path}`);
      onclose();
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
    busy = false;
  }
</script>

<Dialog
  title={before ? "Change what is copied" : "Keep a copy for another agent"}
  description="Your playbooks are copied to this folder and kept up to date. Other files in it are left alone."
  {onclose}
>
  {#if places.length > 1}<Select label="Where" options={places} bind:value={path} />{/if}
  <Select label="Playbooks" {options} bind:value={tag} />
  {#if problem}
    <Notice tone="danger">{problem}</Notice>
  {:else if preview.value}
    {const shown = $derived(preview.value)}
    {#if shown.checkout !== null && shown.private > 0}
      <Notice tone="warning">
        This folder is part of a git repository, <bdi>{shown.checkout}</bdi>. Its files can be sent
        to other people, who could then read your private playbooks.
      </Notice>
      <Switch
        label="Copy {plural(shown.private, 'private playbook')} anyway"
        bind:checked={allowPrivate}
      />
    {/if}
    <p class="muted" role="status">
      {plural(shown.playbooks + (allowPrivate ? shown.private : 0), "playbook")} in
      <bdi>{shown.path}</bdi>.
      {#if shown.unconsented > 0}
        {plural(shown.unconsented, "playbook")} from your team will wait for your review.
      {/if}
    </p>
  {/if}
  {#snippet footer()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <!-- Not before the warning has had its chance to show. -->
    <Button variant="primary" {busy} disabled={preview.stale || !!preview.failure} onclick={save}>
      {before ? "Save" : "Start copying"}
    </Button>
  {/snippet}
</Dialog>

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>
