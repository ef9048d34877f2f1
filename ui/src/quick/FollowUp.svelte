<!-- @component The field for the next message, with what can be done to the reply that is under way. -->
<script lang="ts">
  import type { Action } from "../shared/finder/actions";
  import ActionButtons from "../shared/finder/ActionButtons.svelte";
  import { autosize } from "../shared";
  import type { Request } from "./request.svelte";

  let { request }: { request: Request } = $props();

  const { thread, failure } = $derived(request);
  let field: HTMLTextAreaElement | null;

  const actions = $derived.by(() => {
    const list: Action[] = [];
    if (thread.running) list.push({ label: "Stop", shortcut: "Mod+.", run: () => thread.stop() });
    else if (failure)
      list.push({ label: "Try again", shortcut: "Mod+R", run: () => request.send() });
    const disabled = thread.running || !request.followUp.trim();
    list.push({ label: "Send", shortcut: "Enter", run: () => request.sendFollowUp(), disabled });
    return list;
  });

  export function focus(): void {
    field?.focus();
  }

  export function has(target: EventTarget | null): boolean {
    return target === field;
  }
</script>

<div>
  <textarea
    bind:this={field}
    bind:value={request.followUp}
    {@attach autosize(() => request.followUp)}
    rows="1"
    aria-label="Follow-up"
    placeholder="Ask a follow-up, such as “make it shorter”"
    dir="auto"></textarea>
  <ActionButtons {actions} />
</div>

<style>
  div {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    padding-inline-end: 6px;
    border-top: 1px solid var(--border);
  }

  textarea {
    flex: 1;
    min-width: 0;
    max-height: 104px;
    padding: 10px 18px;
    outline: none;
    font-size: var(--text-lg);
    line-height: 1.5;
    resize: none;
  }
</style>
