// A forest plot: one row for each estimate and its interval.
import { element } from "../dom.js";
import { formatCount } from "../format.js";
import { hint } from "../results.js";
import { colour, numberAxis, plot, rule } from "./chart.js";

/**
 * @typedef {object} ForestRow
 * @property {string} label
 * @property {number | null} estimate
 * @property {Bounds} bounds
 * @property {string} range the bounds as text
 * @property {string} [tone] a colour of base.css
 */

const MAX_ROWS = 40;
const ROW_REM = 1.875;
const AXIS_REM = 3.5;
const ROOMY_PIXELS = 560;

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
 * @param {ForestRow[]} allRows
 * @param {{description: string, axis: string, reference?: number, domain?: [number, number]}} options
 */
export function forestPlot(allRows, { description, axis, reference, domain = [-Infinity, Infinity] }) {
  const rows = allRows.slice(0, MAX_ROWS);
  const { min, max } = extent([reference, ...rows.flatMap((row) => [row.estimate, row.bounds.lower, row.bounds.upper])], domain);
  /** @param {{dataIndex: number}} context */
  const tone = ({ dataIndex }) => colour(rows[dataIndex]?.tone ?? "accent")();
  /** @param {(row: ForestRow, roomy: boolean) => string} text */
  const rowAxis = (text) => ({
    type: "category",
    offset: true,
    labels: rows.map((_, index) => String(index)),
    grid: { display: false, drawBorder: false },
    ticks: {
      autoSkip: false,
      color: colour("text"),
      font: { size: 13 },
      /** @type {(this: import("chart.js").Scale, index: number) => string} */
      callback(index) {
        return text(rows[index], this.chart.width >= ROOMY_PIXELS);
      },
    },
  });

  const figure = plot(description, {
    type: "bar",
    data: {
      labels: rows.map((_, index) => String(index)),
      datasets: [
        { type: "line", data: rows.map((row) => row.estimate), showLine: false, radius: 4.5, hoverRadius: 4.5, clip: 8, backgroundColor: tone, borderColor: colour("surface") },
        { data: rows.map(({ bounds }) => [Math.max(min, bounds.lower), Math.min(max, bounds.upper)]), barThickness: 3, backgroundColor: tone },
      ],
    },
    options: {
      indexAxis: "y",
      events: [],
      scales: {
        x: numberAxis(axis, { min, max }),
        y: rowAxis((row, roomy) => shortened(row.label, roomy ? 28 : 17)),
        ranges: { ...rowAxis((row, roomy) => (roomy ? row.range : "")), axis: "y", position: "right" },
      },
    },
    plugins: reference === undefined ? [] : [rule("x", reference)],
  });
  figure.style.setProperty("--plot-height", `${rows.length * ROW_REM + AXIS_REM}rem`);
  if (rows.length === allRows.length) return figure;
  return element("div", {}, figure, hint(`The plot shows the first ${rows.length} of ${formatCount(allRows.length)}.`));
}
