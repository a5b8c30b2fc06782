// A forest plot: one row for each estimate and its interval.
import { element } from "../dom.js";
import { formatCount } from "../format.js";
import { hint } from "../results.js";
import { colour, DOTS, numberAxis, plot, rule } from "./chart.js";

/**
 * @typedef {object} ForestRow
 * @property {string} label
 * @property {number | null} estimate
 * @property {Bounds} bounds
 * @property {string} [note] shown at the right, where there is room
 * @property {string} [tone] a colour of base.css
 */

const MAX_ROWS = 40;
const ROW_REM = 1.875;
const AXIS_REM = 3.5;
const LETTER_PIXELS = 8;

/**
 * @param {string} label
 * @param {number} length
 */
function shortened(label, length) {
  const letters = [...label];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : label;
}

/**
 * The stretch of the axis that holds every finite figure, with a margin but within `domain`.
 * @param {(number | null | undefined)[]} figures
 * @param {[number, number]} domain
 */
function extent(figures, [least, most]) {
  const finite = figures.flatMap((x) => (x != null && Number.isFinite(x) ? [x] : []));
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const margin = (high - low || 1) * 0.06;
  return { min: Math.max(least, low - margin), max: Math.min(most, high + margin) };
}

/**
 * @param {string[]} texts one a row
 * @param {"left" | "right"} position
 */
function textAxis(texts, position) {
  return {
    type: "category",
    axis: "y",
    position,
    offset: true,
    grid: { display: false, drawBorder: false },
    ticks: {
      autoSkip: false,
      color: colour("text"),
      font: { size: 13 },
      /** @type {(this: import("chart.js").Scale, index: number) => string} */
      callback(index) {
        return shortened(texts[index], Math.floor(this.maxWidth / LETTER_PIXELS));
      },
    },
  };
}

/**
 * @param {ForestRow[]} allRows
 * @param {{description: string, axis: string, reference?: number, domain?: [number, number]}} options
 */
export function forestPlot(allRows, { description, axis, reference, domain = [-Infinity, Infinity] }) {
  const rows = allRows.slice(0, MAX_ROWS);
  const figures = rows.flatMap(({ estimate, bounds }) => [estimate, bounds.lower, bounds.upper]);
  const { min, max } = extent([reference, ...figures], domain);
  const [labels, notes] = [rows.map((row) => row.label), rows.map((row) => row.note ?? "")];
  const notePixels = LETTER_PIXELS * Math.max(...notes.map((note) => note.length));
  /** @param {{dataIndex: number}} context */
  const tone = ({ dataIndex }) => colour(rows[dataIndex]?.tone ?? "accent")();
  const dots = { ...DOTS, type: "line", data: rows.map((row) => row.estimate), backgroundColor: tone };
  const bars = {
    data: rows.map(({ bounds }) => [Math.max(min, bounds.lower), Math.min(max, bounds.upper)]),
    barThickness: 3,
    backgroundColor: tone,
  };

  const figure = plot(description, {
    type: "bar",
    data: { labels: rows.map((_, index) => String(index)), datasets: [dots, bars] },
    options: {
      indexAxis: "y",
      events: [],
      scales: { x: numberAxis(axis, { min, max }), y: textAxis(labels, "left"), notes: textAxis(notes, "right") },
      /** @type {(chart: any, size: {width: number}) => void} Chart.js gives each of two axes a quarter of the width */
      onResize(chart, { width }) {
        chart.options.scales.notes.display = notePixels > 0 && notePixels < width / 4;
      },
    },
    plugins: reference === undefined ? [] : [rule("x", reference)],
  });
  figure.style.setProperty("--plot-height", `${rows.length * ROW_REM + AXIS_REM}rem`);
  if (rows.length === allRows.length) return figure;
  return element("div", {}, figure, hint(`The plot shows the first ${rows.length} of ${formatCount(allRows.length)}.`));
}
