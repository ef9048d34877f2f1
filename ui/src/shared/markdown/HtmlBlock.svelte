<script lang="ts">
  import { mount, unmount, untrack, type Snippet } from "svelte";
  import CodeBlock from "./CodeBlock.svelte";
  import Diagram from "./Diagram.svelte";
  import { sanitise } from "./render";
  import { typesetIn } from "./typesetter.svelte";

  interface Props {
    html: string;
    picture?: (target: string) => Promise<string | null>;
    codeAction?: Snippet<[string]>;
  }

  let { html, picture, codeAction }: Props = $props();

  // The text is parsed anew as it streams. A derived stops here when this block came out the same.
  const settled = $derived(html);

  /** Code inside a list or a quote gets the same frame as code at the top level. */
  function frame(pre: HTMLPreElement) {
    const target = document.createElement("div");
    const code = pre.textContent.replace(/\n$/, "");
    const language = /language-(\S+)/.exec(pre.firstElementChild?.className ?? "")?.[1] ?? "";
    pre.replaceWith(target);
    if (pre.matches(".diagram")) return mount(Diagram, { target, props: { source: code } });
    return mount(CodeBlock, { target, props: { code, language, action: codeAction } });
  }

  /** The picture's description stays if there is no such file. */
  async function show(place: HTMLElement) {
    const src = await picture?.(place.title).catch(() => null);
    if (src) place.replaceWith(Object.assign(new Image(), { src, alt: place.textContent }));
  }

  function fill(element: HTMLElement) {
    element.replaceChildren(sanitise(settled));
    typesetIn(element);
    untrack(() => element.querySelectorAll<HTMLElement>(".picture").forEach((it) => void show(it)));
    const framed = untrack(() => [...element.querySelectorAll("pre")].map(frame));
    return () => framed.forEach((block) => void unmount(block));
  }
</script>

<div {@attach fill}></div>
