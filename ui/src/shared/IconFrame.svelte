<!--
@component Draws Lucide's icons: vite.config.ts puts it in the place of their own frame, which spreads attributes.
For a spread, Svelte lists every property of each kind of element, and for the shapes that slows the start.
-->
<script lang="ts">
  import type { LucideIconData } from "@lucide/svelte";
  import type { ClassValue } from "svelte/elements";

  interface Props {
    icon: LucideIconData;
    size?: number;
    color?: string;
    class?: ClassValue;
    [attribute: string]: unknown;
  }

  let { icon, size = 24, color = "currentColor", class: extra, ...rest }: Props = $props();

  function assign(element: Element, attributes: object) {
    const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
    for (const [name, value] of given) element.setAttribute(name, String(value));
    return () => given.forEach(([name]) => element.removeAttribute(name));
  }

  function draw(svg: SVGSVGElement) {
    for (const [tag, attributes] of icon.node)
      assign(svg.appendChild(document.createElementNS(svg.namespaceURI, tag)), attributes);
    return () => svg.replaceChildren();
  }
</script>

<svg
  class={["lucide", `lucide-${icon.name}`, extra]}
  width={size}
  height={size}
  viewBox="0 0 24 24"
  fill="none"
  stroke={color}
  stroke-width="2"
  stroke-linecap="round"
  stroke-linejoin="round"
  aria-hidden={rest["aria-label"] ? undefined : true}
  {@attach (svg: Element) => assign(svg, rest)}
  {@attach draw}
></svg>
