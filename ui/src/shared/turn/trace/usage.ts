import type { Usage } from "../../../api";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function formatDuration(millis: number): string {
  if (millis < 1000) return `${millis} ms`;
  const seconds = Math.round(millis / 1000);
  if (seconds < 60) return `${Number((millis / 1000).toFixed(1))} s`;
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Cents, or more digits where cents would show a real cost as nothing. */
export function formatCost(microDollars: number): string {
  return `$${(microDollars / 1e6).toFixed(microDollars > 0 && microDollars < 10_000 ? 4 : 2)}`;
}

/** "1.2K tokens · $0.01", with a tilde if the provider gave no count. Empty if nothing was used. */
export function describeUsage(usage: Usage): string {
  const tokens = usage.inputTokens + usage.outputTokens;
  if (tokens === 0) return "";
  const count = `${usage.estimated ? "~" : ""}${compact.format(tokens)} tokens`;
  return usage.microDollars === null ? count : `${count} · ${formatCost(usage.microDollars)}`;
}

/** "1,200 tokens in (1,100 from the cache), 40 out". */
export function describeTokens(usage: Usage): string {
  const count = (tokens: number) => tokens.toLocaleString("en");
  const cached = usage.cachedTokens > 0 ? ` (${count(usage.cachedTokens)} from the cache)` : "";
  const estimated = usage.estimated ? " (estimated)" : "";
  return `${count(usage.inputTokens)} tokens in${cached}, ${count(usage.outputTokens)} out${estimated}`;
}

/** The cost is that of the turns whose price is known. */
export function totalOf(usages: readonly Usage[]): Usage {
  const sum = (part: (usage: Usage) => number | null) =>
    usages.reduce((total, usage) => total + (part(usage) ?? 0), 0);
  const priced = usages.some(({ microDollars }) => microDollars !== null);
  return {
    inputTokens: sum((usage) => usage.inputTokens),
    cachedTokens: sum((usage) => usage.cachedTokens),
    outputTokens: sum((usage) => usage.outputTokens),
    estimated: usages.some((usage) => usage.estimated),
    microDollars: priced ? sum((usage) => usage.microDollars) : null,
    millis: sum((usage) => usage.millis),
  };
}
