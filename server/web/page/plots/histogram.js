// The simulated estimates against their exact distribution.
import { formatCount, formatNumber, formatResolved } from "../format.js";
import { card, figuresAsText, table } from "../results.js";
import { colour, numberAxis, plot } from "./chart.js";

const MAX_BINS_WITH_DOTS = 40;

/** @param {SimulateReply} reply */
export function histogramCard({ histogram, trials }) {
  /** @typedef {SimulateReply["histogram"][number]} Bin */
  const binWidth = histogram[0].to - histogram[0].from + 1 / trials;
  /** @param {Bin} bin */
  const binText = ({ from, to }) => [...new Set([from, to])].map((x) => formatResolved(x, binWidth)).join(" to ");
  /** @param {"count" | "expected"} height */
  const series = (height) => histogram.map((bin) => ({ x: bin.from + (binWidth - 1 / trials) / 2, y: bin[height] }));
  const dots = histogram.length <= MAX_BINS_WITH_DOTS;

  const datasets = [
    {
      type: "line", label: "Expected", data: series("expected"), showLine: !dots, radius: dots ? 4.5 : 0, clip: 8,
      borderWidth: dots ? 1 : 2, backgroundColor: colour("contrast"), borderColor: colour(dots ? "surface" : "contrast"),
    },
    {
      label: "Simulated", data: series("count"), categoryPercentage: 1, barPercentage: dots ? 0.85 : 1,
      maxBarThickness: 96, backgroundColor: colour("bar"), hoverBackgroundColor: colour("accent"),
    },
  ];
  const x = numberAxis("Estimate p̂", { offset: true, bounds: "data", grid: { display: false, drawBorder: false } });
  /** @param {{dataIndex: number}[]} items */
  const title = ([{ dataIndex }]) => `p̂ = ${binText(histogram[dataIndex])}`;
  const figure = plot(
    "A histogram of the estimates, with the counts that the binomial distribution expects",
    {
      type: "bar",
      data: { datasets },
      options: {
        scales: { x, y: numberAxis("Replicates") },
        interaction: { mode: "index", intersect: false },
        plugins: { tooltip: { callbacks: { title } } },
      },
    },
    { bars: "Simulated", dots: "Exact distribution" },
  );
  const figures = table("The histogram", histogram, {
    Estimate: binText,
    Simulated: ({ count }) => formatCount(count),
    Expected: ({ expected }) => formatNumber(expected),
  });
  return card("Where the estimates fall", figure, figuresAsText(figures));
}
