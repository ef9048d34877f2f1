/** The only file that knows Chart.js, of which it takes just these parts. */
import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart as Plot,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PieController,
  PointElement,
  Tooltip,
  type ChartConfiguration,
} from "chart.js";
import type { Chart } from "../../api";
import { ellipsize } from "../format";
import { formatNumber, liesDown, slices } from "./shape";

Plot.register(BarController, LineController, PieController, CategoryScale, LinearScale);
Plot.register(ArcElement, BarElement, LineElement, PointElement, Legend, Tooltip);

const LABEL_CHARS = 32;
/** Beyond this, a line's points would hide it. */
const MOST_POINTS = 40;

type Token = (name: string) => string;

/** Returns what clears it away. */
export function draw(canvas: HTMLCanvasElement, chart: Chart): () => void {
  const style = getComputedStyle(canvas);
  const token: Token = (name) => style.getPropertyValue(`--${name}`).trim();
  Plot.defaults.font.family = token("font");
  Plot.defaults.color = token("text-muted");
  const plot =
    chart.kind === "pie"
      ? new Plot(canvas, pie(chart, token))
      : new Plot(canvas, onAxes(chart.kind, chart, token));
  return () => plot.destroy();
}

function common(token: Token, legend: { display: boolean; position: "bottom" | "right" }) {
  const swatch = { usePointStyle: true, boxWidth: 8, boxHeight: 8 };
  const tooltip = {
    ...swatch,
    backgroundColor: token("text"),
    titleColor: token("bg"),
    bodyColor: token("bg"),
    boxPadding: 4,
    padding: 8,
  };
  return {
    animation: false as const,
    locale: "en",
    maintainAspectRatio: false,
    plugins: { legend: { ...legend, labels: { ...swatch, color: token("text-soft") } }, tooltip },
  };
}

function pie(chart: Chart, token: Token): ChartConfiguration<"pie"> {
  const drawn = slices(chart);
  const total = drawn.reduce((sum, { value }) => sum + value, 0);
  const share = (value: number) => formatNumber(Number(((100 * value) / total).toPrecision(2)));
  const dataset = {
    label: chart.series[0]?.name,
    data: drawn.map(({ value }) => value),
    backgroundColor: drawn.map((_, index) => token(`series-${index + 1}`)),
    borderColor: token("bg"),
  };
  const labels = drawn.map(
    ({ label, value }) => `${ellipsize(label, LABEL_CHARS)}  ${share(value)}%`,
  );
  return {
    type: "pie",
    data: { labels, datasets: [dataset] },
    options: common(token, { display: true, position: "right" }),
  };
}

function onAxes(
  type: "bar" | "line",
  chart: Chart,
  token: Token,
): ChartConfiguration<"bar" | "line"> {
  const { labels, series } = chart;
  const lying = liesDown(chart);
  const datasets = series.map(({ name, values }, index) => ({
    label: name,
    data: [...values],
    backgroundColor: token(`series-${index + 1}`),
    borderColor: token(`series-${index + 1}`),
  }));
  const labelAxis = {
    grid: { display: false },
    border: { color: token("border-strong") },
    ticks: {
      autoSkip: !lying,
      autoSkipPadding: 8,
      callback: (row: string | number) => ellipsize(labels[Number(row)] ?? "", LABEL_CHARS),
    },
  };
  const whole = series.every(({ values }) => values.every((value) => Number.isInteger(value ?? 0)));
  const valueAxis = {
    grid: { color: token("border"), drawTicks: false },
    border: { display: false },
    title: { display: series.length === 1, text: series[0]?.name },
    ticks: { maxTicksLimit: 6, padding: 6, precision: whole ? 0 : undefined },
  };
  return {
    type,
    data: { labels: [...labels], datasets },
    options: {
      ...common(token, { display: series.length > 1, position: "bottom" }),
      indexAxis: lying ? "y" : "x",
      interaction: { mode: "index", intersect: false, axis: lying ? "y" : "x" },
      scales: lying ? { y: labelAxis, x: valueAxis } : { x: labelAxis, y: valueAxis },
      datasets: {
        bar: { borderRadius: 3, maxBarThickness: 44 },
        line: { borderWidth: 2, pointRadius: labels.length > MOST_POINTS ? 0 : 2.5 },
      },
    },
  };
}
