/** A diagram's colours, from the design tokens. */

const SERIES = 8;
/** Mermaid's colour scales have this many steps. */
const STEPS = 12;

const token = (name: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** For the parts that Mermaid's variables do not reach. */
export const themeCss = () => `
  text.journey-section, text.task { fill: ${token("text")}; }
  .lineWrapper line { stroke: ${token("text-muted")}; }
  .grid .tick line { stroke: ${token("border-strong")}; }
  .edgeLabel rect, .edgeLabel .label rect { opacity: 1; fill: ${token("bg")}; }`;

export function themeVariables(): Record<string, unknown> {
  const all = (value: string, names: string) => names.split(" ").map((name) => [name, value]);
  const series = Array.from({ length: STEPS }, (_, step) => token(`series-${(step % SERIES) + 1}`));
  return Object.fromEntries([
    ["darkMode", document.documentElement.dataset.theme === "dark"],
    ["fontFamily", "sans-serif"],
    ["fontSize", token("text-lg")],
    ["useGradient", false],
    ["dropShadow", "none"],
    ["pieOpacity", "1"],
    [
      "xyChart",
      { backgroundColor: token("bg"), plotColorPalette: series.join(), ...axes(token("text")) },
    ],
    ...all(
      token("bg"),
      "background edgeLabelBackground pieSectionTextColor pieStrokeColor rowOdd sequenceNumberColor",
    ),
    ...all(token("bg-sunken"), "tertiaryColor clusterBkg rowEven altSectionBkgColor"),
    ...all(token("bg-selected"), "secondaryColor doneTaskBkgColor excludeBkgColor"),
    ...all(token("accent-soft"), "primaryColor activeTaskBkgColor"),
    ...all(token("accent"), "primaryBorderColor activeTaskBorderColor"),
    ...all(
      token("border-strong"),
      "secondaryBorderColor tertiaryBorderColor gridColor pieOuterStrokeColor",
    ),
    ...all(
      token("text"),
      "textColor primaryTextColor secondaryTextColor tertiaryTextColor noteTextColor",
    ),
    ...all(token("text-muted"), "lineColor"),
    ...all(token("warning-soft"), "noteBkgColor"),
    ...all(token("warning"), "noteBorderColor"),
    ...all(token("danger-soft"), "critBkgColor"),
    ...series.flatMap((colour, step) => [
      ...all(colour, `pie${step + 1} cScale${step} git${step}`),
      ...all(token("bg"), `cScaleLabel${step} gitBranchLabel${step}`),
    ]),
  ]) as Record<string, unknown>;
}

function axes(colour: string): Record<string, string> {
  const parts = ["Label", "Title", "Tick", "Line"].flatMap((part) => [
    `xAxis${part}`,
    `yAxis${part}`,
  ]);
  return Object.fromEntries(["title", ...parts].map((part) => [`${part}Color`, colour]));
}

/** Models give boxes pale fills with a white page in mind, on which the dark theme's text would vanish. */
export function keepLabelsReadable(svg: SVGSVGElement): void {
  for (const box of svg.querySelectorAll(".node, .cluster")) {
    const shape = box.querySelector("rect, polygon, circle, ellipse, path");
    const fill = shape && lightness(shape);
    if (fill === null) continue;
    for (const label of box.querySelectorAll<SVGElement>("text, tspan")) {
      if (Math.abs((lightness(label) ?? fill) - fill) < 0.4)
        label.style.setProperty("fill", fill > 0.5 ? "black" : "white", "important");
    }
  }
}

/** From 0 to 1. Null for a fill that is not one solid colour. */
function lightness(element: Element): number | null {
  const [, red, green, blue] =
    /^rgb\((\d+), (\d+), (\d+)\)$/.exec(getComputedStyle(element).fill) ?? [];
  return red ? (0.299 * Number(red) + 0.587 * Number(green) + 0.114 * Number(blue)) / 255 : null;
}
