<!-- @component A tool call waiting at the gate. It never takes the focus, so a stray Enter allows nothing. -->
<script lang="ts">
  import ShieldQuestion from "@lucide/svelte/icons/shield-question-mark";
  import { commands, type Approval, type Decision, type Leeway } from "../../api";
  import { Button, EffectBadge, Notice, toasts, visible } from "../index";
  import Request from "./Request.svelte";
  import SandboxChoice from "./SandboxChoice.svelte";
  import { deedOf } from "./tool-names";
  import { argumentsOf } from "./trace/arguments";
  import Arguments from "./trace/Arguments.svelte";

  interface Props {
    approval: Approval;
    /** Suggests "Always allow", for work that will run again with nobody there. */
    recurring?: boolean;
  }

  let { approval, recurring = false }: Props = $props();

  const TITLES: Partial<Record<string, string>> = {
    run_command: "Run this command?",
    write_file: "Write this file?",
    read_file: "Read a file outside your allowed folders?",
    list_files: "List files outside your allowed folders?",
    search_files: "Search outside your allowed folders?",
    fetch_url: "Read from this website?",
  };

  // A path may be a link and a URL may redirect, so what is really reached is said too. A command's
  // scope is the command and then, in brackets, where it runs.
  const reach = $derived.by(() => {
    const scope = visible(approval.scope ?? "");
    const given = argumentsOf(approval.arguments);
    const command = given.find(({ name }) => name === "command")?.text;
    // Its values come first, and those are shown beside the command already.
    const start = scope.startsWith("VALUE_1=") ? scope.indexOf(`${command} (`) : 0;
    if (command !== undefined && start >= 0 && scope.startsWith(`${command} (`, start))
      return { lead: "It runs", text: scope.slice(start + command.length + 2, -1) };
    const isNews = scope && !given.some(({ text }) => text === scope);
    // A pack's own tool has a command's scope.
    const lead = scope.includes(' (in "') ? "It runs" : "It uses";
    return isNews ? { lead, text: scope } : null;
  });

  /** What a command asks of the sandbox is shown below, where it can be changed. */
  const shown = $derived.by(() => {
    if (!approval.sandbox || approval.tool !== "run_command") return approval.arguments;
    const isShown = (name: string) => name !== "network" && name !== "folders";
    return JSON.stringify(JSON.parse(approval.arguments), (name, value: unknown) =>
      isShown(name) ? value : undefined,
    );
  });

  /** The approval that was answered, since the next one may take this card's place. */
  let answered = $state<string | null>(null);

  /** What the user has changed of the sandbox's limits, and for which approval. */
  let chosen = $state.raw<{ id: string; leeway: Leeway } | null>(null);
  const leeway = $derived(chosen?.id === approval.id ? chosen.leeway : approval.sandbox?.leeway);

  async function answer(decision: Decision) {
    const { id } = approval;
    if (answered === id) return;
    answered = id;
    await commands.answerApproval(id, decision, leeway ?? null).catch((thrown: unknown) => {
      answered = null;
      toasts.error(thrown);
    });
  }
</script>

<Request
  waiting
  icon={ShieldQuestion}
  title={TITLES[approval.tool] ?? `May it ${deedOf(approval.tool)}?`}
>
  {#snippet aside()}<EffectBadge effect={approval.effect} />{/snippet}
  {#if approval.repeatsUnknown}
    <Notice tone="warning">
      This was started earlier and interrupted, so it may already have taken effect. Check before
      you allow it again.
    </Notice>
  {/if}
  <Arguments json={shown} command={approval.tool === "run_command"} />
  {#if reach}<p class="muted">{reach.lead} <bdi>{reach.text}</bdi></p>{/if}
  {#if approval.sandbox && leeway}
    <SandboxChoice
      sandbox={approval.sandbox}
      {leeway}
      onchange={(leeway) => (chosen = { id: approval.id, leeway })}
    />
  {/if}
  {#snippet actions()}
    {const suggestsAlways = $derived(recurring && approval.playbook !== null)}
    <Button variant={suggestsAlways ? "secondary" : "primary"} onclick={() => answer("once")}>
      Allow once
    </Button>
    {#if approval.playbook !== null}
      <Button variant={suggestsAlways ? "primary" : "secondary"} onclick={() => answer("playbook")}>
        Always allow for {approval.playbook}
      </Button>
    {/if}
    <Button variant="ghost" onclick={() => answer("deny")}>Deny</Button>
  {/snippet}
</Request>

<style>
  p {
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  bdi {
    color: var(--text);
  }
</style>
