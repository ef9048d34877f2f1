<script lang="ts">
  import { mount, unmount, untrack } from "svelte";
  import CodeBlock from "./CodeBlock.svelte";
  import Diagram from "./Diagram.svelte";
  import { sanitise } from "./render";
  import { typesetIn } from "./typesetter.svelte";

  let { html }: { html: string } = $props();

  // The text is parsed anew as it streams. A derived stops here when this block came out the same.
  const settled = $derived(html);

  /** Code inside a list or a quote gets the same frame as code at the top level. */
  function frame(pre: HTMLPreElement) {
    const target = document.createElement("div");
    const code = pre.textContent.replace(/\n$/, "");
    const language = /language-(\S+)/.exec(pre.firstElementChild?.className ?? "")?.[1] ?? "";
    pre.replaceWith(target);
    if (pre.matches(".diagram")) return mount(Diagram, { target, props: { source: code } });
    return mount(CodeBlock, { target, props: { code, language } });
  }

  function fill(element: HTMLElement) {
    element.replaceChildren(sanitise(settled));
    typesetIn(element);
    const framed = untrack(() => [...element.querySelectorAll("pre")].map(frame));
    return () => framed.forEach((block) => void unmount(block));
  }
</script>

<div {@attach fill}></div>
