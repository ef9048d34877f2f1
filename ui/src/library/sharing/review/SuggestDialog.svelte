<!-- @component Lets the user change someone else's playbook, and send them that with a note. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { commands, errorOf, type PublicPack, type SuggestionCheck } from "../../../api";
  import { Button, Dialog, DiffView, EmptyState, Notice, TextArea, toasts } from "../../../shared";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import SkillText from "../../../shared/team/SkillText.svelte";
  import SecretLines from "./SecretLines.svelte";

  /** `id` is the playbook's on the server. */
  let { id, onclose }: { id: string; onclose: () => void } = $props();

  let pack = $state.raw<PublicPack | null>(null);
  let text = $state("");
  let note = $state("");
  let check = $state.raw<SuggestionCheck | null>(null);
  let failure = $state<string | null>(null);
  let busy = $state(false);

  const before = $derived(pack?.files[0]?.text ?? "");
  const hasSecrets = $derived(Boolean(check?.secrets.length));

  async function attempt(work: () => Promise<void>) {
    [busy, failure] = [true, null];
    await work().catch((thrown: unknown) => (failure = errorOf(thrown).message));
    busy = false;
  }

  onMount(() =>
    attempt(async () => {
      const loaded = await commands.previewPublic(id);
      const unsent = sharing.unsent.get(id);
      [text, note] =
        unsent?.release === loaded.release
          ? [unsent.text, unsent.note]
          : [loaded.files[0]?.text ?? "", ""];
      pack = loaded;
    }),
  );

  const review = () =>
    attempt(async () => void (check = await commands.checkSuggestion(before, text, note)));

  const send = ({ release, owner }: PublicPack) =>
    attempt(async () => {
      await commands.suggest(id, release, text, note, hasSecrets);
      sharing.unsent.delete(id);
      await sharing.load();
      toasts.show(`Sent to ${owner}. Their answer will be in your inbox`);
      onclose();
    });

  function close() {
    if (pack) sharing.unsent.set(id, { release: pack.release, text, note });
    onclose();
  }
</script>

<Dialog
  size="wide"
  title={pack ? `Suggest a change to ${pack.name}` : "Suggest a change"}
  description={check
    ? "This is what its owner gets. The playbook stays as it is until they accept."
    : "Change the text as you think it should be. You see your changes before they are sent."}
  onclose={close}
>
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  {#if check}
    <SecretLines secrets={check.secrets} />
    {#if note.trim()}<Notice><span dir="auto">{note}</span></Notice>{/if}
    <DiffView files={check.diff} />
  {:else if pack}
    <SkillText {text} onchange={(changed) => ([text, failure] = [changed, null])} />
    <TextArea
      label="A note for {pack.owner}"
      placeholder="What is wrong, or why this is better"
      bind:value={note}
    />
  {:else if !failure}
    <EmptyState loading title="Loading its text" />
  {/if}
  {#snippet footer()}
    <Button variant="ghost" onclick={close}>Not now</Button>
    {#if check && pack}
      {const shown = $derived(pack)}
      <Button onclick={() => (check = null)}>Back</Button>
      <Button variant={hasSecrets ? "danger" : "primary"} {busy} onclick={() => send(shown)}>
        {hasSecrets ? "Send anyway" : "Send"}
      </Button>
    {:else}
      <Button variant="primary" disabled={!pack} {busy} onclick={review}>Review</Button>
    {/if}
  {/snippet}
</Dialog>
