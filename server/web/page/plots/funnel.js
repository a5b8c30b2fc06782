// A funnel plot: each group's rate against its size, between the limits that chance alone would keep it in.
import { formatCount, formatPercent, formatTick } from "../format.js";
import { colour, DOTS, numberAxis, percentAxis, plot } from "./chart.js";

/** @typedef {{name: string, trials: number, rate: number, side?: "above" | "below"}} FunnelPoint */

const STEPS = 80;
const MOST_NAMED = 8;
const LONGEST_NAME = 18;

/**
 * The rate that lies z standard errors from p on the arcsine scale, where the error is 1 / (2√n) at any p.
 * @param {number} p
 * @param {number} trials
 * @param {number} z
 */
function limit(p, trials, z) {
  const angle = Math.asin(Math.sqrt(p)) + z / (2 * Math.sqrt(trials));
  return Math.sin(Math.min(Math.max(angle, 0), Math.PI / 2)) ** 2;
}

/**
 * A plugin that writes names beside their dots, where they cover no other name.
 * @param {FunnelPoint[]} points
 * @returns {import("chart.js").Plugin}
 */
function namesBeside(points) {
  return {
    id: "names",
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      /** @type {{left: number, right: number, y: number}[]} */
      const taken = [];
      ctx.save();
      Object.assign(ctx, { font: `12px ${colour("sans")()}`, fillStyle: colour("text")(), textBaseline: "middle" });
      for (const { name, trials, rate, side } of points) {
        const text = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
        const [x, y] = [
          scales.x.getPixelForValue(trials),
          scales.y.getPixelForValue(rate) + (side === "above" ? -9 : 9),
        ];
        const { width } = ctx.measureText(text);
        const left = x + 7 + width < chartArea.right ? x + 7 : x - 7 - width;
        if (taken.some((box) => Math.abs(box.y - y) < 14 && box.left < left + width && left < box.right)) continue;
        taken.push({ left, right: left + width, y });
        ctx.fillText(text, left, y);
      }
      ctx.restore();
    },
  };
}

/**
 * Powers of ten, with their doubles and fivefolds where there is room.
 * @param {number} min
 * @param {number} max
 * @param {number} width of the plot, in pixels
 */
function logTicks(min, max, width) {
  const decade = width / Math.log10(max / min);
  const factors = decade < 240 ? [1] : decade < 800 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  const values = Array.from({ length: 17 }, (_, power) => factors.map((factor) => factor * 10 ** power)).flat();
  return values.filter((value) => value >= min && value <= max).map((value) => ({ value }));
}

/**
 * @param {FunnelPoint[]} points the clearest first
 * @param {number} centre the rate that the limits lie around
 * @param {{centre: string, above: string, below: string}} names for the legend
 */
export function funnelPlot(points, centre, names) {
  const sizes = points.map(({ trials }) => trials).sort((a, b) => a - b);
  const [min, max] = [sizes[0] / 1.3, sizes[sizes.length - 1] * 1.3];
  const grid = Array.from({ length: STEPS + 1 }, (_, step) => min * (max / min) ** (step / STEPS));
  /** @type {(z: number, style: object) => object} */
  const line = (z, style) => ({
    data: grid.map((x) => ({ x, y: limit(centre, x, z) })),
    showLine: true,
    radius: 0,
    hitRadius: 0,
    hoverRadius: 0,
    borderWidth: 0,
    ...style,
  });
  const small = points.length > 300 ? { radius: 2.5, borderWidth: 0 } : {};
  /** @type {(side: FunnelPoint["side"], tone: string, style: object) => Record<string, any>} */
  const dots = (side, tone, style) => ({
    ...DOTS,
    data: points.filter((point) => point.side === side).map((point) => ({ x: point.trials, y: point.rate, point })),
    backgroundColor: colour(tone),
    ...style,
  });
  const marker = { pointStyle: "triangle", radius: 7, hoverRadius: 7 };
  const above = dots("above", "accent", marker);
  const below = dots("below", "contrast", { ...marker, rotation: 180 });
  const datasets = [
    above,
    below,
    dots(undefined, "edge", small),
    line(0, { borderWidth: 1.5, borderColor: colour("muted") }),
    ...[2, 3].flatMap((z) => [line(z, { fill: "+1", backgroundColor: colour("band") }), line(-z, {})]),
  ];
  const x = numberAxis("Trials", {
    type: "logarithmic",
    min,
    max,
    afterBuildTicks: (/** @type {import("chart.js").Scale} */ scale) =>
      (scale.ticks = logTicks(min, max, scale.chart.width)),
  });
  x.ticks.callback = (value) => formatTick(value, value / 10);
  const highest = points.reduce((most, { rate }) => Math.max(most, rate), limit(centre, max, 4));
  const lowest = points.reduce((least, { rate }) => Math.min(least, rate), limit(centre, max, -4));
  const room = (highest - lowest) / 8;
  const tooltip = {
    filter: (/** @type {{raw: {point?: FunnelPoint}}} */ { raw }) => raw.point,
    callbacks: {
      label: (/** @type {{raw: {point: FunnelPoint}}} */ { raw: { point } }) =>
        `${point.name}: ${formatPercent(point.rate)} of ${formatCount(point.trials)}`,
    },
  };
  const y = percentAxis("Rate", { min: Math.max(0, lowest - room), max: Math.min(1, highest + room) });
  return plot(
    "Each group's rate against its trials, with the limits of chance",
    {
      type: "scatter",
      data: { datasets },
      options: { scales: { x, y }, plugins: { tooltip } },
      plugins: [namesBeside(points.filter(({ side }) => side).slice(0, MOST_NAMED))],
    },
    {
      up: above.data.length > 0 && names.above,
      down: below.data.length > 0 && names.below,
      plain: names.centre,
      band: "2 and 3 standard errors",
    },
  );
}
