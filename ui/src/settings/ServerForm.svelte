<!-- @component A model behind an address: a provider's API, or a server of the user's. -->
<script lang="ts">
  import { untrack } from "svelte";
  import {
    commands,
    errorOf,
    type KeyPlace,
    type ModelChoice,
    type ModelSettings,
    type Verdict,
  } from "../api";
  import { Button, Notice, Select, Switch, TextField } from "../shared";
  import {
    isAzure,
    OTHER,
    OTHER_RESPONSES,
    parseTokens,
    presetOf,
    sameServer,
    serverChoice,
  } from "../shared/models/choice";
  import ModelField from "../shared/models/ModelField.svelte";
  import { models } from "../shared/models/models.svelte";

  interface Props {
    settings: ModelSettings;
    /** Leaves out the settings that few people need. */
    brief?: boolean;
    onsaved?: () => void;
  }

  let { settings, brief = false, onsaved }: Props = $props();

  interface Outcome {
    tone: (typeof TONES)[Verdict];
    message: string;
  }

  const TONES = { works: "success", doubtful: "warning", fails: "danger" } as const;
  const KEPT: Record<KeyPlace, string | undefined> = {
    none: undefined,
    keyring: "Saved in the system keyring",
    memory: "Kept only until the app closes",
    environment: "Set by PLAYBOOK_API_KEY",
  };

  const saved = $derived(settings.choice?.provider === "built-in" ? null : settings.choice);
  const presets = $derived([...settings.presets, OTHER, OTHER_RESPONSES]);

  let preset = $state.raw(OTHER);
  let form = $state(serverChoice(OTHER, ""));
  let tokens = $state("");
  let key = $state("");
  let working = $state<"test" | "save" | null>(null);
  let outcome = $state.raw<(Outcome & { of: string }) | null>(null);

  const contextTokens = $derived(parseTokens(tokens));
  const choice: ModelChoice = $derived({
    ...form,
    baseUrl: form.baseUrl.trim(),
    model: form.model.trim(),
    contextTokens: contextTokens ?? null,
  });
  const typedKey = $derived(key.trim() || null);
  const isDefaultsServer = $derived(saved !== null && sameServer(saved, choice));
  const keyPlace = $derived(isDefaultsServer ? settings.key : "none");
  const hasOthersKey = $derived(settings.keyed.includes(choice.baseUrl.replace(/\/+$/, "")));
  const complete = $derived(
    choice.baseUrl !== "" && choice.model !== "" && contextTokens !== undefined,
  );
  /** An outcome is shown only for as long as the form says what it said then. */
  const contents = $derived(JSON.stringify([choice, typedKey]));

  untrack(() => choosePreset(saved ? presetOf(saved, presets) : presets[0]));

  function choosePreset(chosen = OTHER) {
    const isSaved = saved !== null && presetOf(saved, presets).label === chosen.label;
    preset = chosen;
    form = isSaved ? { ...saved } : serverChoice(chosen, "");
    tokens = form.contextTokens?.toString() ?? "";
    // A key typed for one provider must not be sent to the next.
    key = "";
  }

  async function attempt(what: "test" | "save", work: () => Promise<Outcome>) {
    working = what;
    outcome = null;
    const of = contents;
    try {
      outcome = { ...(await work()), of: what === "save" ? contents : of };
    } catch (thrown) {
      outcome = { of, tone: "danger", message: errorOf(thrown).message };
    } finally {
      working = null;
    }
  }

  async function test(): Promise<Outcome> {
    const { verdict, message } = await commands.testModel(choice, typedKey);
    return { tone: TONES[verdict], message };
  }

  async function save(): Promise<Outcome> {
    await models.save(choice, typedKey);
    key = "";
    onsaved?.();
    return { tone: "success", message: `Saved ${models.name}.` };
  }

  async function removeKey(): Promise<Outcome> {
    await models.save(saved, "");
    return { tone: "success", message: "The key was removed." };
  }
</script>

<form
  onsubmit={(event) => {
    event.preventDefault();
    void attempt("save", save);
  }}
>
  <div class="pair">
    <Select
      label="Provider"
      value={preset.label}
      options={presets.map(({ label }) => ({ value: label, label }))}
      onchange={(picked) => choosePreset(presets.find(({ label }) => label === picked))}
    />
    <TextField label="Address" placeholder="https://" bind:value={form.baseUrl} />
  </div>

  {#if isAzure(choice)}
    <p class="muted">
      Paste your resource's endpoint as the address. As the model, type the name of your deployment.
    </p>
  {/if}

  <div class="key">
    <TextField
      label="API key"
      type="password"
      placeholder={KEPT[keyPlace] ??
        (hasOthersKey
          ? "Already saved for this address"
          : preset.needsKey
            ? "Paste your key"
            : "Only if the server asks for one")}
      bind:value={key}
    />
    {#if keyPlace === "keyring" || keyPlace === "memory"}
      <Button onclick={() => attempt("save", removeKey)}>Remove key</Button>
    {/if}
  </div>
  {#if settings.keyringProblem && (preset.needsKey || typedKey || keyPlace === "memory")}
    <Notice tone="warning">
      {settings.keyringProblem} A key is held in memory only, so you will need to enter it again after
      the app closes.
    </Notice>
  {/if}

  {#key `${form.provider} ${choice.baseUrl}`}
    <ModelField bind:value={form.model} list={() => commands.listModels(choice, typedKey)} />
  {/key}

  {#if !brief}
    <div class="pair extras">
      <TextField
        label="Context size, in tokens"
        hint="How much text the model can read at once."
        inputmode="numeric"
        placeholder="Default"
        error={contextTokens === undefined ? "Type a whole number, such as 32768." : null}
        bind:value={tokens}
      />
      <Switch
        label="The model can use tools"
        hint="Switch this off if it does that poorly. It still follows playbooks, but cannot read files or run commands."
        bind:checked={form.callsTools}
      />
    </div>
  {/if}

  {#if outcome?.of === contents}<Notice tone={outcome.tone}>{outcome.message}</Notice>{/if}

  <div class="buttons">
    <Button disabled={!complete} busy={working === "test"} onclick={() => attempt("test", test)}>
      Test this model
    </Button>
    <Button type="submit" variant="primary" disabled={!complete} busy={working === "save"}>
      Use this model
    </Button>
  </div>
</form>

<style>
  form {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
    padding: var(--space-4);
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--bg);
  }

  .pair {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 4fr);
    gap: var(--space-3);
  }

  .extras {
    align-items: end;
  }

  .key {
    display: grid;
    grid-auto-flow: column;
    grid-template-columns: minmax(0, 1fr);
    align-items: end;
    gap: var(--space-2);
  }

  .buttons {
    display: flex;
    justify-content: flex-end;
    gap: var(--space-2);
  }
</style>
