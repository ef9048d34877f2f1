<script lang="ts">
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import SunMoon from "@lucide/svelte/icons/sun-moon";
  import ZoomIn from "@lucide/svelte/icons/zoom-in";
  import type { Theme } from "../api";
  import { IconButton, mac, Section, Segmented, type Option } from "../shared";
  import { appearance } from "../shared/appearance.svelte";
  import OptionRow from "./OptionRow.svelte";

  const THEMES: Option<Theme>[] = [
    { value: "system", label: "System" },
    { value: "light", label: "Light" },
    { value: "dark", label: "Dark" },
  ];
  const mod = mac ? "⌘" : "Ctrl";
</script>

<Section title="Appearance">
  <div>
    <OptionRow icon={SunMoon} title="Theme" text="System follows your desktop.">
      <Segmented
        label="Theme"
        value={appearance.theme}
        options={THEMES}
        onchange={(theme) => appearance.change({ theme })}
      />
    </OptionRow>
    <OptionRow
      icon={ZoomIn}
      title="Zoom"
      text="Or press {mod} with + or −. {mod} with 0 goes back to 100%."
    >
      <IconButton icon={Minus} label="Zoom out" onclick={() => appearance.zoomBy(-1)} />
      <output>{appearance.zoom}%</output>
      <IconButton icon={Plus} label="Zoom in" onclick={() => appearance.zoomBy(1)} />
    </OptionRow>
  </div>
</Section>

<style>
  output {
    min-width: 4ch;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
</style>
