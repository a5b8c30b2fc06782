// A funnel plot: each group's rate against its size, between the limits that chance alone would keep it in.
import { formatCount, formatPercent, formatTick } from "../format.js";
import { colour, DOTS, numberAxis, percentAxis, plot } from "./chart.js";

/** @typedef {{name: string, trials: number, rate: number, side?: "above" | "below"}} FunnelPoint */

const STEPS = 80;
const MOST_NAMED = 8;
const LONGEST_NAME = 18;

/**
 * The rate that lies z standard errors from p: the farther of p + z √(p (1 - p) / n) and the same on the arcsine scale,
 * where the error is 1 / (2√n). With few events, each alone is passed too often on one side.
 * @param {number} p
 * @param {number} trials
 * @param {number} z
 */
function limit(p, trials, z) {
  const angle = Math.asin(Math.sqrt(p)) + z / (2 * Math.sqrt(trials));
  const byArcsine = Math.sin(clamp(angle, 0, Math.PI / 2)) ** 2;
  const byNormal = clamp(p + z * Math.sqrt((p * (1 - p)) / trials), 0, 1);
  return (z > 0 ? Math.max : Math.min)(byArcsine, byNormal);
}

/** @type {(value: number, min: number, max: number) => number} */
const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

/**
 * The rates that the axis spans. A tiny group at 1 of 3 would flatten all the others, so the smaller half of the groups
 * may lie outside it, unless they stand out.
 * @param {FunnelPoint[]} points
 * @param {number} centre
 * @param {number[]} sizes in order
 */
function rateRange(points, centre, sizes) {
  const median = sizes[Math.floor(sizes.length / 2)];
  const [floor, ceiling] = [-6, 6].map((z) => limit(centre, median, z));
  const rates = points
    .filter(({ side, trials, rate }) => side || trials >= median || (rate >= floor && rate <= ceiling))
    .map(({ rate }) => rate);
  const lowest = rates.reduce((a, b) => Math.min(a, b), limit(centre, sizes[sizes.length - 1], -4));
  const highest = rates.reduce((a, b) => Math.max(a, b), limit(centre, sizes[sizes.length - 1], 4));
  const room = (highest - lowest) / 8;
  return { min: Math.max(0, lowest - room), max: Math.min(1, highest + room) };
}

/**
 * A plugin that writes names beside their marks, at the first place where they cover no other name or mark.
 * @param {FunnelPoint[]} points
 * @returns {import("chart.js").Plugin}
 */
function namesBeside(points) {
  return {
    id: "names",
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      const marks = points.map(({ name, trials, rate, side }) => ({
        text: name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name,
        x: scales.x.getPixelForValue(trials),
        y: scales.y.getPixelForValue(rate),
        outward: side === "above" ? -9 : 9,
      }));
      const taken = marks.map(({ x, y }) => ({ left: x - 6, right: x + 6, y }));
      /** @param {(typeof taken)[number]} box */
      const isFree = ({ left, right, y }) =>
        left > chartArea.left &&
        right < chartArea.right &&
        y > 6 &&
        !taken.some((other) => Math.abs(other.y - y) < 13 && other.left < right && left < other.right);
      ctx.save();
      Object.assign(ctx, { font: `12px ${colour("sans")()}`, fillStyle: colour("text")(), textBaseline: "middle" });
      for (const { text, x, y, outward } of marks) {
        const { width } = ctx.measureText(text);
        const centred = clamp(x - width / 2, chartArea.left + 1, chartArea.right - width - 1);
        const places = [outward, -outward].flatMap((shift) => [
          [x + 7, shift],
          [x - 7 - width, shift],
          [centred, 2 * shift],
        ]);
        const box = places.map(([left, shift]) => ({ left, right: left + width, y: y + shift })).find(isFree);
        if (!box) continue;
        taken.push(box);
        ctx.fillText(text, box.left, box.y);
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
 * @param {{above: string, below: string}} names for the legend
 * @returns the figure, and how many groups lie off its scale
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
  const range = rateRange(points, centre, sizes);
  const heightOf = (/** @type {FunnelPoint} */ { rate }) => clamp(rate, range.min, range.max);
  const offScale = points.filter((point) => heightOf(point) !== point.rate);
  const small = points.length > 300 ? { radius: 2.5, borderWidth: 0 } : {};
  const on = (/** @type {FunnelPoint["side"]} */ side) =>
    points.filter((point) => point.side === side && heightOf(point) === point.rate);
  /** @type {(some: FunnelPoint[], tone: string, style: object) => Record<string, any>} */
  const dots = (some, tone, style) => ({
    ...DOTS,
    data: some.map((point) => ({ x: point.trials, y: heightOf(point), point })),
    backgroundColor: colour(tone),
    ...style,
  });
  const marker = { pointStyle: "triangle", radius: 7, hoverRadius: 7 };
  const above = dots(on("above"), "accent", marker);
  const below = dots(on("below"), "contrast", { ...marker, rotation: 180 });
  const datasets = [
    above,
    below,
    dots(on(undefined), "edge", small),
    dots(offScale, "edge", { pointStyle: "crossRot", borderWidth: 1.5, borderColor: colour("edge") }),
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
  const tooltip = {
    filter: (/** @type {{raw: {point?: FunnelPoint}}} */ { raw }) => raw.point,
    callbacks: {
      label: (/** @type {{raw: {point: FunnelPoint}}} */ { raw: { point } }) =>
        `${point.name}: ${formatPercent(point.rate)} of ${formatCount(point.trials)}`,
    },
  };
  const y = percentAxis("Rate", range);
  const figure = plot(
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
      plain: "The overall rate",
      band: "2 and 3 standard errors",
    },
  );
  return { figure, offScale: offScale.length };
}
