<!-- @component Keeps a good answer as a test, or what was wrong with one as a lesson. -->
<script lang="ts">
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import ThumbsDown from "@lucide/svelte/icons/thumbs-down";
  import { commands, type CaseFromChat, type Turn } from "../../api";
  import { IconButton, toasts } from "../../shared";
  import KeepTestDialog from "./KeepTestDialog.svelte";
  import LessonDialog from "./LessonDialog.svelte";

  /** `turns` is the whole conversation, and `index` this answer's place in it. */
  let { turn, turns, index }: { turn: Turn; turns: readonly Turn[]; index: number } = $props();

  let proposal = $state.raw<CaseFromChat>();
  let teaching = $state(false);

  async function propose() {
    proposal = await toasts.attempt(() => commands.proposeCase(turn.id));
  }
</script>

<IconButton size="small" icon={FlaskConical} label="Keep as a test" onclick={propose} />
<IconButton
  size="small"
  icon={ThumbsDown}
  label="Say what was wrong"
  onclick={() => (teaching = true)}
/>
{#if proposal}<KeepTestDialog
    turn={turn.id}
    {proposal}
    onclose={() => (proposal = undefined)}
  />{/if}
{#if teaching}
  {const next = $derived(turns[index + 1])}
  <LessonDialog
    turn={turn.id}
    used={turns.slice(0, index + 1).findLast(({ playbooks }) => playbooks.length > 0)?.playbooks[0]}
    text={next && !next.input.startsWith("/") ? next.input : ""}
    onclose={() => (teaching = false)}
  />
{/if}
