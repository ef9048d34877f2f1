<!-- @component The ways in to one server. -->
<script lang="ts">
  import Building from "@lucide/svelte/icons/building";
  import VenetianMask from "@lucide/svelte/icons/venetian-mask";
  import { onDestroy } from "svelte";
  import { commands, errorOf, Job, type Login, type ServerAddress, type WaysIn } from "../../api";
  import OptionRow from "../OptionRow.svelte";
  import { Button, Notice, Spinner, TextField } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";

  let { address, ways }: { address: ServerAddress; ways: WaysIn } = $props();

  let token = $state("");
  let attempt = $state.raw<{ kind: Login["kind"]; job: Job } | null>(null);
  let failure = $state<string | null>(null);
  let frame: HTMLElement;

  const inBrowser = $derived(attempt?.kind === "single-sign-on");

  export function focus(): void {
    frame.querySelector<HTMLElement>("button, input")?.focus();
  }

  onDestroy(() => void attempt?.job.cancel());

  async function logIn(login: Login) {
    const [earlier, job] = [attempt?.job, new Job()];
    attempt = { kind: login.kind, job };
    failure = null;
    try {
      await earlier?.cancel();
      await commands.logIn(address, login, job.id);
    } catch (thrown) {
      const { code, message } = errorOf(thrown);
      if (code !== "cancelled") failure = message;
    }
    if (attempt?.job === job) attempt = null;
    await sharing.load();
  }
</script>

<div bind:this={frame} class="ways">
  {#if ways.singleSignOn}
    <div>
      <OptionRow
        icon={Building}
        title="Single sign-on"
        text={inBrowser ? "Finish signing in, in your browser." : "With your work account."}
      >
        {#if inBrowser}<Spinner />{/if}
        <!-- One button, so that the focus stays on it. -->
        <Button
          variant={inBrowser ? "secondary" : "primary"}
          onclick={() => (inBrowser ? attempt?.job.cancel() : logIn({ kind: "single-sign-on" }))}
        >
          {inBrowser ? "Cancel" : "Sign in with the browser"}
        </Button>
      </OptionRow>
    </div>
  {/if}
  <form
    onsubmit={(event) => {
      event.preventDefault();
      void logIn({ kind: "token", token: token.trim() });
    }}
  >
    <TextField
      label="Token"
      type="password"
      placeholder="Paste the sign-in code from your admin"
      bind:value={token}
    />
    <Button
      type="submit"
      variant={ways.singleSignOn ? "secondary" : "primary"}
      disabled={!token.trim()}
      busy={attempt?.kind === "token"}
    >
      Sign in
    </Button>
  </form>
  {#if ways.open}
    <div>
      <OptionRow
        icon={VenetianMask}
        title="No account"
        text="Join as a guest, on this device only."
      >
        <Button busy={attempt?.kind === "anonymous"} onclick={() => logIn({ kind: "anonymous" })}>
          Join anonymously
        </Button>
      </OptionRow>
    </div>
  {/if}
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
</div>

<style>
  .ways {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
  }

  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: end;
    gap: var(--space-2);
  }
</style>
