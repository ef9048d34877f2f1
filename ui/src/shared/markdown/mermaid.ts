/**
 * Draws Mermaid diagrams. Mermaid lays one out in a hidden frame, so that its styles never touch the
 * page. The page gets a picture, in which nothing can run, load or be clicked.
 */
// The single-file build is copied as it is. Bundling the full one would be most of the page's build.
import script from "@mermaid-js/tiny/dist/mermaid.tiny.js?url";
import createPurifier from "dompurify";
import { Queue } from "../index";
import { checkSize, MOST_ARROWS } from "./diagram-limits";
import { keepLabelsReadable, themeCss, themeVariables } from "./diagram-look";

export interface Drawing {
  url: string;
  width: number;
  /** What a screen reader says: the diagram's words. */
  words: string;
}

/** That build has no types. */
interface Mermaid {
  initialize(settings: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
  mermaidAPI: { defaultConfig: object };
}

const purifier = createPurifier();
const queue = new Queue();
let loading: Promise<{ mermaid: Mermaid; frame: Document }> | undefined;

function load(): NonNullable<typeof loading> {
  const holder = document.body.appendChild(document.createElement("iframe"));
  holder.style.cssText = "position: fixed; top: 0; left: 0; width: 720px; visibility: hidden";
  const inside = holder.contentWindow as Window & { mermaid: Mermaid };
  const frame = inside.document;
  return new Promise((loaded, failed) => {
    const element = frame.createElement("script");
    element.src = new URL(script, location.href).href;
    element.onload = () => loaded({ mermaid: inside.mermaid, frame });
    element.onerror = () =>
      failed(new Error("The part of Playbooks that draws diagrams did not load."));
    frame.head.append(element);
  });
}

function settings(mermaid: Mermaid) {
  const ours = {
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    htmlLabels: false,
    maxEdges: MOST_ARROWS,
    theme: "base",
    themeCSS: themeCss(),
    themeVariables: themeVariables(),
    // A picture cannot use the page's own fonts.
    fontFamily: "sans-serif",
    altFontFamily: "sans-serif",
    journey: { textPlacement: "tspan" },
    flowchart: { nodeSpacing: 36, rankSpacing: 36, padding: 10 },
  };
  // A diagram may change no setting.
  return { ...ours, secure: Object.keys({ ...mermaid.mermaidAPI.defaultConfig, ...ours }) };
}

/** Draws in the page's present colours. Rejects with the cause if the source is no valid diagram. */
export function draw(source: string): Promise<Drawing> {
  return queue.run(async () => {
    checkSize(source);
    const { mermaid, frame } = await (loading ??= load());
    mermaid.initialize(settings(mermaid));
    try {
      const { svg } = await mermaid.render("diagram", source);
      frame.body.replaceChildren(
        purifier.sanitize(svg, {
          USE_PROFILES: { svg: true, svgFilters: true },
          ADD_ATTR: ["dominant-baseline"],
          FORBID_TAGS: ["image"],
          FORBID_ATTR: ["href", "xlink:href"],
          RETURN_DOM_FRAGMENT: true,
        }) ?? "",
      );
      return pictureOf(frame);
    } finally {
      frame.body.replaceChildren();
    }
  });
}

function pictureOf(frame: Document): Drawing {
  const svg = frame.querySelector("svg");
  const box = svg?.viewBox.baseVal;
  if (!svg || !box?.width || !box.height) throw new Error("There is nothing in it to draw.");
  keepLabelsReadable(svg);
  svg.removeAttribute("style");
  svg.setAttribute("width", `${box.width}`);
  svg.setAttribute("height", `${box.height}`);
  const labels = [...svg.querySelectorAll("title, desc, text")].map((label) =>
    label.textContent.trim(),
  );
  return {
    url: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`,
    width: box.width,
    words: [...new Set(labels)].filter(Boolean).join(", "),
  };
}
