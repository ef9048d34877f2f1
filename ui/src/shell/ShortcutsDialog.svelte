<script lang="ts">
  import { commands } from "../api";
  import { toShortcut } from "../settings/accelerator";
  import { Dialog, Kbd, toasts } from "../shared";
  import { sharing } from "../shared/team/sharing.svelte";

  let { onclose }: { onclose: () => void } = $props();

  let hotkey = $state<string>();
  void toasts.attempt(async () => {
    const { shortcut, shortcutProblem } = await commands.desktopSettings();
    if (!shortcutProblem) hotkey = toShortcut(shortcut);
  });

  const groups: Record<string, Record<string, string>> = $derived({
    "Anywhere in this window": {
      "Find anything": "Mod+K",
      Chat: "Mod+1",
      Playbooks: "Mod+2",
      Runs: "Mod+3",
      Inbox: "Mod+4",
      Settings: "Mod+,",
      "Import files": "Mod+O",
      "Undo typing, or the last change": "Mod+Z",
      "Redo typing": "Mod+Shift+Z",
      "Zoom in": "Mod+=",
      "Zoom out": "Mod+-",
      "Normal size": "Mod+0",
      "This list, even while typing": "Mod+/",
      Quit: "Mod+Q",
    },
    Chat: {
      "New conversation": "Mod+N",
      "Search conversations": "Mod+F",
      "Name a playbook": "/",
      "New line": "Shift+Enter",
      "Stop the answer": "Esc",
    },
    Playbooks: {
      "New playbook": "Mod+N",
      "Search playbooks": "Mod+F",
      Save: "Mod+S",
      "Preview or edit": "Mod+E",
      Rename: "F2",
      Duplicate: "Mod+D",
      "Select or unselect": "Space",
      "Needs attention": "Mod+Shift+A",
      "Move to the trash": "Delete",
      ...(sharing.hasServer && { "Add a teammate's playbook": "Mod+Enter" }),
    },
    Runs: {
      "New run": "Mod+N",
      "Search runs": "Mod+F",
      "Name the run": "F2",
      "Pause or resume": "P",
      "Copy the timeline": "Mod+Shift+C",
      "Export the timeline": "Mod+E",
      "Hand the run over": "Mod+Shift+H",
      "Open a run's file": "Mod+O",
    },
    "At a step": {
      "Go to the current step": "J",
      "The step is done": "D",
      "The step failed": "F",
      "Skip the step": "S",
      "Undo the last tick": "Mod+Z",
      "Run its first command (2 for the second…)": "1",
      "Stop the command": "Mod+.",
      "Note what came out": "N",
      "Add a note now": "Shift+N",
      "Attach a file": "U",
      "Paste a screenshot": "Mod+V",
      "Ask the agent": "Q",
    },
    "After a step has failed": {
      "Try again": "R",
      "Do it myself": "M",
      "Hand it to the agent": "A",
      "Skip it, with a reason": "S",
      "Roll back": "Shift+B",
      "Stop the run": "X",
    },
    "Quick window": {
      ...(hotkey && { "Open it from any app": hotkey }),
      "Use the clipboard": "Mod+V",
      "Paste the answer into your app": "Mod+Enter",
      "Copy the answer": "Mod+C",
      "Copy the filled-in playbook": "Mod+Shift+C",
      "Paste the answer": "Mod+Enter",
      "Open in chat": "Mod+O",
      "New search": "Mod+N",
      "Start again": "Mod+N",
      "Go back": "Backspace",
      "Hide it; the answer goes on": "Esc",
    },
  });
</script>

<Dialog title="Keyboard shortcuts" size="medium" {onclose}>
  <div class="groups">
    {#each Object.entries(groups) as [name, keys] (name)}
      <section>
        <h3>{name}</h3>
        <dl>
          {#each Object.entries(keys) as [action, shortcut] (action)}
            <div>
              <dt>{action}</dt>
              <dd><Kbd {shortcut} /></dd>
            </div>
          {/each}
        </dl>
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    flex: none;
    margin-bottom: -20px;
    columns: 2;
    column-gap: 40px;
  }

  section {
    padding-bottom: 20px;
    break-inside: avoid;
  }

  h3 {
    padding-bottom: 6px;
    border-bottom: 1px solid var(--border);
  }

  dl {
    margin: var(--space-1) 0 0;
    color: var(--text-soft);
  }

  dl div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    min-height: 26px;
  }

  dd {
    display: flex;
    margin: 0;
  }
</style>
