<!-- @component A button that shows a shortcut and, once pressed, takes the next one typed. -->
<script lang="ts">
  import { Button, Kbd } from "../shared";
  import { acceleratorOf, toShortcut } from "./accelerator";

  interface Props {
    accelerator: string;
    onrecord: (accelerator: string) => void;
    /** The keys went to whoever holds them already, so this window never learnt which they were. */
    ontaken: () => void;
  }

  let { accelerator, onrecord, ontaken }: Props = $props();
  const id = $props.id();

  let recording = $state(false);
  let modifierHeld = false;

  function onkeydown(event: KeyboardEvent) {
    const plain = !event.ctrlKey && !event.altKey && !event.metaKey;
    if (!recording || (plain && event.key === "Tab")) return;
    event.preventDefault();
    event.stopPropagation();
    const pressed = acceleratorOf(event);
    modifierHeld = pressed === null;
    if (pressed === null) return;
    recording = false;
    if (pressed !== "Escape") onrecord(pressed);
  }

  /** A key that is held elsewhere takes the keyboard from this window while it is down. */
  function onWindowBlur() {
    if (modifierHeld) ontaken();
    modifierHeld = false;
  }

  function onclick(event: MouseEvent & { currentTarget: HTMLElement }) {
    // Safari gives a button no focus on a click.
    event.currentTarget.focus();
    recording = !recording;
  }
</script>

<svelte:window onblur={onWindowBlur} onkeyup={() => (modifierHeld = false)} />

<span {id} hidden={recording}><Kbd shortcut={toShortcut(accelerator)} /></span>
<Button aria-describedby={id} {onclick} {onkeydown} onblur={() => (recording = false)}>
  {recording ? "Press the new shortcut" : "Change"}
</Button>

<style>
  span {
    display: flex;
  }
</style>
