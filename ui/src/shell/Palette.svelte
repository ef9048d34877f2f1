<!-- @component The finder in the main window: playbooks, conversations and commands. -->
<script lang="ts">
  import { Dialog } from "bits-ui";
  import Finder from "../finder/Finder.svelte";
  import { askRows, conversationRows, playbookRows, type Row } from "../finder/rows";
  import { Search } from "../finder/search.svelte";
  import { navigation, toasts } from "../shared";
  import { commandRows } from "./commands";

  let { onclose }: { onclose: () => void } = $props();

  /** Few enough that conversations and commands are not far below. */
  const MOST_PLAYBOOKS = 8;
  /** Fewer letters than this match a command by chance. */
  const COMMAND_LETTERS = 3;

  let chosen = false;

  const search: Search = new Search(true, (hits, text) => {
    const playbooks = playbookRows(hits, text, "Use in chat", ({ callName }) =>
      navigation.compose(`/${callName} ${search.arguments}`),
    ).slice(0, MOST_PLAYBOOKS);
    const found = [
      ...playbooks,
      ...conversationRows(hits, (id) => navigation.openConversation(id)),
    ];
    const commands = commandRows(text);
    const commandsFirst = text.length >= COMMAND_LETTERS && playbooks[0]?.title !== text;
    return [
      ...(commandsFirst ? [...commands, ...found] : [...found, ...commands]),
      ...askRows(text, () => navigation.ask(search.request)),
    ].map((row): Row => ({ ...row, choose: () => closeAnd(row.choose) }));
  });

  function closeAnd(action: () => unknown) {
    chosen = true;
    onclose();
    return toasts.attempt(action);
  }
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <Dialog.Overlay>
      {#snippet child({ props })}<div {...props} class="scrim"></div>{/snippet}
    </Dialog.Overlay>
    <Dialog.Content
      aria-label="Find"
      preventScroll={false}
      onCloseAutoFocus={(event) => chosen && event.preventDefault()}
    >
      {#snippet child({ props })}
        <div {...props} class="palette">
          <Finder
            {search}
            label="Find anything"
            placeholder="Find a playbook, a conversation or a command"
            onedit={({ id }) => closeAnd(() => navigation.openPlaybook(id))}
          />
        </div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .scrim {
    position: fixed;
    inset: 0;
    z-index: 20;
    background: var(--scrim);
  }

  .palette {
    position: fixed;
    inset: 12vh 0 auto;
    z-index: 20;
    display: flex;
    flex-direction: column;
    width: min(680px, 100vw - 48px);
    height: min(480px, 76vh);
    margin: 0 auto;
    overflow: hidden;
    border-radius: var(--radius-large);
    outline: none;
    background: var(--bg);
    box-shadow: var(--shadow-large);
  }
</style>
