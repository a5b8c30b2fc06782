// Chart.js in the page's colours.
/* global Chart */
import { element } from "../dom.js";
import { formatTick } from "../format.js";

/** @typedef {import("chart.js").ChartConfiguration<any, any, any>} Configuration */
/** @typedef {(value: number, index: number, ticks: {value: number}[]) => string} TickCallback */

/** @param {string} name of a custom property in base.css */
function cssValue(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * A function, which Chart.js calls at each update, so that a plot follows a change between light and dark.
 * @param {string} name
 */
export function colour(name) {
  return () => cssValue(name);
}

/** The style of a data set that is drawn as dots. */
export const DOTS = { showLine: false, radius: 4.5, hoverRadius: 4.5, clip: 8, borderColor: colour("surface") };

Chart.defaults.animation = false;
Chart.defaults.locale = "en-US";
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = cssValue("sans");
Chart.defaults.plugins.legend.display = false;
Chart.defaults.plugins.tooltip.displayColors = false;

function applyColourScheme() {
  Chart.defaults.color = cssValue("muted");
  for (const chart of Object.values(Chart.instances)) chart.update();
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyColourScheme);
applyColourScheme();

export function destroyDetachedCharts() {
  for (const chart of Object.values(Chart.instances)) if (!chart.canvas.isConnected) chart.destroy();
}

/**
 * @param {number} value
 * @param {{value: number}[]} ticks
 * @param {number} unit what 1 on the axis reads as
 */
function tickText(value, ticks, unit) {
  const [first, last] = [ticks[0].value, ticks[ticks.length - 1].value];
  const step = (last - first) / (ticks.length - 1) || Math.abs(value);
  return formatTick(value * unit, step * unit);
}

/**
 * @param {string} title
 * @param {object} [options] of Chart.js
 */
export function numberAxis(title, options) {
  return {
    type: "linear",
    title: { display: true, text: title, color: colour("muted") },
    grid: { color: colour("line"), drawBorder: false, tickLength: 6, tickColor: "transparent" },
    ticks: {
      color: colour("muted"),
      /** @type {TickCallback} */
      callback: (value, _, ticks) => tickText(value, ticks, 1),
      maxRotation: 0,
      maxTicksLimit: 8,
      autoSkipPadding: 16,
      includeBounds: false,
    },
    ...options,
  };
}

/**
 * An axis of shares, which reads in percent.
 * @param {string} title
 * @param {object} [options] of Chart.js
 * @param {string} [sign] none for percentage points
 */
export function percentAxis(title, options, sign = "%") {
  const axis = numberAxis(title, options);
  axis.ticks.callback = (value, _, ticks) => tickText(value, ticks, 100) + sign;
  return axis;
}

/**
 * A plugin that rules a dotted line across the plot.
 * @param {"x" | "y"} axis
 * @param {number} value
 * @returns {import("chart.js").Plugin}
 */
export function rule(axis, value) {
  return {
    id: `rule-${axis}`,
    beforeDatasetsDraw({ ctx, chartArea: { left, right, top, bottom }, scales }) {
      const at = scales[axis].getPixelForValue(value);
      const [x0, y0, x1, y1] = axis === "x" ? [at, top, at, bottom] : [left, at, right, at];
      ctx.save();
      ctx.strokeStyle = cssValue("muted");
      ctx.lineWidth = 1;
      ctx.setLineDash([2, 3]);
      ctx.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
      ctx.restore();
    },
  };
}

/**
 * @param {string} description for those who cannot see it
 * @param {Configuration} configuration
 * @param {Record<string, string | false>} [legend] labels, by the class of their swatch in plots.css
 */
export function plot(description, configuration, legend = {}) {
  const canvas = element("canvas", { role: "img", ariaLabel: description });
  const frame = element("div", { className: "plot" }, canvas);
  const keys = Object.entries(legend).map(([className, label]) => label && element("li", { className }, label));
  new Chart(canvas, configuration);
  return element("figure", {}, keys.length > 0 && element("ul", { className: "legend" }, ...keys), frame);
}
