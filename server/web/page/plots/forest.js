// A forest plot: a row for each estimate and its interval. It is text and boxes, not a picture, so that names wrap.
import { element } from "../dom.js";
import { formatChange, formatInterval, formatPercent, formatTick } from "../format.js";
import { inPortions } from "../results/parts.js";
import { name } from "../words.js";

/**
 * @typedef {object} ForestRow
 * @property {string} label
 * @property {string} [note] below the label
 * @property {number | null} estimate
 * @property {Bounds | null} bounds
 * @property {boolean} [muted]
 */

/**
 * @typedef {object} Scale
 * @property {typeof formatPercent} format
 * @property {string} unit after an estimate
 * @property {string} tickUnit
 * @property {number} least
 * @property {number} most
 * @property {boolean} [rangeOnly] where every row has the same estimate
 */

/** @type {Scale} */
export const RATES = { format: formatPercent, unit: "", tickUnit: "%", least: 0, most: 1 };
/** @type {Scale} */
export const POINTS = { format: formatChange, unit: "\u00a0points", tickUnit: "", least: -Infinity, most: Infinity };

const FIRST_ROWS = 20;
const MOST_TICKS = 5;

/**
 * The stretch of the axis that holds every figure, with a margin but within the scale.
 * @param {(number | null | undefined)[]} figures
 * @param {Scale} scale
 */
function extent(figures, { least, most }) {
  const finite = figures.flatMap((x) => (x != null && Number.isFinite(x) ? [x] : []));
  finite.sort((a, b) => a - b);
  const [low, high] = [finite[0] ?? 0, finite.at(-1) ?? 0];
  const margin = (high - low || 1) * 0.06;
  return { min: Math.max(least, low - margin), max: Math.min(most, high + margin) };
}

/**
 * Multiples of 1, 2 or 5 times a power of ten, with their texts. Of long texts, fewer fit.
 * @param {number} min
 * @param {number} max
 * @param {Scale} scale
 */
function ticksBetween(min, max, { tickUnit }) {
  const least = (max - min) / MOST_TICKS;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(min / step);
  const ticks = Array.from({ length: Math.floor(max / step) - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, text: formatTick(100 * value, 100 * step) + tickUnit };
  });
  return ticks.some(({ text }) => text.length > 7) ? ticks.filter((_, index) => index % 2 === 0) : ticks;
}

/**
 * @param {number} estimate
 * @param {Bounds} bounds
 * @param {Scale} scale
 */
function figuresOf(estimate, bounds, { format, unit, rangeOnly }) {
  const { value, range } = formatInterval(estimate, bounds, format);
  return rangeOnly ? [range] : [value + unit, element("small", {}, range)];
}

/**
 * @param {string} description
 * @param {ForestRow[]} rows
 * @param {Scale} scale
 * @param {number} [reference] ruled across the rows
 */
export function forestPlot(description, rows, scale, reference) {
  const figures = rows.flatMap(({ estimate, bounds }) => [estimate, bounds?.lower, bounds?.upper]);
  const { min, max } = extent([reference, ...figures], scale);
  const ticks = ticksBetween(min, max, scale);

  /** @type {(className: string, from: number, to?: number) => HTMLElement} */
  function mark(className, from, to = from) {
    const made = element("span", { className });
    made.style.left = `${(100 * (from - min)) / (max - min)}%`;
    made.style.right = `${(100 * (max - to)) / (max - min)}%`;
    return made;
  }

  /** @param {ForestRow} row */
  function rowOf({ label, note, estimate, bounds, muted }) {
    const [lower, upper] = [bounds?.lower ?? null, bounds?.upper ?? null];
    const known = estimate !== null && lower !== null && upper !== null;
    return element(
      "li",
      { className: muted ? "muted" : "" },
      element("div", { className: "label" }, name(label), note && element("small", {}, note)),
      element(
        "div",
        { className: "track" },
        ...ticks.map(({ value }) => mark("grid", value)),
        reference !== undefined && mark("reference", reference),
        known && mark("range", lower, upper),
        known && mark("dot", estimate),
      ),
      element("div", { className: "figures" }, ...(known ? figuresOf(estimate, { lower, upper }, scale) : ["–"])),
    );
  }

  const labels = ticks.map(({ value, text }) => Object.assign(mark("tick", value), { textContent: text }));
  const axis = element(
    "li",
    { className: "axis", ariaHidden: "true" },
    element("div", { className: "track" }, ...labels),
  );
  const list = element("ul", { className: "forest", ariaLabel: description });
  const { note } = inPortions(rows.length, FIRST_ROWS, (count) =>
    list.replaceChildren(...rows.slice(0, count).map(rowOf), axis),
  );
  return element("div", {}, list, note);
}
