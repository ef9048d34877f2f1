<script lang="ts">
  import LogIn from "@lucide/svelte/icons/log-in";
  import LogOut from "@lucide/svelte/icons/log-out";
  import Plug from "@lucide/svelte/icons/plug";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash from "@lucide/svelte/icons/trash";
  import { onDestroy } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import { commands, errorOf, Job, type McpServer } from "../../api";
  import Disclosure from "../../shared/Disclosure.svelte";
  import {
    Badge,
    Button,
    EffectBadge,
    inSettings,
    Menu,
    Notice,
    plural,
    Row,
    Rows,
    Section,
    Switch,
    toasts,
    watch,
    type Tone,
  } from "../../shared";
  import FoundMcpServers from "./FoundMcpServers.svelte";
  import McpDialog from "./McpDialog.svelte";

  const STATES: Record<McpServer["state"], { label: string; tone: Tone }> = {
    off: { label: "Off", tone: "neutral" },
    starting: { label: "Starting", tone: "accent" },
    ready: { label: "Ready", tone: "success" },
    failed: { label: "Failed", tone: "danger" },
  };

  const servers = watch(inSettings, () => commands.listMcpServers(), { topics: ["settings"] });
  const switching = new SvelteSet<string>();
  let adding = $state(false);
  /** The latest sign-in: its job while the browser is open, and then why it failed. */
  let signingIn = $state.raw<{ name: string; job?: Job; failure?: string } | null>(null);

  onDestroy(() => void signingIn?.job?.cancel());

  // A server's state lives in this process, so no write to the library announces it.
  $effect(() => {
    if (!servers.value?.some(({ state }) => state === "starting")) return;
    const timer = setTimeout(() => void servers.load(), 500);
    return () => clearTimeout(timer);
  });

  async function turn(name: string, on: boolean) {
    if (on) switching.add(name);
    await toasts.attempt(() => commands.setMcpServerEnabled(name, on));
    await servers.load();
    switching.delete(name);
  }

  async function signIn(name: string) {
    const [earlier, job] = [signingIn?.job, new Job()];
    let failure: string | undefined;
    signingIn = { name, job };
    try {
      await earlier?.cancel();
      await commands.signInToMcpServer(name, job.id);
    } catch (thrown) {
      const { code, message } = errorOf(thrown);
      if (code !== "cancelled") failure = message;
    }
    await servers.load();
    if (signingIn.job === job) signingIn = failure ? { name, failure } : null;
  }

  function statusOf(server: McpServer): { label: string; tone: Tone } {
    if (switching.has(server.name)) return STATES.starting;
    return server.signIn === "needed"
      ? { label: "Signed out", tone: "warning" }
      : STATES[server.state];
  }

  function menuOf({ name, signIn: state }: McpServer) {
    const signOut = () => toasts.attempt(() => commands.signOutOfMcpServer(name));
    return [
      ...(state === "possible"
        ? [{ label: "Sign in", icon: LogIn, onselect: () => signIn(name) }]
        : []),
      ...(state === "done" ? [{ label: "Sign out", icon: LogOut, onselect: signOut }] : []),
      { label: "Remove", icon: Trash, danger: true, onselect: () => remove(name) },
    ];
  }

  const remove = (name: string) => toasts.attempt(() => commands.removeMcpServer(name));
</script>

<Section
  title="MCP servers"
  description="An MCP server connects the agent to another app, such as your help desk or calendar. It is off until you switch it on, and the agent asks you before using it."
>
  {#if servers.failure}<Notice tone="danger">{servers.failure.message}</Notice>{/if}
  <Rows>
    {#each servers.value ?? [] as server (server.name)}
      {const { name, tools } = $derived(server)}
      {const status = $derived(statusOf(server))}
      {const attempt = $derived(signingIn?.name === name ? signingIn : null)}
      <Row icon={Plug} active={server.state === "ready"} title={name} note={server.target}>
        {#snippet actions()}
          <Badge tone={status.tone}>{status.label}</Badge>
          <Switch
            hideLabel
            label="Use {name}"
            checked={server.enabled}
            onchange={(on) => turn(name, on)}
          />
          <Menu size="small" label="Actions for {name}" items={menuOf(server)} />
        {/snippet}
        {#if attempt || server.signIn === "needed"}
          <Notice tone={attempt?.failure ? "danger" : "accent"}>
            {attempt?.job
              ? "Finish signing in, in your browser."
              : (attempt?.failure ?? server.problem)}
            {#snippet actions()}
              <!-- One button, so that the focus stays on it. -->
              <Button
                size="small"
                onclick={() => (attempt?.job ? attempt.job.cancel() : signIn(name))}
              >
                {attempt?.job ? "Cancel" : "Sign in"}
              </Button>
            {/snippet}
          </Notice>
        {:else if server.problem}
          <Notice tone="danger">
            {server.problem}
            {#snippet actions()}
              <Button size="small" onclick={() => turn(name, true)}>Try again</Button>
            {/snippet}
          </Notice>
        {/if}
        {#if server.note}<Notice tone="warning">{server.note}</Notice>{/if}
        {#if tools.length > 0}
          <Disclosure>
            {#snippet line()}{plural(tools.length, "tool")}{/snippet}
            {#each tools as tool (tool.name)}
              <p class="tool">
                <code>{tool.name}</code>
                <span class="truncate muted" title={tool.description}>{tool.description}</span>
                <EffectBadge effect={tool.effect} />
              </p>
            {/each}
          </Disclosure>
        {/if}
      </Row>
    {/each}
  </Rows>
  <FoundMcpServers />
  <div><Button icon={Plus} onclick={() => (adding = true)}>Add a server…</Button></div>
</Section>

{#if adding}<McpDialog onclose={() => (adding = false)} />{/if}

<style>
  .tool {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--space-2);
    min-height: 26px;
    font-size: var(--text-sm);
  }
</style>
