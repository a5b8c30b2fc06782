// Plots over time: a rate with its segments, and a difference so far.
import { element } from "../dom.js";
import { formatChange, formatCount, formatPercent, formatPValue, formatWithRange } from "../format.js";
import { placeOf } from "../periods.js";
import { folded, table } from "../results/parts.js";
import { colour, DOTS, numberAxis, percentAxis, plot, rule } from "./chart.js";

/** @import { Calendar, Start } from "../periods.js" */

const MOST_TICKS = 7;
const MOST_LARGE_DOTS = 120;
const LINE = { showLine: true, radius: 0, hitRadius: 0, hoverRadius: 0 };

/**
 * An axis whose ticks are the starts of periods. Half a period is left free at each end.
 * @param {{start: Start}[]} periods
 * @param {Calendar} calendar
 */
function timeAxis(periods, calendar) {
  const starts = new Map(periods.map(({ start }) => [placeOf(start), start]));
  const places = [...starts.keys()];
  const gap = places.slice(1).reduce((least, place, index) => Math.min(least, place - places[index]), Infinity);
  const half = Number.isFinite(gap) ? gap / 2 : 1;
  const [min, max] = [places[0] - half, places[places.length - 1] + half];
  /** @param {import("chart.js").Scale} scale */
  function afterBuildTicks(scale) {
    const spacing = (max - min) / Math.min(MOST_TICKS, Math.max(2, scale.chart.width / 120));
    scale.ticks = [];
    for (const value of places)
      if (value - (scale.ticks.at(-1)?.value ?? -Infinity) >= spacing) scale.ticks.push({ value });
  }
  const axis = numberAxis("", { min, max, afterBuildTicks, title: { display: false } });
  axis.ticks.callback = (value) => calendar.tick(starts.get(value) ?? value);
  return { axis, half };
}

/**
 * The data sets that shade between bounds.
 * @param {({x: number} & Bounds)[]} points
 */
function band(points) {
  const edge = (/** @type {keyof Bounds} */ bound) => points.map((point) => ({ x: point.x, y: point[bound] }));
  return [
    { ...LINE, borderWidth: 0, data: edge("upper"), fill: "+1", backgroundColor: colour("band") },
    { ...LINE, borderWidth: 0, data: edge("lower") },
  ];
}

/**
 * @param {object} scales
 * @param {(index: number) => string} describe a period, which the first data set holds
 */
function optionsOf(scales, describe) {
  const tooltip = {
    filter: (/** @type {{datasetIndex: number}} */ item) => item.datasetIndex === 0,
    callbacks: { label: (/** @type {{dataIndex: number}} */ item) => describe(item.dataIndex) },
  };
  return { scales, interaction: { mode: "nearest", axis: "x", intersect: false }, plugins: { tooltip } };
}

/** @param {Period | Segment} each */
function rateText(each) {
  return formatWithRange({ ...each, estimate: each.p_hat }, formatPercent);
}

/**
 * @param {Period[]} periods
 * @param {Segment[]} segments
 * @param {Calendar} calendar
 * @param {number} [top] a rate that the axis must reach
 */
export function ratePlot(periods, segments, calendar, top = 0) {
  const { axis, half } = timeAxis(periods, calendar);
  const ends = segments.flatMap((segment) => [
    { ...segment, x: placeOf(segment.start) - half },
    { ...segment, x: placeOf(segment.end) + half },
  ]);
  const size = periods.length > MOST_LARGE_DOTS ? { radius: 1.75, borderWidth: 0 } : { radius: 3.5 };
  const dots = periods.map(({ start, p_hat }) => ({ x: placeOf(start), y: p_hat }));
  const steps = ends.map(({ x, p_hat }) => ({ x, y: p_hat }));
  const datasets = [
    { ...DOTS, ...size, data: dots, backgroundColor: colour("edge"), order: 1 },
    { ...LINE, borderWidth: 2.5, borderColor: colour("accent"), data: steps },
    ...band(ends).map((edge) => ({ ...edge, order: 2 })),
  ];
  const scales = { x: axis, y: percentAxis("Rate", { beginAtZero: dots.some(({ y }) => y < 0.5), suggestedMax: top }) };
  const describe = (/** @type {number} */ index) =>
    `${calendar.label(periods[index].start)}: ${rateText(periods[index])}`;
  const counts = {
    Successes: (/** @type {Period} */ { successes }) => formatCount(successes),
    Trials: (/** @type {Period} */ { trials }) => formatCount(trials),
    Rate: rateText,
  };
  return [
    plot(
      `The rate in each ${calendar.unit}, and in each stretch with one rate`,
      { type: "scatter", data: { datasets }, options: optionsOf(scales, describe) },
      { grey: `Each ${calendar.unit}`, solid: "The rate between changes", band: "Its interval" },
    ),
    segments.length > 1 &&
      table("Segments", segments, {
        Stretch: ({ start, end }) => [...new Set([start, end])].map(calendar.tick).join(" to "),
        Trials: counts.Trials,
        Rate: (segment) => element("span", { className: "wraps" }, rateText(segment).replace(/ to /, "\u00a0to\u00a0")),
      }),
    folded("Figures as a table", table("Periods", periods, { From: ({ start }) => calendar.label(start), ...counts })),
  ];
}

/**
 * @param {ComparisonPeriod[]} periods
 * @param {Calendar} calendar
 * @param {number} margin
 */
export function differencePlot(periods, calendar, margin) {
  const known = periods.flatMap(({ start, difference }) =>
    difference ? [{ ...difference, start, x: placeOf(start) }] : [],
  );
  const line = { showLine: true, radius: known.length > 1 ? 0 : 4, borderWidth: 2.5, borderColor: colour("accent") };
  const datasets = [{ ...line, data: known.map(({ x, estimate }) => ({ x, y: estimate })) }, ...band(known)];
  // The first intervals can be so wide that they would flatten the rest, so the later ones set the scale.
  const later = known.slice(Math.floor(known.length / 5));
  const low = later.reduce((least, { lower, estimate }) => Math.min(least, lower > -1 ? lower : estimate), margin);
  const high = later.reduce((most, { upper, estimate }) => Math.max(most, upper < 1 ? upper : estimate), margin);
  const room = (high - low || 0.1) / 4;
  const y = percentAxis("Difference, in points", { min: Math.max(-1, low - room), max: Math.min(1, high + room) }, "");
  /** @param {number} index */
  const describe = (index) =>
    `Up to ${calendar.label(known[index].start)}: ${formatWithRange(known[index], formatChange)}`;
  return [
    plot(
      `The difference in all trials up to each ${calendar.unit}`,
      {
        type: "scatter",
        data: { datasets },
        options: optionsOf({ x: timeAxis(periods, calendar).axis, y }, describe),
        plugins: [rule("y", margin)],
      },
      { solid: "The difference so far", band: "Its interval" },
    ),
    folded(
      "Figures as a table",
      table("The difference so far", periods, {
        "Up to": ({ start }) => calendar.label(start),
        "Difference, in points": ({ difference }) => formatWithRange(difference, formatChange),
        "p-value": formatPValue,
      }),
    ),
  ];
}
