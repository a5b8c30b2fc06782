// The simulated estimates against their exact distribution.
import { formatCount, formatNumber, formatPercent } from "../format.js";
import { card, folded, table } from "../results/parts.js";
import { colour, DOTS, numberAxis, percentAxis, plot } from "./chart.js";

const MAX_BINS_WITH_DOTS = 21;

/** @param {SimulateReply} reply */
export function histogramCard({ histogram, trials }) {
  /** @typedef {SimulateReply["histogram"][number]} Bin */
  const binWidth = histogram[0].to - histogram[0].from + 1 / trials;
  /** @param {Bin} bin */
  const binText = ({ from, to }) => [...new Set([from, to])].map((x) => formatPercent(x, binWidth)).join(" to ");
  /** @param {"count" | "expected"} height */
  const series = (height) => histogram.map((bin) => ({ x: bin.from + (binWidth - 1 / trials) / 2, y: bin[height] }));
  const few = histogram.length <= MAX_BINS_WITH_DOTS;
  const [simulated, expected] = [series("count"), series("expected")];

  const exact = few ? DOTS : { radius: 0, borderWidth: 2, borderColor: colour("contrast") };
  const bars = { categoryPercentage: 1, barPercentage: few ? 0.85 : 1, maxBarThickness: 96 };
  const datasets = [
    { ...exact, type: "line", label: "Expected", data: expected, backgroundColor: colour("contrast") },
    {
      ...bars,
      label: "Simulated",
      data: simulated,
      backgroundColor: colour("bar"),
      hoverBackgroundColor: colour("accent"),
    },
  ];
  const x = percentAxis("Estimated rate", {
    min: simulated[0].x - binWidth / 2,
    max: simulated[simulated.length - 1].x + binWidth / 2,
    offset: false,
    grid: { display: false, drawBorder: false },
    /** @param {import("chart.js").Scale} scale */
    afterBuildTicks: (scale) => (scale.ticks = scale.ticks.filter(({ value }) => value >= 0 && value <= 1)),
  });
  /** @param {{dataIndex: number}[]} items */
  const title = ([{ dataIndex }]) => binText(histogram[dataIndex]);
  const figure = plot(
    "A histogram of the estimates, with the counts that the binomial distribution expects",
    {
      type: "bar",
      data: { datasets },
      options: {
        scales: { x, y: numberAxis("Samples") },
        interaction: { mode: "index", intersect: false },
        plugins: { tooltip: { callbacks: { title } } },
      },
    },
    { bars: "Simulated", [few ? "dots" : "line"]: "Exact distribution" },
  );
  const figures = table("The histogram", histogram, {
    Estimate: binText,
    Simulated: ({ count }) => formatCount(count),
    Expected: ({ expected }) => formatNumber(expected),
  });
  return card("Where the estimates fall", figure, folded("Figures as a table", figures));
}
