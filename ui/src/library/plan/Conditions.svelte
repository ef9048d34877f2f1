<!-- @component The keys of playbook.yaml that are about a run as a whole. -->
<script lang="ts">
  import type { Editable, PlanForm, Surface } from "../../api";
  import { POLICIES } from "../../shared/run/words";
  import { Section, Select, Switch, TextField, type Option } from "../../shared";
  import type { PlanFile } from "./file.svelte";
  import Problems from "./Problems.svelte";
  import Words from "./Words.svelte";

  let { plan, form = $bindable() }: { plan: PlanFile; form: PlanForm } = $props();

  type Where = "default" | "both" | Surface;
  const WHERE: (Option<Where> & { surfaces: Surface[] })[] = [
    {
      value: "default",
      label: "Wherever it can",
      note: "The desktop alone if a step needs a person",
      surfaces: [],
    },
    { value: "both", label: "Desktop and headless", surfaces: ["desktop", "headless"] },
    { value: "desktop", label: "Desktop only", surfaces: ["desktop"] },
    { value: "headless", label: "Headless only", note: "The command line", surfaces: ["headless"] },
  ];
  const EDITABLE: Option<Editable>[] = [
    { value: "title", label: "Title" },
    { value: "description", label: "Description" },
    { value: "surfaces", label: "Surfaces" },
    { value: "on-failure", label: "Failure policy" },
    { value: "inputs", label: "Inputs' defaults" },
  ];

  const where = $derived(form.surfaces.length > 1 ? "both" : (form.surfaces[0] ?? "default"));

  function allow(field: Editable, allowed: boolean) {
    const others = form.editable.filter((other) => other !== field);
    form.editable = allowed ? [...others, field] : others;
  }
</script>

<Section title="A run">
  <div class="columns">
    <TextField label="Title" placeholder="The playbook's name" bind:value={form.title} />
    <Select label="If a step fails" options={POLICIES} bind:value={form.onFailure} />
    <Select
      label="Surfaces"
      options={WHERE}
      bind:value={
        () => where,
        (chosen) => (form.surfaces = WHERE.find(({ value }) => value === chosen)?.surfaces ?? [])
      }
    />
  </div>
  <Problems problems={["title", "on_failure", "surfaces"].flatMap((key) => plan.problemsOf(key))} />
</Section>

<Section title="Requirements" description="A run does not start while one is missing.">
  <div class="columns">
    <Words label="Programs" placeholder="git" bind:words={form.programs} />
    <Words label="Environment variables" placeholder="KUBECONFIG" bind:words={form.env} />
    <Words label="Tools" placeholder="fetch_url" bind:words={form.requiredTools} />
  </div>
  <Problems problems={plan.problemsOf("requires")} />
</Section>

<Section
  title="What others may change"
  description="An override can change these without copying the playbook. It never changes a step."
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
