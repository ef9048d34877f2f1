<!-- @component The finder in the main window: playbooks, conversations and commands. -->
<script lang="ts">
  import Finder from "../shared/finder/Finder.svelte";
  import FinderDialog from "../shared/finder/FinderDialog.svelte";
  import { askRows, conversationRows, playbookRows, type Row } from "../shared/finder/rows";
  import { Search } from "../shared/finder/search.svelte";
  import { navigation } from "../shared";
  import { commandRows } from "./commands";

  let { onclose }: { onclose: () => void } = $props();

  /** Few enough that conversations and commands are not far below. */
  const MOST_PLAYBOOKS = 8;
  /** Fewer letters than this match a command by chance. */
  const COMMAND_LETTERS = 3;

  let dialog: FinderDialog;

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
    ].map((row): Row => ({ ...row, choose: () => dialog.closeAnd(row.choose) }));
  });
</script>

<FinderDialog bind:this={dialog} label="Find" {onclose}>
  <Finder
    {search}
    label="Find anything"
    placeholder="Find a playbook, a conversation or a command"
    onedit={({ id }) => dialog.closeAnd(() => navigation.openPlaybook(id))}
  />
</FinderDialog>
