<!-- @component The keys of playbook.yaml that are about a run as a whole. -->
<script lang="ts">
  import type { Editable, PlanForm, Surface } from "../../api";
  import { POLICIES } from "../../shared/run/words";
  import { Section, Select, Switch, TextField, type Option } from "../../shared";
  import type { PlanFile } from "./file.svelte";
  import Problems from "./Problems.svelte";
  import Words from "./Words.svelte";

  interface Props {
    plan: PlanFile;
    form: PlanForm;
    /** Whether the field for the title takes the focus. */
    atTitle: boolean;
  }

  let { plan, form = $bindable(), atTitle }: Props = $props();

  type Where = "default" | "both" | Surface;
  const WHERE: (Option<Where> & { surfaces: Surface[] })[] = [
    {
      value: "default",
      label: "Wherever it can",
      note: "Desktop only, if a step needs a person",
      surfaces: [],
    },
    { value: "both", label: "Desktop and command line", surfaces: ["desktop", "headless"] },
    { value: "desktop", label: "Desktop only", surfaces: ["desktop"] },
    { value: "headless", label: "Command line only", surfaces: ["headless"] },
  ];
  const EDITABLE: Option<Editable>[] = [
    { value: "title", label: "Title" },
    { value: "description", label: "Description" },
    { value: "surfaces", label: "Where it works" },
    { value: "on-failure", label: "If a step fails" },
    { value: "inputs", label: "Defaults for inputs" },
  ];

  const where = $derived(form.surfaces.length > 1 ? "both" : (form.surfaces[0] ?? "default"));

  function allow(field: Editable, allowed: boolean) {
    const others = form.editable.filter((other) => other !== field);
    form.editable = allowed ? [...others, field] : others;
  }
</script>

<Section title="When it runs">
  <div class="columns">
    <TextField
      label="Title in the steps"
      placeholder="Same as at the top"
      hint="If set, it replaces the title at the top."
      bind:value={form.title}
      {@attach (field) => {
        if (atTitle) field.focus();
      }}
    />
    <Select label="If a step fails" options={POLICIES} bind:value={form.onFailure} />
    <Select
      label="Where it works"
      options={WHERE}
      bind:value={
        () => where,
        (chosen) => (form.surfaces = WHERE.find(({ value }) => value === chosen)?.surfaces ?? [])
      }
    />
  </div>
  <Problems problems={["title", "on_failure", "surfaces"].flatMap((key) => plan.problemsOf(key))} />
</Section>

<Section title="What it needs" description="A run does not start if one of these is missing.">
  <div class="columns">
    <Words label="Programs" placeholder="git" bind:words={form.programs} />
    <Words label="Environment variables" placeholder="KUBECONFIG" bind:words={form.env} />
    <Words label="Tools" placeholder="fetch_url" bind:words={form.requiredTools} />
  </div>
  <Problems problems={plan.problemsOf("requires")} />
</Section>

<Section
  title="What others may change"
  description="People who use this playbook can change these in their own settings. They can never change a step."
>
  <div class="switches">
    {#each EDITABLE as { value, label } (value)}
      <Switch
        {label}
        bind:checked={() => form.editable.includes(value), (allowed) => allow(value, allowed)}
      />
    {/each}
  </div>
</Section>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
    gap: var(--space-3);
  }

  .switches {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2) 20px;
  }
</style>
