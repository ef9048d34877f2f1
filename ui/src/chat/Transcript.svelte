<!-- @component The turns of a conversation. It follows the answer unless the user scrolls away. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { flushSync, tick, untrack } from "svelte";
  import Feedback from "./feedback/Feedback.svelte";
  import LessonOffer from "./feedback/LessonOffer.svelte";
  import WhyButton from "./why/WhyButton.svelte";
  import { Button, IconButton, plural, toasts } from "../shared";
  import CardView from "../shared/turn/CardView.svelte";
  import type { Thread } from "../shared/turn/thread.svelte";
  import TurnAnswer from "./TurnAnswer.svelte";
  import TurnInput from "./TurnInput.svelte";
  import Versions from "./Versions.svelte";

  interface Props {
    thread: Thread;
    /** A turn was replaced, and with it whatever had the focus. */
    onrerun: () => void;
  }

  let { thread, onrerun }: Props = $props();

  /** A long conversation is drawn from this many turns before its end, until the user scrolls back. */
  const PAGE = 12;
  /** How near an edge, in pixels, brings the next turn. One that is twice as far from view is put away. */
  const REACH = 1500;
  /** A little over two frames. */
  const READY_MS = 40;

  const lastPage = () => untrack(() => Math.max(0, thread.turns.length - PAGE));

  /** The turns that are drawn. Only those near the view are, so a frame's cost does not grow with scrolling. */
  let from = $state(lastPage());
  let to = $state(Infinity);
  /** Turns with a field, by index. Away from the view they are only hidden, so that what was typed stays. */
  let kept = $state.raw<number[]>([]);
  /** Made, but hidden unless they are drawn. So one frame makes a turn, and another lays it out. */
  let ready = $state.raw<number[]>([]);
  let following = $state(true);
  let scroller: HTMLElement;
  let top = 0;

  const first = $derived(Math.min(from, thread.turns.length - 1));
  const between = (start: number, end: number) =>
    thread.turns.slice(start, end).map((_, offset) => start + offset);
  const mounted = $derived(
    [...new Set([...kept, ...ready, ...between(first, to)])]
      .sort((a, b) => a - b)
      .flatMap((index) => (thread.turns[index] ? { index, turn: thread.turns[index] } : [])),
  );

  $effect(() => {
    const [start, end] = [Math.max(0, first - 1), to + 1];
    const timer = setTimeout(() => (ready = between(start, end)), READY_MS);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    if (thread.running) goToEnd();
  });

  function goToEnd() {
    draw(lastPage(), Infinity);
    follow();
  }

  function follow() {
    following = true;
    scroller.scrollTop = scroller.scrollHeight;
  }

  function onscroll() {
    if (scroller.clientHeight === 0) return;
    const below = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    const whole = to === Infinity;
    // Text that arrives also moves the end away, so only scrolling up lets go of it.
    following = (whole && below < 8) || (following && scroller.scrollTop >= top);
    if (!following && first > 0 && scroller.scrollTop < REACH) drawEarlier(1);
    else if (!whole && below < REACH) drawLater();
    top = scroller.scrollTop;
  }

  const drawn = () => [...scroller.querySelectorAll<HTMLElement>(".turns > article:not([hidden])")];

  function draw(start: number, end: number) {
    const typedIn = scroller.querySelectorAll<HTMLElement>(".turns > article:has(textarea, input)");
    kept = [...typedIn].map(({ dataset }) => Number(dataset.index));
    [from, to] = [start, end];
  }

  function isDispensable(turn: HTMLElement | undefined): boolean {
    if (!turn) return false;
    const [box, view] = [turn.getBoundingClientRect(), scroller.getBoundingClientRect()];
    return Math.max(box.top - view.bottom, view.top - box.bottom) > 2 * REACH;
  }

  function drawEarlier(count: number) {
    const turns = drawn();
    const end = isDispensable(turns.at(-1)) ? first + turns.length - 1 : to;
    redraw(turns[0], Math.max(0, first - count), end);
  }

  function drawLater() {
    const turns = drawn();
    const end = to + 1 < thread.turns.length ? to + 1 : Infinity;
    redraw(turns.at(-1), isDispensable(turns[0]) ? first + 1 : first, end);
  }

  /** Keeps `anchor` where it is on the screen. That scrolls, which may bring the next turn. */
  function redraw(anchor: HTMLElement | undefined, start: number, end: number) {
    const place = () => anchor?.getBoundingClientRect().top ?? 0;
    const before = place();
    flushSync(() => draw(start, end));
    const moved = place() - before;
    scroller.scrollTop += moved;
  }

  function keepPlace(element: HTMLElement) {
    const observer = new ResizeObserver(() =>
      following ? follow() : (scroller.scrollTop ||= top),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }

  async function rerun(kind: "regenerate" | "continue", turn: string) {
    await toasts.attempt(() => thread.run({ kind, turn }));
    onrerun();
  }

  async function correct(turn: string, playbook: string | null) {
    await thread.run({ kind: "correct", turn, playbook });
    onrerun();
  }

  /** The turn is drawn anew, so its arrows get the focus back, and stay in view. */
  async function flip(turn: string, index: number) {
    following = false;
    await toasts.attempt(() => thread.showVersion(turn));
    draw(Math.min(first, index), index + PAGE < thread.turns.length ? index + PAGE : Infinity);
    await tick();
    scroller
      .querySelector<HTMLElement>(`[data-index="${index}"] .versions button:enabled`)
      ?.focus();
    onscroll();
  }
</script>

<div class="transcript">
  <div bind:this={scroller} class="scroller" {onscroll} {@attach keepPlace}>
    <div class="turns" {@attach keepPlace}>
      {#if first > 0}
        <div class="earlier">
          <Button size="small" onclick={() => drawEarlier(PAGE)}>
            Show {plural(Math.min(first, PAGE), "earlier request")}
          </Button>
        </div>
      {/if}
      {#each mounted as entry (entry.turn.id)}
        <!-- Each change makes every entry anew. Derived, a turn that is the same is left alone. -->
        {const { turn, index } = $derived(entry)}
        {const later = $derived(thread.turns.length - index - 1)}
        {const before = $derived(thread.turns[index - 1])}
        <article data-index={index} hidden={index < first || index >= to}>
          <TurnInput {turn} {thread} {later} onresent={onrerun} />
          {#if before}<LessonOffer {turn} {before} />{/if}
          <Versions {turn} disabled={thread.answering} onshow={(id) => flip(id, index)} />
          <TurnAnswer
            {turn}
            notice={thread.notice}
            warnings={later === 0 ? thread.warnings : []}
            onregenerate={later === 0 ? () => rerun("regenerate", turn.id) : undefined}
            oncontinue={() => rerun("continue", turn.id)}
            oncorrect={(playbook) => correct(turn.id, playbook)}
          >
            {#each thread.cards.filter((card) => card.turn === turn.id) as card (card.id)}
              <CardView {card} ondecided={thread.loadCards} />
            {/each}
            {#snippet tools()}
              {#if turn.answer && turn.model !== null && !turn.run}
                <Feedback {turn} turns={thread.turns} {index} />
              {/if}
              <WhyButton {turn} {later} oncorrect={(playbook) => correct(turn.id, playbook)} />
            {/snippet}
          </TurnAnswer>
        </article>
      {/each}
    </div>
  </div>
  {#if !following}
    <div class="jump">
      <IconButton variant="secondary" icon={ArrowDown} label="Go to the end" onclick={goToEnd} />
    </div>
  {/if}
</div>

<style>
  .transcript {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .scroller {
    position: absolute;
    inset: 0;
    overflow-y: auto;
    overflow-anchor: none;
  }

  .turns,
  article {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
  }

  .turns {
    max-width: var(--column);
    margin: 0 auto;
    padding: var(--space-5);
  }

  .earlier {
    align-self: center;
  }

  .jump {
    position: absolute;
    bottom: var(--space-3);
    left: calc(50% - var(--control-height) / 2);
    animation: appear var(--quick);
  }
</style>
