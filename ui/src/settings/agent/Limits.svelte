<script lang="ts">
  import { commands, errorOf } from "../../api";
  import { formatCost } from "../../shared/turn/trace/usage";
  import {
    Button,
    inSettings,
    Notice,
    plural,
    Section,
    TextField,
    toasts,
    watch,
  } from "../../shared";
  import { formOf, LABELS, limitsOf, type LimitsForm } from "./limits";

  const saved = watch(inSettings, () => commands.limits(), { topics: ["settings"] });
  const spent = watch(inSettings, () => commands.spentToday(), { topics: ["conversations"] });
  const prices = watch(inSettings, () => commands.priceList(), { topics: ["settings"] });
  let updating = $state(false);
  let changes = $state<Partial<LimitsForm>>({});
  let refusal = $state<string | null>(null);

  const form = $derived(saved.value && { ...formOf(saved.value), ...changes });
  const failure = $derived(refusal ?? saved.failure?.message ?? spent.failure?.message);

  async function updatePrices() {
    updating = true;
    const list = await toasts.attempt(() => commands.refreshPrices());
    if (list) toasts.show(`Updated the prices of ${plural(list.models, "model")}`);
    updating = false;
  }

  async function save(event: SubmitEvent) {
    event.preventDefault();
    if (!form) return;
    try {
      await commands.saveLimits(limitsOf(form));
      await saved.load();
      changes = {};
      refusal = null;
      toasts.show("Limits saved");
    } catch (thrown) {
      refusal = errorOf(thrown).message;
    }
  }
</script>

{#snippet fields(shown: LimitsForm, keys: (keyof LimitsForm)[])}
  <div class="fields">
    {#each keys as key (key)}
      <TextField
        label={LABELS[key]}
        inputmode="decimal"
        bind:value={() => shown[key], (text) => (changes[key] = text)}
      />
    {/each}
  </div>
{/snippet}

<Section
  title="Limits"
  description="When a reply reaches a limit, it stops and asks whether to go on. The dollar limits apply if the model's price is known. Otherwise the token limits do: a token is about three quarters of a word."
>
  {#if form}
    <form onsubmit={save}>
      {@render fields(form, ["toolCalls", "seconds", "outputChars"])}
      {@render fields(form, ["turnCents", "dayCents"])}
      {@render fields(form, ["turnTokens", "dayTokens"])}
      {@render fields(form, ["input", "output"])}
      <div class="foot">
        <Button type="submit" disabled={Object.keys(changes).length === 0}>Save limits</Button>
        <span class="muted">
          Spent today: {formatCost(spent.value?.microDollars ?? 0)}
          {#if spent.value?.tokens}and {plural(spent.value.tokens, "token")} with no known price{/if}
        </span>
      </div>
    </form>
  {/if}
  {#if prices.value}
    <div class="foot">
      <Button busy={updating} onclick={updatePrices}>Update prices</Button>
      <span class="muted">
        Model prices are from a public list (LiteLLM), as of {prices.value.date}.
      </span>
    </div>
  {/if}
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
</Section>

<style>
  form,
  .fields {
    display: grid;
    gap: var(--space-3);
  }

  .fields {
    grid-template-columns: repeat(3, minmax(0, 1fr));
  }

  .foot {
    display: flex;
    align-items: center;
    gap: var(--space-3);
  }
</style>
