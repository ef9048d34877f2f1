<!-- @component The state of a run, a step or a check, as an icon. -->
<script lang="ts">
  import type { State } from "./words";

  interface Props {
    state: State;
    size?: number;
    /** Leaves it unsaid, where the label stands beside it. */
    silent?: boolean;
  }

  let { state, size = 16, silent = false }: Props = $props();

  const COLOURS = {
    neutral: "--text-muted",
    accent: "--accent-text",
    success: "--success",
    warning: "--warning",
    danger: "--danger",
  };
</script>

<state.icon
  {size}
  color="var({COLOURS[state.tone]})"
  {...silent ? {} : { role: "img", "aria-label": state.label }}
/>
