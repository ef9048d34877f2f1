import { describe, expect, test } from "vitest";
import css from "./tokens.css?raw";

const [light = "", dark = ""] = css.split(':root[data-theme="dark"]');

const SURFACES = ["bg", "bg-pane", "bg-rail", "bg-raised", "bg-sunken", "bg-hover", "bg-selected"];
const TINTS = ["accent-soft", "danger-soft", "warning-soft", "success-soft"];
const TEXTS = ["text", "text-soft", "text-muted", "accent-text", "danger", "warning", "success"];
const PAIRS = [
  ...TEXTS.flatMap((text) => [...SURFACES, ...TINTS].map((ground) => [text, ground])),
  ["on-accent", "accent"],
  ["on-accent", "accent-hover"],
];

/** WCAG's relative luminance of a token. */
function luminance(theme: string, token: string): number {
  const hex = new RegExp(`--${token}: #(\\w{6});`).exec(theme)?.[1];
  if (!hex) throw new Error(`--${token} is not a plain colour`);
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, channel) => {
    const value = parseInt(hex.slice(2 * channel, 2 * channel + 2), 16) / 255;
    return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  }, 0);
}

function contrast(theme: string, pair: string[]): number {
  const levels = pair.map((token) => luminance(theme, token) + 0.05);
  return Math.max(...levels) / Math.min(...levels);
}

describe.each(Object.entries({ light, dark }))("the %s theme", (_, theme) => {
  test("has AA contrast for every text on every background", () => {
    expect(PAIRS.filter((pair) => contrast(theme, pair) < 4.5)).toEqual([]);
  });

  test("has AA contrast for a chart's marks", () => {
    const series = Array.from({ length: 8 }, (_, index) => `series-${index + 1}`);
    expect(series.filter((mark) => contrast(theme, [mark, "bg"]) < 3)).toEqual([]);
  });
});
