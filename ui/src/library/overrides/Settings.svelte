<!-- @component The rows of one playbook's settings, and the user's writes to them. -->
<script lang="ts">
  import { commands, type Change, type InForce, type Overrides, type Setting } from "../../api";
  import { Select, Switch, toasts } from "../../shared";
  import SettingRow from "./SettingRow.svelte";
  import TextValue from "./TextValue.svelte";
  import { placeOf, PLACES, POLICIES } from "./words";

  interface Props {
    playbook: string;
    overrides: Overrides;
    reload: () => Promise<void>;
  }

  let { playbook, overrides, reload }: Props = $props();

  type TextSetting = Extract<Setting, { kind: "title" | "description" | "input" }>;

  const { enabled, title, description, surfaces, onFailure, inputs, openSurfaces } =
    $derived(overrides);
  const places = $derived(
    PLACES.filter((place) => place.surfaces.every((one) => openSurfaces.includes(one))),
  );
  // With one surface left there is nothing to narrow.
  const surfacesLock = $derived(
    places.length > 1
      ? null
      : "The author, the config file or your team's admin has already limited this.",
  );

  const write = (clear: Setting[], set: Change[]) =>
    commands.changeOverrides(playbook, clear, set).then(reload);
  const choose = (change: Change) => void toasts.attempt(() => write([], [change]));
  const reset = (setting: Setting) => void toasts.attempt(() => write([setting], []));

  function row(label: string, setting: Setting) {
    const key = JSON.stringify(setting);
    const ignored = overrides.ignored.filter((one) => JSON.stringify(one.setting) === key);
    return { label, ignored, onreset: () => reset(setting) };
  }

  function choosePlace(value: string) {
    const chosen = places.find((place) => place.value === value)?.surfaces;
    if (chosen?.length === openSurfaces.length) reset({ kind: "surfaces" });
    else if (chosen) choose({ kind: "surfaces", value: chosen });
  }
</script>

{#snippet textRow(label: string, setting: TextSetting, field: InForce<string | null>)}
  <SettingRow {...row(label, setting)} {field} text={field.value}>
    <TextValue
      label="{label} for you"
      value={field.value}
      onstore={(value) =>
        value.trim() ? write([], [{ ...setting, value }]) : write([setting], [])}
    />
  </SettingRow>
{/snippet}

<ul aria-label="Settings in use">
  <SettingRow {...row("On or off", { kind: "enabled" })} field={enabled} text="Off">
    <Switch
      label={enabled.value ? "On" : "Off"}
      bind:checked={() => enabled.value, (value) => choose({ kind: "enabled", value })}
    />
  </SettingRow>
  <SettingRow
    {...row("Where it works", { kind: "surfaces" })}
    field={{ ...surfaces, locked: surfacesLock }}
    text={placeOf(surfaces.value).label}
  >
    <Select
      label="Where it works for you"
      hideLabel
      options={places}
      bind:value={() => placeOf(surfaces.value).value, choosePlace}
    />
  </SettingRow>
  {@render textRow("Title", { kind: "title" }, title)}
  {@render textRow("Description", { kind: "description" }, description)}
  <SettingRow
    {...row("If a step fails", { kind: "on-failure" })}
    field={onFailure}
    text={POLICIES.find(({ value }) => value === onFailure.value)?.label ?? null}
  >
    <Select
      label="If a step fails"
      hideLabel
      options={POLICIES}
      bind:value={() => onFailure.value, (value) => choose({ kind: "on-failure", value })}
    />
  </SettingRow>
  {#each inputs as { name, default: field } (name)}
    {@render textRow(`Default for ${name}`, { kind: "input", name }, field)}
  {/each}
</ul>

<style>
  ul {
    padding: 0;
    list-style: none;
  }
</style>
